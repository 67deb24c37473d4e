#include "files/image/file.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "files/image/dds.h"
#include "files/image/formats.h"

#ifdef HAVE_JPEG
#define JPEG_READER jpeg_read
#else
#define JPEG_READER NULL
#endif
#ifdef HAVE_TIFF
#define TIFF_READER tiff_read
#else
#define TIFF_READER NULL
#endif
#ifdef HAVE_EXR
#define EXR_READER exr_read
#else
#define EXR_READER NULL
#endif

enum { HEAD_SIZE = 16 };

/* Raw data may begin with a shorter signature by chance. */
enum { SURE_SIGNATURE_SIZE = 8 };

typedef struct {
    const char *bytes;
    size_t size;
} Signature;

#define SIGNATURE(text)                                                                            \
    {                                                                                              \
        (text), sizeof(text) - 1                                                                   \
    }

typedef struct {
    const char *name;
    const char *extensions[5]; /* NULL ends the list */
    Signature signatures[6];   /* a size of 0 ends the list, which may be empty */
    ImageReader *read;         /* NULL for DDS, and when a package is missing */
    ImageWriter *write;
    bool keeps_floats;   /* when it is written */
    const char *package; /* Debian's name for the optional library that reads it */
} Format;

enum { FORMAT_RAW, FORMAT_DDS };

static const Format formats[] = {
    [FORMAT_RAW] = {"raw", {"raw", "r16"}, .read = raw_read, .write = raw_write},
    [FORMAT_DDS] = {"DDS", {"dds"}, {SIGNATURE("DDS ")}, .keeps_floats = true},
    {"raw floats", {"r32"}, .read = raw_read, .write = raw_write, .keeps_floats = true},
    {"PNG", {"png"}, {SIGNATURE("\x89PNG\r\n\x1a\n")}, .read = png_read, .write = png_write},
    {"JPEG",
     {"jpg", "jpeg", "jpe", "jfif"},
     {SIGNATURE("\xff\xd8\xff")},
     .read = JPEG_READER,
     .package = "libjpeg-dev"},
    {"TGA", {"tga"}, .read = tga_read, .write = tga_write},
    {"BMP", {"bmp", "dib"}, {SIGNATURE("BM")}, .read = bmp_read},
    {"PBM", {"pbm"}, {SIGNATURE("P1"), SIGNATURE("P4")}, .read = pnm_read},
    {"PNM",
     {"pnm", "pgm", "ppm"},
     {SIGNATURE("P2"), SIGNATURE("P3"), SIGNATURE("P5"), SIGNATURE("P6"),
      SIGNATURE("\xef\xbb\xbfP")},
     .read = pnm_read,
     .write = pnm_write},
    {"PAM", {"pam"}, {SIGNATURE("P7")}, .read = pnm_read, .write = pam_write},
    {"PFM",
     {"pfm"},
     {SIGNATURE("Pf"), SIGNATURE("PF")},
     .read = pnm_read,
     .write = pfm_write,
     .keeps_floats = true},
    {"TIFF",
     {"tif", "tiff"},
     {SIGNATURE("II*\0"), SIGNATURE("MM\0*"), SIGNATURE("II+\0"), SIGNATURE("MM\0+")},
     .read = TIFF_READER,
     .package = "libtiff-dev"},
    {"Radiance HDR",
     {"hdr", "rgbe"},
     {SIGNATURE("#?RADIANCE"), SIGNATURE("#?")},
     .read = hdr_read,
     .write = hdr_write,
     .keeps_floats = true},
    {"EXR", {"exr"}, {SIGNATURE("v/1\x01")}, .read = EXR_READER, .package = "libopenexr-dev"},
};

static const Format *format_of_extension(const char *extension)
{
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (const char *const *known = format->extensions; *known; known++)
            if (text_same(*known, extension))
                return format;
    return NULL;
}

static const Format *format_of_content(Source *source, bool *sure)
{
    uint8_t head[HEAD_SIZE];
    const size_t size = source_read(source, head, sizeof head);
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (const Signature *known = format->signatures; known->size; known++)
            if (known->size <= size && memcmp(known->bytes, head, known->size) == 0) {
                *sure = known->size >= SURE_SIGNATURE_SIZE;
                return format;
            }
    return NULL;
}

