#include "files/image/file.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/threads.h"
#include "files/image/dds.h"
#include "files/image/formats.h"
#include "files/image/unpack.h"
#include "system/system.h"

/* Without its library, a format has no reader and no writer. */
#ifndef HAVE_JPEG
#define jpeg_read NULL
#endif
#ifndef HAVE_TIFF
#define tiff_read NULL
#endif
#ifndef HAVE_EXR
#define exr_read NULL
#endif
#ifndef HAVE_WEBP
#define webp_read NULL
#define webp_write NULL
#endif

enum { HEAD_SIZE = 16 };

/* A signature of this length outranks a raw file's extension. A shorter one may be chance. */
enum { SURE_SIGNATURE_SIZE = 8 };

/* In a signature, an underscore stands for any byte and a tilde for a zero. */
typedef struct {
    const char *name;
    const char *extensions[5], *signatures[6]; /* NULL ends each list */
    ImageReader *read; /* NULL for raw and DDS, whose readers take ReadParams */
    ImageWriter *write;
    const char *package;        /* Debian's name for the optional library */
    bool keeps_floats;          /* when it is written */
    NumberReader *read_numbers; /* in place of `read` */
} Format;

enum { FORMAT_RAW, FORMAT_RAW_FLOATS, FORMAT_DDS, FORMAT_PNG, FORMAT_TGA, FORMAT_WEBP };

/* clang-format off */
static const Format formats[] = {
    [FORMAT_RAW] = {"raw", {"raw", "r16"}, .write = raw_write},
    [FORMAT_RAW_FLOATS] = {"raw floats", {"r32"}, .write = raw_write, .keeps_floats = true},
    [FORMAT_DDS] = {"DDS", {"dds"}, {"DDS "}, .keeps_floats = true},
    [FORMAT_PNG] = {"PNG", {"png"}, {"\x89PNG\r\n\x1a\n"}, .read_numbers = png_read, .write = png_write},
    [FORMAT_TGA] = {"TGA", {"tga"}, {0}, tga_read, .write = tga_write},
    [FORMAT_WEBP] = {"WebP", {"webp"}, {"RIFF____WEBP"}, webp_read, webp_write, .package = "libwebp-dev"},
    {"JPEG", {"jpg", "jpeg", "jpe", "jfif"}, {"\xff\xd8\xff"}, jpeg_read, .package = "libjpeg-dev"},
    {"BMP", {"bmp", "dib"}, {"BM"}, .read = bmp_read},
    {"PBM", {"pbm"}, {"P1", "P4"}, .read_numbers = pnm_read},
    {"PNM", {"pnm", "pgm", "ppm"}, {"P2", "P3", "P5", "P6", "\xef\xbb\xbfP"}, .read_numbers = pnm_read, .write = pnm_write},
    {"PAM", {"pam"}, {"P7"}, .read_numbers = pnm_read, .write = pnm_write},
    {"PFM", {"pfm"}, {"Pf", "PF"}, .read_numbers = pnm_read, .write = pnm_write, .keeps_floats = true},
    {"TIFF", {"tif", "tiff"}, {"II*~", "MM~*", "II+~", "MM~+"}, .read_numbers = tiff_read, .package = "libtiff-dev"},
    {"Radiance HDR", {"hdr", "rgbe"}, {"#?RADIANCE", "#?"}, hdr_read, hdr_write, .keeps_floats = true},
    {"EXR", {"exr"}, {"v/1\1"}, exr_read, .package = "libopenexr-dev"},
};

/* Formats that are recognised only so that the error can name them. */
static const char *const unread_formats[][2] = {
    {"KTX2", "\xabKTX 20\xbb"}, {"KTX", "\xabKTX 11\xbb"}, {"Basis Universal", "sB\x13~"},
    {"ASTC", "\x13\xab\xa1\x5c"}, {"PVR", "PVR\3"}, {"VTF", "VTF~"}, {"GIF", "GIF8"},
    {"PSD", "8BPS"}, {"XCF", "gimp xcf"}, {"QOI", "qoif"}, {"AVIF", "____ftypavi"},
    {"HEIF", "____ftyphei"}, {"HEIF", "____ftypmif1"}, {"JPEG XL", "~~~\fJXL "},
    {"JPEG XL", "\xff\n"}, {"JPEG 2000", "~~~\fjP  "}, {"JPEG XR", "II\xbc"}, {"SVG", "<svg"},
};
/* clang-format on */

