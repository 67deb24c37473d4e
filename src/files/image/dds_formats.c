#include "files/image/dds_formats.h"

#include <string.h>

#include "base/memory.h"

/* The numbers are those of d3d9types.h and dxgiformat.h. Direct3D 9 names the fields from the top
 * bit down, and DXGI from the lowest up. */
/* clang-format off */
const DdsFormat dds_formats[] = {
    {"rgba8", "A8R8G8B8", 21, {87, 90, 91}, .pixels = {PIXELS_UNSIGNED, 4, {8, 8, 8, 8}, {16, 8, 0, 24}}},
    {"bc1", "DXT1", 0, {71, 70, 72}, .codec = &codec_bc1},
    {"bc3", "DXT5", 0, {77, 76, 78}, .codec = &codec_bc3},
    {"bc4", "ATI1", 0, {80, 79}, .codec = &codec_bc4},
    {"bc5", "ATI2", 0, {83, 82}, .codec = &codec_bc5},
    {"l8", "L8", 50, {61, 60}, .pixels = {PIXELS_UNSIGNED, 1, {8}, {0}}},
    {"l16", "L16", 81, {56}, .pixels = {PIXELS_UNSIGNED, 2, {16}, {0}}},
    {"rgba16", "A16B16G16R16", 36, {11}, .pixels = {PIXELS_UNSIGNED, 8, {16, 16, 16, 16}, {0, 16, 32, 48}}},
    {"rgba16f", "A16B16G16R16F", 113, {10}, .pixels = {PIXELS_FLOAT, 8, {16, 16, 16, 16}, {0, 16, 32, 48}}},
    {"r32f", "R32F", 114, {41}, .pixels = {PIXELS_FLOAT, 4, {32}, {0}}},
    {"rgba32f", "A32B32G32R32F", 116, {2}, .pixels = {PIXELS_FLOAT, 16, {32, 32, 32, 32}, {0, 32, 64, 96}}},
    {"v8u8", "V8U8", 60, {51}, .pixels = {PIXELS_SIGNED, 2, {8, 8}, {0, 8}}},
    {"v16u16", "V16U16", 64, {37}, .pixels = {PIXELS_SIGNED, 4, {16, 16}, {0, 16}}},
    {"l6v5u5", "L6V5U5", 61, .pixels = {PIXELS_BUMP_LUMINANCE, 2, {5, 5, 6}, {0, 5, 10}}},
    {"x8l8v8u8", "X8L8V8U8", 62, .pixels = {PIXELS_BUMP_LUMINANCE, 4, {8, 8, 8}, {0, 8, 16}}},
    {"q8w8v8u8", "Q8W8V8U8", 63, {31}, .pixels = {PIXELS_SIGNED, 4, {8, 8, 8, 8}, {0, 8, 16, 24}}},
    {"bc5s", "BC5S", 0, {84}, .codec = &codec_bc5_signed},

    {NULL, "DXT2", .codec = &codec_bc2, .is_premultiplied = true},
    {NULL, "DXT3", 0, {74, 73, 75}, .codec = &codec_bc2},
    {NULL, "DXT4", .codec = &codec_bc3, .is_premultiplied = true},
    {NULL, "BC4U", .codec = &codec_bc4},
    {NULL, "BC4S", 0, {81}, .codec = &codec_bc4_signed},
    {NULL, "A2XY", .codec = &codec_bc5},
    {NULL, "BC5U", .codec = &codec_bc5},
    {NULL, "BC6H", 0, {95, 94}, .codec = &codec_bc6h},
    {NULL, "BC6H_SF16", 0, {96}, .codec = &codec_bc6h_signed},
    {NULL, "BC7", 0, {98, 97, 99}, .codec = &codec_bc7},
    {NULL, "BC7L", .codec = &codec_bc7},
    {NULL, "R8G8B8", 20, .pixels = {PIXELS_UNSIGNED, 3, {8, 8, 8}, {16, 8, 0}}},
    {NULL, "X8R8G8B8", 22, {88, 92, 93}, .pixels = {PIXELS_UNSIGNED, 4, {8, 8, 8}, {16, 8, 0}}},
    {NULL, "R5G6B5", 23, {85}, .pixels = {PIXELS_UNSIGNED, 2, {5, 6, 5}, {11, 5, 0}}},
    {NULL, "X1R5G5B5", 24, .pixels = {PIXELS_UNSIGNED, 2, {5, 5, 5}, {10, 5, 0}}},
    {NULL, "A1R5G5B5", 25, {86}, .pixels = {PIXELS_UNSIGNED, 2, {5, 5, 5, 1}, {10, 5, 0, 15}}},
    {NULL, "A4R4G4B4", 26, {115}, .pixels = {PIXELS_UNSIGNED, 2, {4, 4, 4, 4}, {8, 4, 0, 12}}},
    {NULL, "A8", 28, {65}, .pixels = {PIXELS_UNSIGNED, 1, {0, 0, 0, 8}, {0}}},
    {NULL, "A2B10G10R10", 31, {24, 23}, .pixels = {PIXELS_UNSIGNED, 4, {10, 10, 10, 2}, {0, 10, 20, 30}}},
    {NULL, "A8B8G8R8", 32, {28, 27, 29}, .pixels = {PIXELS_UNSIGNED, 4, {8, 8, 8, 8}, {0, 8, 16, 24}}},
    {NULL, "X8B8G8R8", 33, .pixels = {PIXELS_UNSIGNED, 4, {8, 8, 8}, {0, 8, 16}}},
    {NULL, "R8G8_UNORM", 0, {49, 48}, .pixels = {PIXELS_UNSIGNED, 2, {8, 8}, {0, 8}}},
    {NULL, "G16R16", 34, {35}, .pixels = {PIXELS_UNSIGNED, 4, {16, 16}, {0, 16}}},
    {NULL, "A2R10G10B10", 35, .pixels = {PIXELS_UNSIGNED, 4, {10, 10, 10, 2}, {20, 10, 0, 30}}},
    {NULL, "A8L8", 51, .pixels = {PIXELS_UNSIGNED, 2, {8, 8, 8, 8}, {0, 0, 0, 8}}},
    {NULL, "R8_SNORM", 0, {63}, .pixels = {PIXELS_SIGNED, 1, {8}, {0}}},
    {NULL, "R16_SNORM", 0, {58}, .pixels = {PIXELS_SIGNED, 2, {16}, {0}}},
    {NULL, "A2W10V10U10", 67, .pixels = {PIXELS_SIGNED, 4, {10, 10, 10, 2}, {0, 10, 20, 30}}},
    {NULL, "Q16W16V16U16", 110, {13}, .pixels = {PIXELS_SIGNED, 8, {16, 16, 16, 16}, {0, 16, 32, 48}}},
    {NULL, "CxV8U8", 117, .pixels = {PIXELS_SIGNED, 2, {8, 8}, {0, 8}}},
    {NULL, "R16F", 111, {54}, .pixels = {PIXELS_FLOAT, 2, {16}, {0}}},
    {NULL, "G16R16F", 112, {34}, .pixels = {PIXELS_FLOAT, 4, {16, 16}, {0, 16}}},
    {NULL, "G32R32F", 115, {16}, .pixels = {PIXELS_FLOAT, 8, {32, 32}, {0, 32}}},
    {NULL, "R32G32B32_FLOAT", 0, {6}, .pixels = {PIXELS_FLOAT, 12, {32, 32, 32}, {0, 32, 64}}},
    {NULL, "R11G11B10_FLOAT", 0, {26}, .pixels = {PIXELS_FLOAT, 4, {11, 11, 10}, {0, 11, 22}}},
    {NULL, "R9G9B9E5_SHAREDEXP", 0, {67}, .pixels = {PIXELS_SHARED_EXPONENT, 4, {9, 9, 9}, {0, 9, 18}}},
};
/* clang-format on */

