/* TGA, BMP, PNM, HDR, JPEG, WebP and raw files as ImageMagick and ffmpeg write and read them. */
#include "support/support.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"
#include "files/input.h"
#include "support/texels.h"

enum { WIDTH = 37, HEIGHT = 11 }; /* odd, so that rows need padding */

#define FFMPEG "ffmpeg -v error -y -i "

/* Sets the byte of $OUT at an offset to an octal value. */
#define POKE(offset, octal)                                                                        \
    " && printf '\\" #octal "' | dd of=$OUT bs=1 seek=" #offset " conv=notrunc"

typedef struct {
    const char *name;
    const char *original; /* what it must show; NULL for ImageMagick's reading of the file */
    const char *command;  /* makes $OUT of $IN, the original */
    double tolerance;     /* in steps of 1/255 */
} Variant;

static const Variant variants[] = {
    {"24.tga", "color", FFMPEG "$IN -rle 0 $OUT", 0},
    {"24-runs.tga", "color", FFMPEG "$IN $OUT", 0},
    {"32.tga", "alpha", FFMPEG "$IN -rle 0 $OUT", 0},
    {"32-runs.tga", "alpha", FFMPEG "$IN $OUT", 0},
    {"15.tga", NULL, FFMPEG "color.png -pix_fmt rgb555le -rle 0 $OUT", 1},
    {"15-runs.tga", NULL, FFMPEG "color.png -pix_fmt rgb555le $OUT", 1},
    {"grey.tga", "grey", FFMPEG "$IN -rle 0 $OUT", 0},
    {"grey-runs.tga", "grey", FFMPEG "$IN $OUT", 0},
    {"mapped.tga", "corners", "convert $IN -type Palette -orient TopLeft $OUT", 0},
    {"mapped-runs.tga", "corners", "convert $IN -type Palette -compress RLE -orient TopLeft $OUT",
     0},
    {"comment.TGA", "color", "convert $IN -set comment hello -orient TopLeft $OUT", 0},
    {"bottom-left.tga", "color", "convert $IN -flip $OUT" POKE(17, 000), 0},
    {"bottom-right.tga", "color", "convert $IN -flip -flop -compress RLE $OUT" POKE(17, 020), 0},
    {"top-right.tga", "color", "convert $IN -flop $OUT" POKE(17, 060), 0},

    {"1.bmp", "bits", "convert $IN bmp3:$OUT", 0},
    {"4.bmp", "corners", "convert $IN -type Palette -compress None bmp3:$OUT", 0},
    {"8.bmp", "many", "convert $IN -type Palette -compress None bmp3:$OUT", 0},
    {"8-runs.bmp", "many", "convert $IN -type Palette -compress RLE bmp3:$OUT", 0},
    {"grey.bmp", "grey", FFMPEG "$IN $OUT", 0},
    {"grey-runs.bmp", NULL, "convert grey.png -type Palette -compress RLE $OUT", 0},
    {"555.bmp", NULL, FFMPEG "color.png -pix_fmt rgb555le $OUT", 1},
    {"565.bmp", "color", "convert $IN -define bmp:subtype=RGB565 $OUT", 8},
    {"4444.bmp", "alpha", "convert $IN -define bmp:subtype=ARGB4444 $OUT", 17},
    {"24.BMP", "color", FFMPEG "$IN $OUT", 0},
    {"24-v5.bmp", "color", "convert $IN -type TrueColor $OUT", 0},
    {"32.bmp", "color", FFMPEG "$IN -pix_fmt bgra $OUT", 0},
    {"32-alpha.bmp", "alpha", "convert $IN $OUT", 0},
    {"os2-4.bmp", "corners", "convert $IN -type Palette bmp2:$OUT", 0},
    {"os2-24.bmp", "color", "convert $IN -type TrueColor bmp2:$OUT", 0},
    {"top-down.bmp", "color",
     "convert $IN -flip -type TrueColor bmp3:$OUT" POKE(22, 365\\377\\377\\377), 0},

    {"p1.pbm", "bits", "convert $IN -compress None $OUT", 0},
    {"p2.pgm", "grey", "convert $IN -compress None -set comment '1 2 3' $OUT", 0},
    {"p2-16.pgm", "deep-grey", "convert $IN -compress None $OUT", 0},
    {"p3.ppm", "color", "convert $IN -compress None $OUT", 0},
    {"p3-crlf.ppm", "color", "convert $IN -compress None ppm:- | sed 's/$/\\r/' >$OUT", 0},
    {"p4.pbm", "bits", "convert $IN $OUT", 0},
    {"p5.PGM", "grey", "convert $IN -set comment 'one # two' $OUT", 0},
    {"p5-4.pgm", NULL, "convert grey.png -depth 4 $OUT", 0},
    {"p5-10.pgm", NULL, "convert deep-grey.png -depth 10 $OUT", 0.004},
    {"p5-16.pgm", "deep-grey", FFMPEG "$IN $OUT", 0},
    {"p6.pnm", "color", "convert $IN $OUT", 0},
    {"p6-12.ppm", NULL, "convert deep.png -depth 12 $OUT", 0.004},
    {"p6-16.ppm", "deep", "convert $IN $OUT", 0},
    {"p7-bits.pam", "bits", FFMPEG "$IN $OUT", 0},
    {"p7-grey-alpha.pam", "grey-alpha", FFMPEG "$IN $OUT", 0},
    {"p7-alpha.pam", "alpha", "convert $IN $OUT", 0},
    {"p7-16.pam", "deep", "convert $IN $OUT", 0},
    {"p7-cmyk.pam", "color", "convert $IN -colorspace CMYK -depth 16 $OUT", 0.01},
    {"grey.pfm", "deep-grey", "convert $IN -endian LSB $OUT", 0.001},
    {"big-endian.pfm", "deep", "convert $IN -endian MSB $OUT", 0.001},

    {"runs.HDR", "color", "convert $IN -set colorspace RGB $OUT", 2},

    {"png.tga", "color", "cp $IN $OUT", 0},
    {"png.raw", "color", "cp $IN $OUT", 0},
    {"bmp.png", "color", "convert $IN bmp:$OUT", 0},
    {"tga-without-extension", "color", FFMPEG "$IN -f image2 -c targa $OUT", 0},
    {"no-extension", "color", "convert $IN ppm:$OUT", 0},
};