static const Format *format_of_extension(const char *extension)
{
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (const char *const *known = format->extensions; *known; known++)
            if (text_same(*known, extension))
                return format;
    return NULL;
}

static bool signature_matches(const char *signature, const Source *source)
{
    char head[HEAD_SIZE];
    const size_t size = source_read_at(source, 0, head, sizeof head);
    for (size_t i = 0; signature[i]; i++)
        if (i == size ||
            (signature[i] != '_' && head[i] != (signature[i] == '~' ? 0 : signature[i])))
            return false;
    return true;
}

static const Format *format_of_content(const Source *source, bool *sure)
{
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (const char *const *signature = format->signatures; *signature; signature++)
            if (signature_matches(*signature, source)) {
                *sure = strlen(*signature) >= SURE_SIGNATURE_SIZE;
                return format;
            }
    return NULL;
}

static const char *unread_format_name(const Source *source, size_t least_signature_size)
{
    for (size_t i = 0; i < COUNT_OF(unread_formats); i++)
        if (strlen(unread_formats[i][1]) >= least_signature_size &&
            signature_matches(unread_formats[i][1], source))
            return unread_formats[i][0];
    return NULL;
}

static bool format_is_raw(const Format *format)
{
    return format && format->write == raw_write;
}

static const char *format_missing_package(const Format *format)
{
    return format->read || format->read_numbers ? NULL : format->package;
}

static bool format_read(const Format *format, Source *source, const char *name, ReadParams *params,
                        Texture *texture, Error *error)
{
    source_seek(source, 0);
    texture_free(texture);
    if (format == &formats[FORMAT_DDS])
        return dds_read(source, params, texture, error);
    if (format_missing_package(format))
        return FAIL_AS(ERROR_FORMAT, error, "this build cannot read %s; install %s and build again",
                       format->name, format->package);
    *texture = texture_of_image((Image){0});
    Image *image = &texture->images[0][0];
    if (format->read_numbers)
        return format->read_numbers(source, image, &texture->numbers, error);
    return format->read ? format->read(source, image, error)
                        : raw_read(source, name, params, image, error);
}

static bool source_decode(Source *source, const char *name, ReadParams *params, Texture *texture,
                          Error *error)
{
    if (source->size == 0)
        return FAIL(error, "is empty");
    const Format *named = format_of_extension(path_extension(name));
    if (!named && params->raw_size[0])
        named = &formats[FORMAT_RAW];

    bool sure = false;
    const Format *seen = format_of_content(source, &sure);
    if (seen) {
        const bool ok = format_read(seen, source, name, params, texture, error);
        if (ok || sure || !format_is_raw(named))
            return ok;
    }
    const char *unread = unread_format_name(source, format_is_raw(named) ? SURE_SIGNATURE_SIZE : 0);
    if (unread)
        return FAIL_AS(ERROR_FORMAT, error,
                       "this is %s, which cannot be read; save it as PNG, JPEG, WebP, TGA, BMP, "
                       "PNM, TIFF, HDR, EXR or DDS",
                       unread);
    if (!named && tga_is_plausible(source))
        named = &formats[FORMAT_TGA];
    if (!named)
        return FAIL_AS(ERROR_FORMAT, error,
                       "is not in a known image format; a file without a header needs "
                       "--raw-size, or a name that ends in .raw, .r16 or .r32");
    if (named->signatures[0])
        return FAIL(error, "is %s a %s file", source->size < HEAD_SIZE ? "cut off, or not" : "not",
                    named->name);
    return format_read(named, source, name, params, texture, error);
}

static void normals_unswizzle(float *texels, int count, int channels, const void *unused)
{
    (void)unused;
    for (float *texel = texels; count-- > 0; texel += channels) {
        const float x = 2 * texel[3] - 1, y = 2 * texel[1] - 1, z_squared = 1 - x * x - y * y;
        texel[0] = texel[3];
        texel[2] = z_squared > 0 ? (sqrtf(z_squared) + 1) / 2 : 0.5f;
    }
}

