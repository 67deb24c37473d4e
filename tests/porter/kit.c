#include "kit.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_JPEG
#include <jpeglib.h>
#endif

enum { PATH_SIZE = 4096 };

_Noreturn void die(const char *what, const char *detail)
{
    fprintf(stderr, "porter: %s: %s\n", what, detail);
    exit(2);
}

char *file_read(const char *folder, const char *name)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        die("cannot open", path);
    const size_t size = (size_t)ftell(file);
    char *data = calloc(size + 1, 1);
    rewind(file);
    if (!data || fread(data, 1, size, file) != size)
        die("cannot read", path);
    fclose(file);
    return data;
}

const char *json_member(const char *json, const char *name)
{
    char key[64];
    snprintf(key, sizeof key, "\"%s\": ", name);
    const char *found = strstr(json, key);
    if (!found)
        die("the manifest lacks", name);
    return found + strlen(key);
}

bool json_equals(const char *json, const char *name, const char *text)
{
    return strncmp(json_member(json, name), text, strlen(text)) == 0;
}

int json_int(const char *json, const char *name)
{
    return (int)strtol(json_member(json, name), NULL, 10);
}

void json_floats(const char *json, const char *name, float *values, int count)
{
    char *at = strchr(json_member(json, name), '[');
    for (int i = 0; i < count; i++)
        values[i] = strtof(at + 1, &at);
}

Picture picture_read(const char *folder, const char **json)
{
    const char *name = strchr(*json, '"') + 1;
    const int length = (int)strcspn(name, "\"");
    *json = name + length + 1;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%.*s", folder, length, name);

    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        die(path, png.message);
    png.format = PNG_FORMAT_RGBA;
    const Picture picture = {(int)png.width, (int)png.height, calloc(png.width, 4UL * png.height)};
    if (!picture.pixels || !png_image_finish_read(&png, NULL, picture.pixels, 0, NULL))
        die(path, png.message);
    return picture;
}

void picture_flip(Picture picture)
{
    const size_t row = 4 * (size_t)picture.width;
    for (size_t i = 0; i < row * (picture.height / 2); i++) {
        unsigned char *other = &picture.pixels[(picture.height - 1 - i / row) * row + i % row];
        const unsigned char kept = *other;
        *other = picture.pixels[i];
        picture.pixels[i] = kept;
    }
}

#ifdef HAVE_JPEG
static void jpeg_write(const char *path, Picture picture)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        die("cannot write", path);
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = (JDIMENSION)picture.width;
    jpeg.image_height = (JDIMENSION)picture.height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 90, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < (size_t)picture.height; y++)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){picture.pixels + y * picture.width * 4}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(file);
}
#endif

void picture_write(const char *path, Picture picture)
{
#ifdef HAVE_JPEG
    if (strstr(path, ".jpg")) {
        jpeg_write(path, picture);
        return;
    }
#endif
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)picture.width,
        .height = (png_uint_32)picture.height,
        .format = PNG_FORMAT_RGBA,
        .flags = PNG_IMAGE_FLAG_FAST,
    };
    if (!png_image_write_to_file(&png, path, 0, picture.pixels, 0, NULL))
        die(path, png.message);
}