static const Variant jpeg_variants[] = {
    {"444.jpg", NULL, "convert color.png -sampling-factor 1x1 $OUT", 0},
    {"420.JPEG", NULL, "convert color.png -sampling-factor 2x2 $OUT", 0},
    {"grey.jpg", NULL, "convert grey.png $OUT", 0},
    {"progressive.jpg", NULL, "convert color.png -interlace JPEG $OUT", 0},
    {"cmyk.jpg", NULL, "convert color.png -colorspace CMYK $OUT", 1},
    {"ffmpeg.jpg", NULL, FFMPEG "color.png $OUT", 0},
    {"exact.jpg", "grey", FFMPEG "$IN -qmin 1 -q:v 1 -pix_fmt yuvj444p $OUT", 8},
};

static void jpeg_require(void)
{
#ifndef HAVE_JPEG
    test_skip("this build has no libjpeg");
#endif
}

/* Noise with a flat stretch, for both kinds of packet, in every kind of PNG. */
static int originals_make(void **state)
{
    (void)state;
    uint64_t seed = 1;
    Image noise = image_random(WIDTH, HEIGHT, 4, SAMPLE_U16, &seed);
    memset(image_texel(&noise, 20, 2), 0x55, 60 * image_texel_size(&noise));
    write_file(scratch("noise.rgba"), noise.data, image_row_size(&noise) * HEIGHT);
    image_free(&noise);
    assert_runs("convert -size %dx%d -depth 16 noise.rgba -strip "
                "\\( +clone -depth 8 -write png32:alpha.png -colorspace Gray -depth 8 "
                "-define png:color-type=4 -write grey-alpha.png +define png:color-type +delete \\) "
                "-alpha off -write png48:deep.png -colorspace Gray deep-grey.png && "
                "convert deep.png -depth 8 png24:color.png && "
                "convert deep-grey.png -depth 8 grey.png && "
                "convert color.png -channel RGB -threshold 50%% png24:corners.png && "
                "convert color.png -colors 100 -depth 8 png24:many.png && "
                "convert grey.png -threshold 50%% -type Bilevel bits.png",
                WIDTH, HEIGHT);
    return 0;
}

static Bytes bytes_of(const char *name)
{
    Error error;
    Bytes bytes;
    assert_ok(input_read(scratch(name), &bytes, &error));
    return bytes;
}

/* Frees the texture, and gives its picture as RGBA floats. */
static Image picture_of(Texture *texture)
{
    Error error;
    Image image;
    assert_ok(image_convert(&texture->images[0][0], 4, SAMPLE_F32, &image, &error));
    texture_free(texture);
    return image;
}

static Image picture_load(const char *name)
{
    Texture texture = scratch_texture(name);
    return picture_of(&texture);
}

/* ImageMagick's reading of a file, which must be as large as `ours`. */
static double apart_from_magick(const Image *ours, const char *arguments)
{
    const char *size = assert_runs(
        "convert %s -auto-orient -depth 16 -write rgba:theirs -format %%wx%%h info:", arguments);
    assert_string_equal(size, format("%dx%d", ours->width, ours->height));
    Image theirs = {ours->width, ours->height, 4, SAMPLE_U16, bytes_of("theirs").data};
    const double apart = images_apart(ours, &theirs, 4);
    image_free(&theirs);
    return apart;
}