static bool channels_arrange(const char *name, const ReadParams *params, Texture *texture,
                             Error *error)
{
    const Image *image = &texture->images[0][0];
    const bool has_alpha = image->channels == 4 && !texture->is_signed;
    if (params->ati2_order != ATI2_XY)
        notice("%s: is not an ATI2 file, so --ati2-order has no effect", name);
    if (params->dxt5nm && !has_alpha)
        notice("%s: has no alpha channel, so --dxt5nm has no effect", name);
    return !params->dxt5nm || !has_alpha ||
           texture_map_to_rgb(texture, (TexelMap){normals_unswizzle, NULL}, error);
}

/* `texture` is empty, or is the source decoded already. */
static bool source_load(Source *source, const char *name, const ReadParams *given, Texture *texture,
                        Error *error)
{
    ReadParams params = given ? *given : (ReadParams){0};
    if ((texture->faces || source_decode(source, name, &params, texture, error)) &&
        channels_arrange(name, &params, texture, error))
        return true;
    texture_free(texture);
    return FAIL_IN(error, name);
}

/* The textures of texture_keep_for_load(). An empty texture marks a free place. */
static struct {
    FileStatus file;
    Texture texture;
} kept[8];

void texture_keep_for_load(const char *path, Texture *texture)
{
    /* ReadParams change how raw files and DDS are decoded, and those are quick to read again. */
    const Format *format = format_of_extension(path_extension(path));
    for (size_t i = 0; format && (format->read || format->read_numbers) && i < COUNT_OF(kept);
         i++) {
        if (!kept[i].texture.faces) {
            kept[i].file = system_status(path);
            kept[i].texture = *texture;
            *texture = (Texture){0};
        }
    }
    texture_free(texture);
}

static Texture kept_take(const char *path)
{
    const FileStatus file = system_status(path);
    Texture texture = {0};
    critical_begin();
    for (size_t i = 0; i < COUNT_OF(kept) && !texture.faces; i++) {
        if (kept[i].file.device == file.device && kept[i].file.inode == file.inode &&
            kept[i].file.changed_ns == file.changed_ns) {
            texture = kept[i].texture;
            kept[i].texture = (Texture){0};
        }
    }
    critical_end();
    return texture;
}

bool texture_load(const char *path, const ReadParams *params, Texture *texture, Error *error)
{
    *texture = (Texture){0};
    Source source;
    if (!source_open(&source, path, error))
        return false;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    *texture = kept_take(path);
    const bool ok = source_load(&source, name, params, texture, error);
    source_close(&source);
    return ok;
}

bool texture_decode(const char *name, const uint8_t *data, size_t size, const ReadParams *params,
                    Texture *texture, Error *error)
{
    *texture = (Texture){0};
    Source source = source_of_memory(data, size);
    return source_load(&source, name, params, texture, error);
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

static const Format *format_to_write(const char *path)
{
    return strcmp(path, "-") == 0 ? &formats[FORMAT_PNG]
                                  : format_of_extension(path_extension(path));
}

bool texture_can_write(const char *path, Error *error)
{
    if (format_has_writer(format_to_write(path)))
        return true;
    if (format_to_write(path) == &formats[FORMAT_WEBP])
        return FAIL(error, "%s: this build cannot write WebP; install %s and build again", path,
                    formats[FORMAT_WEBP].package);
    char list[256] = "";
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (const char *const *known = format->extensions; *known && format_has_writer(format);
             known++)
            text_append(list, sizeof list, " .%s", *known);
    return FAIL(error, "%s: the extension picks the format to write; use one of%s", path, list);
}

bool texture_write(Outputs *outputs, const char *path, const Texture *texture,
                   const WriteParams *params, Error *error)
{
    FILE *stream = texture_can_write(path, error) ? outputs_open(outputs, path, error) : NULL;
    if (!stream)
        return false;
    const char *extension = path_extension(path);
    const Format *format = format_to_write(path);
    const bool ok = format->write
                        ? format->write(stream, extension, &texture->images[0][0], error)
                        : dds_encode(stream, texture, params ? params->dds_format : NULL, error);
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
    *support = (FormatSupport){format->name, format_missing_package(format)};
    return true;
}
