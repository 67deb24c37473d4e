/* Other people's DDS files, against the pictures and hashes that another decoder made of them. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "files/input.h"

static TextList files_find(const char *pattern)
{
    Error error;
    TextList paths = {0};
    const char *lines = assert_runs("find '%s/' -name '%s'", corpus("corpus/dds"), pattern);
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        assert_ok(
            text_list_add(&paths, text_format(&error, "%.*s", (int)(end - lines), lines), &error));
    assert_true(paths.count > 0);
    return paths;
}

static Texture load(const char *path)
{
    Error error;
    Texture texture;
    const ReadParams params = {.dxt5nm = strstr(path, "DXT5nm") != NULL};
    assert_ok(texture_load(path, &params, &texture, &error));
    return texture;
}

/* As the other decoder shows a texel: signed values from 0 to 255, and a cube as a cross. */
static void texel_bytes(const Texture *texture, int x, int y, uint8_t bytes[4])
{
    static const int cross[3][4] = {{-1, 2, -1, -1}, {1, 4, 0, 5}, {-1, 3, -1, -1}};
    const int width = texture->images[0][0].width, height = texture->images[0][0].height;
    const int face = texture->faces == 1 ? 0 : cross[y / height][x / width];
    memset(bytes, 0, 4);
    if (face < 0)
        return;
    float texel[4];
    image_get_span(&texture->images[face][0], x % width, y % height, 1, 4, texel);
    for (int c = 0; c < 4; c++) {
        const bool is_signed = texture->is_signed && c < 3;
        const float value = is_signed ? texel[c] * 127.5f + 128 : texel[c] * 255 + 0.5f;
        bytes[c] = (uint8_t)fminf(fmaxf(value, 0), 255);
    }
}

static void every_file_loads(void **state)
{
    (void)state;
    TextList paths = files_find("*.dds");
    for (size_t i = 0; i < paths.count; i++) {
        Texture texture = load(paths.items[i]);
        const bool is_cube = strstr(paths.items[i], "ube") || strstr(paths.items[i], "Pretoria");
        assert_that(texture.faces == (is_cube ? 6 : 1), "%s has %d faces", paths.items[i],
                    texture.faces);
        texture_free(&texture);
    }
    text_list_free(&paths);
}

static void compare_with_picture(const char *png_path)
{
    Texture png = load(png_path);
    Texture dds = load(format("%.*sdds", (int)strlen(png_path) - 3, png_path));
    const Image *picture = &png.images[0][0];
    assert_int_equal(picture->width, dds.images[0][0].width * (dds.faces == 6 ? 4 : 1));
    assert_int_equal(picture->height, dds.images[0][0].height * (dds.faces == 6 ? 3 : 1));

    /* The other decoder truncates when it divides by alpha, and it rebuilds z for DXT5nm. */
    const int tolerance = strstr(png_path, "DXT2") || strstr(png_path, "DXT4") ? 1 : 0;
    const int channels = strstr(png_path, "DXT5nm") ? 2 : 4;
    for (int i = 0; i < picture->width * picture->height; i++) {
        const int x = i % picture->width, y = i / picture->width;
        uint8_t ours[4], theirs[4];
        texel_bytes(&dds, x, y, ours);
        texel_bytes(&png, x, y, theirs);
        for (int c = 0; c < channels; c++)
            assert_that(abs(ours[c] - theirs[c]) <= tolerance,
                        "%s, channel %d at %d, %d: %d, not %d", png_path, c, x, y, ours[c],
                        theirs[c]);
    }
    texture_free(&png);
    texture_free(&dds);
}

static void files_agree_with_their_pictures(void **state)
{
    (void)state;
    TextList paths = files_find("*.png");
    for (size_t i = 0; i < paths.count; i++)
        compare_with_picture(paths.items[i]);
    text_list_free(&paths);
}

/* The hashes are of the first level's bytes as grey, RGB or RGBA. A cube's cross is RGBA. */
static const char *texture_hash(const Texture *texture, bool is_a8l8)
{
    const Image *image = &texture->images[0][0];
    const bool is_cube = texture->faces == CUBE_FACES;
    const int width = image->width * (is_cube ? 4 : 1), height = image->height * (is_cube ? 3 : 1);
    const size_t channels = is_cube ? 4 : image->channels == 2 || is_a8l8 ? 3 : image->channels;
    FILE *stream = fopen(scratch("texels"), "wb");
    assert_non_null(stream);
    for (int i = 0; i < width * height; i++) {
        uint8_t bytes[4];
        texel_bytes(texture, i % width, i / width, bytes);
        /* The other decoder takes luminance and alpha for red and green. */
        const uint8_t red_green[3] = {bytes[0], bytes[3], 0};
        fwrite(is_a8l8 ? red_green : bytes, 1, channels, stream);
    }
    assert_int_equal(fclose(stream), 0);
    return assert_runs("sha256sum texels");
}

static void files_agree_with_their_hashes(void **state)
{
    (void)state;
    Error error;
    char *text = input_read_text(corpus("corpus/dds/image-dds/decoded.sha256"), &error);
    assert_ok(text);
    char hash[65], name[256];
    int count = 0, used = 0;
    for (const char *line = text; sscanf(line, "%64s %255s%n", hash, name, &used) == 2;
         line += used) {
        Texture texture = load(corpus(format("corpus/dds/image-dds/%s", name)));
        const char *ours = texture_hash(&texture, strstr(name, "DX9_R8G8_UNORM") != NULL);
        assert_that(strncmp(ours, hash, 64) == 0, "%s decodes to other texels", name);
        texture_free(&texture);
        count++;
    }
    assert_true(count > 0);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_loads),
        cmocka_unit_test(files_agree_with_their_pictures),
        cmocka_unit_test(files_agree_with_their_hashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