/* Every beginning of the file is refused by name, unless it still holds the whole picture. */
static void cuts_check(const char *name, const Image *whole)
{
    const Bytes bytes = bytes_of(name);
    for (size_t size = 0; size <= bytes.size; size++) {
        Error error;
        Texture texture;
        uint8_t *cut =
            memcpy(malloc(size + !size), bytes.data, size); /* so that ASan sees its end */
        if (texture_decode(name, cut, size, NULL, &texture, &error)) {
            Image image = picture_of(&texture);
            assert_that(images_apart(&image, whole, 4) == 0, "%s loads from %zu of %zu bytes", name,
                        size, bytes.size);
            image_free(&image);
        } else {
            assert_that(size < bytes.size && strncmp(error.message, name, strlen(name)) == 0 &&
                            !strchr(error.message, '\n'),
                        "%zu bytes: %s", size, error.message);
        }
        free(cut);
    }
    free(bytes.data);
}

static void variant_check(const Variant *variant)
{
    const char *original = variant->original ? format("%s.png", variant->original) : variant->name;
    assert_runs("IN=%s OUT=%s; %s", original, variant->name, variant->command);
    Image image = picture_load(variant->name);
    const double apart = apart_from_magick(&image, format("%s -colorspace sRGB", original));
    assert_that(apart <= variant->tolerance + 1e-4, "%s is %g steps off", variant->name, apart);
    if (!strstr(variant->name, ".raw")) /* a few bytes of anything are a small raw file */
        cuts_check(variant->name, &image);
    image_free(&image);
}

static void variants_load_whole_or_not_at_all(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        variant_check(&variants[i]);
}

static void jpeg_variants_load_whole_or_not_at_all(void **state)
{
    (void)state;
    jpeg_require();
    for (size_t i = 0; i < COUNT_OF(jpeg_variants); i++)
        variant_check(&jpeg_variants[i]);
}

static void webp_variants_load_whole_or_not_at_all(void **state)
{
    static const Variant webp_variants[] = {
        {"lossless.webp", "color", "convert $IN -define webp:lossless=true $OUT", 0},
        {"lossy.WEBP", NULL, "convert color.png $OUT", 0},
        {"alpha.webp", NULL, "convert alpha.png $OUT", 0},
        {"ours.webp", "alpha", "embm-tex convert $IN -o $OUT", 0},
    };
    (void)state;
#ifndef HAVE_WEBP
    test_skip("this build has no libwebp");
#endif
    for (size_t i = 0; i < COUNT_OF(webp_variants); i++)
        variant_check(&webp_variants[i]);
    Image alpha = picture_load("alpha.png");
    assert_true(apart_from_magick(&alpha, "ours.webp") < 1e-4);
    image_free(&alpha);
    assert_refused("is an animated WebP",
                   "convert color.png grey.png film.webp && embm-tex info film.webp");
}

/* The marker holds one directory with one entry, the orientation; in either byte order. */
static void jpeg_turns_as_exif_says(void **state)
{
    (void)state;
    jpeg_require();
    static const char *const directories[] = {
        "II*\\0\\10\\0\\0\\0\\1\\0\\22\\1\\3\\0\\1\\0\\0\\0\\%o\\0",
        "MM\\0*\\0\\0\\0\\10\\0\\1\\1\\22\\0\\3\\0\\0\\0\\1\\0\\%o"};
    assert_runs("convert color.png plain.jpg");
    for (unsigned tag = 1; tag <= 8; tag++) {
        const char *command =
            format("(printf '\\377\\330\\377\\341\\0\\42Exif\\0\\0%s\\0\\0\\0\\0\\0\\0'; "
                   "tail -c +3 plain.jpg) >$OUT",
                   format(directories[tag % 2], tag));
        variant_check(&(Variant){"exif.jpg", NULL, command, 0});
        Image image = picture_load("exif.jpg");
        assert_int_equal(image.width, tag < 5 ? WIDTH : HEIGHT);
        image_free(&image);
    }
}

typedef struct {
    const char *extension;
    int channels;
    SampleType type;
    const char *magick; /* how ImageMagick is to read it, if it can */
    double tolerance;
} Written;

