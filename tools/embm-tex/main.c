/* embm-tex: the viewer's texture code on the command line. It needs no GL. */
#include <math.h>

#include "commands.h"
#include "files/image/dds.h"

#define AT(field) offsetof(Arguments, field)

const char *const layout_names[] = {
    [LAYOUT_CROSS] = "cross",   [LAYOUT_VCROSS] = "vcross",     [LAYOUT_STRIP] = "strip",
    [LAYOUT_VSTRIP] = "vstrip", [LAYOUT_EQUIRECT] = "equirect", [LAYOUT_FACES] = "faces",
    [LAYOUT_GRID] = "grid",     [LAYOUT_SPHERE] = "sphere",     NULL,
};

static const char *const bits_names[] = {[SAMPLE_U8] = "8", [SAMPLE_U16] = "16", NULL};

static const Option cube_options[] = {
    {"layout", "NAME", "without it a DDS file is a cube map and any other a cross; the layouts",
     OPTION_CHOICE, AT(layout), .choices = CHOICES(layout_names)},
    {"size", "N", "the side of a face or of the sphere map; without it, no detail is lost",
     OPTION_INT, AT(size), .min = 1, .max = IMAGE_SIDE_LIMIT},
    {0},
};

static const Option exposure_options[] = {
    {"exposure", "STOPS", "brighten or darken; convert then tone-maps HDR in place of clipping it",
     OPTION_NUMBERS, AT(exposure), .min = -32, .max = 32},
    {0},
};

static const Option convert_options[] = {
    {"level", "N", "start from this mipmap level", OPTION_INT, AT(level), .min = 0,
     .max = TEXTURE_LEVEL_LIMIT - 1},
    {"range", "auto|full|LOW,HIGH",
     "the grey floats that become black and white in a file of integers", OPTION_NUMBERS,
     AT(normal.range), .min = -1e30, .max = 1e30, .count = 2, .choices = CHOICES(range_words)},
    {0},
};

static const Option diff_options[] = {
    {"output", "FILE", "also write a picture of the difference, amplified", OPTION_PATH, AT(output),
     .letter = 'o'},
    {"gain", "N", "by how much", OPTION_NUMBERS, AT(gain), .min = 0, .max = 65535},
    {"min-psnr", "DB",
     "exit with 0 if the pictures are at least this near, and not only if they are equal",
     OPTION_NUMBERS, AT(min_psnr), .min = 0, .max = 1000},
    {0},
};

static const Option report_options[] = {
    {"json", NULL, "print the report as JSON", OPTION_FLAG, .offset = AT(json)},
    {0},
};

int main(int argc, char **argv)
{
    /* dds_encodings is not a constant expression, so the tables that lead to it are local. */
    const Option write_options[] = {
        {"output", "OUT",
         "the file to write; its extension picks the format, and - is PNG on standard output",
         OPTION_PATH, AT(output), .letter = 'o'},
        {"bits", "N", "the bits in a sample", OPTION_CHOICE, AT(bits),
         .choices = CHOICES(bits_names)},
        {"format", "NAME", "how a DDS file stores texels", OPTION_CHOICE, AT(format),
         .choices = dds_encodings},
        {"no-mips", NULL, "write a DDS file without mipmaps", OPTION_FLAG, .offset = AT(no_mips)},
        {0},
    };
    const OptionGroup reading = {"Reading", read_options, AT(read)};
    const OptionGroup writing = {"Writing", write_options, 0};
    const OptionGroup heights = {"From heights (normal, dudv)", normal_options, AT(normal)};
    const OptionGroup layout = {"Layout (cube)", cube_options, 0};
    const OptionGroup light = {"Light (cube, convert)", exposure_options, 0};
    const OptionGroup metering = {"Metering (cube, convert)", metering_options, AT(light)};
    const OptionGroup part = {"What to keep (convert)", convert_options, 0};
    const OptionGroup picture = {"Comparing (diff)", diff_options, 0};
    const OptionGroup report = {"Report (info, diff)", report_options, 0};

    const Command commands[] = {
        {"normal", "IN -o OUT", "make a normal map from heights", 1, 1,
         (const OptionGroup[]){heights, reading, writing, {0}}, .run = normal_run},
        {"dudv", "IN -o OUT", "make a signed du/dv map from heights", 1, 1,
         (const OptionGroup[]){heights, reading, writing, {0}}, .run = dudv_run},
        {"cube", "IN -o OUT", "give an environment another layout or size", 1, 1,
         (const OptionGroup[]){layout, light, metering, reading, writing, {0}}, .run = cube_run},
        {"convert", "IN -o OUT", "write a texture in another format", 1, 1,
         (const OptionGroup[]){part, light, metering, reading, writing, {0}}, .run = convert_run},
        {"info", "FILE...", "say what each file holds", 1, SIZE_MAX,
         (const OptionGroup[]){reading, report, {0}}, .run = info_run},
        {"diff", "A B [-o FILE]", "measure how far two pictures are apart", 2, 2,
         (const OptionGroup[]){picture, reading, report, {0}}, .run = diff_run},
        {0},
    };
    const Program program = {.name = "embm-tex",
                             .summary = "make and convert the textures of bump mapping",
                             .commands = commands,
                             .version_1_defaults =
                                 "--terraces keep --range full --metering average"};
    Arguments arguments = {.bits = NOT_GIVEN,
                           .format = NOT_GIVEN,
                           .normal = NORMAL_DEFAULTS,
                           .layout = NOT_GIVEN,
                           .level = NOT_GIVEN,
                           .exposure = NAN,
                           .gain = DEFAULT_GAIN,
                           .min_psnr = NAN};
    return (int)program_run(&program, &arguments, argc, argv);
}