const DdsFormat *dds_format_of_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(dds_formats); i++)
        if (strcmp(dds_formats[i].name, name) == 0)
            return &dds_formats[i];
    return NULL;
}

const DdsFormat *dds_format_of_four_cc(uint32_t four_cc)
{
    for (size_t i = 0; four_cc != 0 && i < COUNT_OF(dds_formats); i++)
        if (dds_formats[i].d3d9 == four_cc)
            return &dds_formats[i];
    char name[5] = "";
    memcpy(name, &four_cc, sizeof four_cc);
    return dds_format_of_name(name);
}

const DdsFormat *dds_format_of_dxgi(uint32_t number)
{
    for (size_t i = 0; number != 0 && i < COUNT_OF(dds_formats); i++)
        for (size_t j = 0; j < COUNT_OF(dds_formats[i].dxgi); j++)
            if (dds_formats[i].dxgi[j] == number)
                return &dds_formats[i];
    return NULL;
}

int dds_row_count(const DdsFormat *format, int height)
{
    return format->codec ? (height + 3) / 4 : height;
}

size_t dds_row_size(const DdsFormat *format, int width)
{
    return format->codec ? (size_t)((width + 3) / 4) * format->codec->block_size
                         : (size_t)width * format->pixels.size;
}

uint64_t dds_face_size(const DdsFormat *format, int width, int height, int levels)
{
    uint64_t size = 0;
    for (int level = 0; level < levels; level++)
        size += (uint64_t)dds_row_size(format, dds_level_side(width, level)) *
                dds_row_count(format, dds_level_side(height, level));
    return size;
}

int dds_channels(const DdsFormat *format)
{
    return format->codec ? format->codec->channels : pixels_channels(&format->pixels);
}

SampleType dds_sample_type(const DdsFormat *format)
{
    return format->codec ? format->codec->type : pixels_sample_type(&format->pixels);
}

bool dds_channel_is_signed(const DdsFormat *format, int channel)
{
    return format->codec ? format->codec->is_signed
                         : pixels_channel_is_signed(&format->pixels, channel);
}