static const Written written[] = {
    {"tga", 1, SAMPLE_U8, "", 0},
    {"TGA", 3, SAMPLE_U8, "", 0},
    {"tga", 4, SAMPLE_U16, "", 0.5},
    {"pgm", 1, SAMPLE_U16, "", 0},
    {"pnm", 1, SAMPLE_U8, "", 0},
    {"ppm", 2, SAMPLE_U8, "", 0},
    {"ppm", 3, SAMPLE_F32, "", 0.002},
    {"pam", 1, SAMPLE_U8, "", 0},
    {"pam", 4, SAMPLE_U16, "", 0},
    {"pfm", 1, SAMPLE_F32, "", 0},
    {"pfm", 3, SAMPLE_U8, "", 0},
    {"hdr", 3, SAMPLE_F32, "", 1},
    {"hdr", 1, SAMPLE_U8, "", 1},
    {"raw", 1, SAMPLE_U8, "-depth 8 gray:", 0},
    {"raw", 1, SAMPLE_U16, "-depth 16 -endian LSB gray:", 0},
    {"RAW", 3, SAMPLE_U8, "-depth 8 rgb:", 0},
    {"raw", 4, SAMPLE_U8, "-depth 8 rgba:", 0},
    {"R16", 1, SAMPLE_U8, "-depth 16 -endian LSB gray:", 0},
    {"r32", 1, SAMPLE_F32, NULL, 0},
};

static void written_check(const Written *kind, int width, int height, uint64_t *seed)
{
    Error error;
    Texture before =
        texture_of_image(image_random(width, height, kind->channels, kind->type, seed));
    Image *image = &before.images[0][0];
    memset(image_row(image, height / 2), 0, image_row_size(image)); /* a long run */
    const char *name = format("written-%" PRIx64 ".%s", *seed, kind->extension);
    assert_ok(image_save(scratch(name), image, &error));

    Texture after;
    assert_ok(
        texture_load(scratch(name), &(ReadParams){.raw_size = {width, height}}, &after, &error));
    Image wanted = picture_of(&before), ours = picture_of(&after);
    const double from_ours = images_apart(&wanted, &ours, 4);
    const double from_theirs =
        kind->magick ? apart_from_magick(&wanted, format("-size %dx%d %s%s -set colorspace sRGB",
                                                         width, height, kind->magick, name))
                     : 0;
    assert_that(from_ours <= kind->tolerance + 1e-4 && from_theirs <= kind->tolerance + 0.004,
                "%d x %d x %d as %s comes back %g steps off, and %g in ImageMagick", width, height,
                kind->channels, kind->extension, from_ours, from_theirs);
    image_free(&wanted);
    image_free(&ours);
}

/* The largest size takes several threads, spans and buffers. */
static void written_files_read_back(void **state)
{
    (void)state;
    static const int sizes[][2] = {{1, 1}, {7, 3}, {333, 5}};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        for (size_t size = 0; size < COUNT_OF(sizes); size++)
            written_check(&written[i], sizes[size][0], sizes[size][1], &seed);
        if (written[i].channels == 3)
            written_check(&written[i], 1501, 1403, &seed);
    }
}

static void hdr_keeps_every_magnitude(void **state)
{
    (void)state;
    Error error;
    Image image = image_filled(200, 1, 3, SAMPLE_F32, 0);
    for (int x = 0; x < image.width; x++)
        texel_set(&image, x, 0, 1, ldexp(1 + x / 200.0, x - 100));
    assert_ok(image_save(scratch("range.hdr"), &image, &error));
    Image ours = picture_load("range.hdr");
    for (int x = 0; x < image.width; x++)
        assert_true(fabs(texel_get(&ours, x, 0, 1) / texel_get(&image, x, 0, 1) - 1) <= 1.0 / 256);
    image_free(&ours);
    image_free(&image);
}

static void every_image_of_the_corpus_loads(void **state)
{
    (void)state;
    const char *lines = assert_runs("find '%s' -type f ! -name '*.dds'", corpus("corpus/"));
    int count = 0;
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        const char *path = format("%.*s", (int)(end - lines), lines);
        Error error;
        Texture texture;
        if (!texture_extension_is_known(path))
            continue;
        if (texture_load(path, NULL, &texture, &error))
            count++;
        else if (strstr(error.message, "this build cannot read"))
            print_message("skipped: %s\n", error.message);
        else
            fail_msg("%s", error.message);
        texture_free(&texture);
    }
    assert_true(count > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_load_whole_or_not_at_all),
        cmocka_unit_test(jpeg_variants_load_whole_or_not_at_all),
        cmocka_unit_test(webp_variants_load_whole_or_not_at_all),
        cmocka_unit_test(jpeg_turns_as_exif_says),
        cmocka_unit_test(written_files_read_back),
        cmocka_unit_test(hdr_keeps_every_magnitude),
        cmocka_unit_test(every_image_of_the_corpus_loads),
    };
    return cmocka_run_group_tests(tests, originals_make, NULL);
}