static bool format_read(const Format *format, Source *source, Texture *texture, Error *error)
{
    source_seek(source, 0);
    if (format == &formats[FORMAT_DDS])
        return dds_read(source, texture, error);
    if (!format->read)
        return FAIL(error, "this build cannot read %s; install %s and build again", format->name,
                    format->package);
    Image image = {0};
    if (!format->read(source, &image, error)) {
        image_free(&image);
        return false;
    }
    *texture = texture_of_image(image);
    return true;
}

static bool source_decode(Source *source, Texture *texture, Error *error)
{
    if (source->size == 0)
        return FAIL(error, "is empty");
    const Format *named = format_of_extension(source->extension);
    if (!named && source->params->raw_size[0])
        named = &formats[FORMAT_RAW];

    bool sure = false;
    const Format *seen = format_of_content(source, &sure);
    if (seen) {
        const bool ok = format_read(seen, source, texture, error);
        if (ok || sure || !named || named->read != raw_read)
            return ok;
    }
    if (!named)
        return FAIL(error, "is not in a known image format; a file without a header must be named "
                           ".raw, .r16 or .r32");
    if (named->signatures[0].size)
        return FAIL(error, "is %s a %s file", source->size < HEAD_SIZE ? "cut off, or not" : "not",
                    named->name);
    return format_read(named, source, texture, error);
}

static bool source_load(Source source, const char *name, const ReadParams *params, Texture *texture,
                        Error *error)
{
    source.extension = path_extension(name);
    source.params = params ? params : &(const ReadParams){0};
    return source_decode(&source, texture, error) || FAIL_IN(error, name);
}

bool texture_load(const char *path, const ReadParams *params, Texture *texture, Error *error)
{
    *texture = (Texture){0};
    Source source;
    if (!source_open(&source, path, error))
        return false;
    const bool ok = source_load(source, path, params, texture, error);
    source_close(&source);
    return ok;
}

bool texture_decode(const char *name, const uint8_t *data, size_t size, const ReadParams *params,
                    Texture *texture, Error *error)
{
    *texture = (Texture){0};
    return source_load(source_of_memory(data, size), name, params, texture, error);
}

bool texture_extension_is_known(const char *path)
{
    return format_of_extension(path_extension(path)) != NULL;
}

bool texture_extension_keeps_floats(const char *path)
{
    const Format *format = format_of_extension(path_extension(path));
    return format && format->keeps_floats;
}

static bool format_has_writer(const Format *format)
{
    return format && (format->write || format == &formats[FORMAT_DDS]);
}

bool texture_can_write(const char *path, Error *error)
{
    if (format_has_writer(format_of_extension(path_extension(path))))
        return true;
    char list[256] = "";
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (const char *const *known = format->extensions; *known && format_has_writer(format);
             known++)
            snprintf(list + strlen(list), sizeof list - strlen(list), " .%s", *known);
    return FAIL(error, "%s: the extension picks the format to write; use one of%s", path, list);
}

bool texture_write(Outputs *outputs, const char *path, const Texture *texture,
                   const WriteParams *params, Error *error)
{
    FILE *stream = texture_can_write(path, error) ? outputs_open(outputs, path, error) : NULL;
    if (!stream)
        return false;
    const char *extension = path_extension(path);
    const Format *format = format_of_extension(extension);
    const bool ok = format->write ? format->write(stream, extension, &texture->images[0][0], error)
                                  : dds_encode(stream, texture,
                                               params ? params : &(const WriteParams){0}, error);
    return ok ? outputs_close_last(outputs, error) : FAIL_IN(error, path);
}

bool image_save(const char *path, const Image *image, Error *error)
{
    const Texture borrowed = texture_of_image(*image);
    Outputs outputs = {0};
    return outputs_finish(&outputs, texture_write(&outputs, path, &borrowed, NULL, error), error);
}

bool texture_format_support(size_t index, FormatSupport *support)
{
    if (index >= COUNT_OF(formats))
        return false;
    const Format *format = &formats[index];
    *support = (FormatSupport){format->name, format->read ? NULL : format->package};
    return true;
}
