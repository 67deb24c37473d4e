#include "oracle_score.h"

#include <math.h>
#include <string.h>

#include "drivers.h"
#include "support.h"

enum { SKY_SIDE = 64, TEXEL_LIMIT = SKY_SIDE * SKY_SIDE };

static size_t texel_count(const Grid2d *grid)
{
    assert_in_range(grid->width * grid->height, 1, TEXEL_LIMIT);
    return (size_t)grid->width * (size_t)grid->height;
}

void rgb_save(const char *name, const Grid2d *grid)
{
    uint8_t bytes[TEXEL_LIMIT][3];
    for (size_t i = 0; i < texel_count(grid); i++) {
        for (int c = 0; c < 3; c++) {
            bytes[i][c] = (uint8_t)lround(grid->texels[i][c] * 255);
            grid->texels[i][c] = bytes[i][c] / 255.0;
        }
    }
    write_file(scratch(name), bytes, texel_count(grid) * 3);
}

/* A DDS header is 32 words. */
void dudv_save(const char *name, const Grid2d *grid, bool luminance)
{
    uint32_t file[32 + TEXEL_LIMIT] = {
        0x20534444, 124,          0x1007, (uint32_t)grid->height, (uint32_t)grid->width,
        [19] = 32,  [27] = 0x1000};
    const uint32_t pixel_format[] = {
        luminance ? 0x40000 : 0x80000, 0, luminance ? 32 : 16, 0xFF, 0xFF00,
        luminance ? 0xFF0000 : 0};
    memcpy(&file[20], pixel_format, sizeof pixel_format);
    const size_t size = luminance ? 4 : 2;
    for (size_t i = 0; i < texel_count(grid); i++)
        for (size_t c = 0; c < 2U + luminance; c++)
            ((uint8_t *)&file[32])[i * size + c] =
                (uint8_t)lround(grid->texels[i][c] * (c < 2 ? 127 : 255));
    write_file(scratch(name), file, 128 + texel_count(grid) * size);
}

void heights_save(const char *name, const Grid2d *grid)
{
    uint8_t bytes[TEXEL_LIMIT][2];
    for (size_t i = 0; i < texel_count(grid); i++) {
        const long height = lround(grid->texels[i][0] * 65535);
        bytes[i][0] = (uint8_t)height;
        bytes[i][1] = (uint8_t)(height >> 8);
        grid->texels[i][0] = (double)height / 65535;
    }
    write_file(scratch(name), bytes, texel_count(grid) * 2);
}

void sky_give(OracleScene *scene)
{
    static double faces[6][TEXEL_LIMIT][3];
    static bool saved;
    for (int face = 0; face < 6; face++) {
        scene->faces[face] = (Grid2d){SKY_SIDE, SKY_SIDE, faces[face]};
        for (int i = 0; !saved && i < TEXEL_LIMIT; i++) {
            const int column = i % SKY_SIDE, row = i / SKY_SIDE;
            double d[3];
            oracle_face_direction(face, (column + 0.5) / SKY_SIDE, (row + 0.5) / SKY_SIDE, d);
            for (int c = 0; c < 3; c++)
                faces[face][i][c] = 0.5 + 0.35 * d[c] + 0.15 * sin(2 * d[(c + 1) % 3] + c);
        }
        if (!saved)
            rgb_save(format("sky_%c%c.raw", "pn"[face % 2], "xyz"[face / 2]), &scene->faces[face]);
    }
    saved = true;
}

Score oracle_score(int driver, const OracleScene *scene, const char *more)
{
    const char *options = format(
        "--samples 1 --size %dx%d %s --rotate %g,%g,%g --distance %.9g --fov %g --tiles "
        "%gx%g --env-yaw %g --filter %s --wrap %s --technique %s --view %s %s %s",
        scene->width, scene->height,
        scene->square  ? ""
        : scene->plane ? "--shape plane"
                       : "--shape sphere",
        scene->rotate[0], scene->rotate[1], scene->rotate[2], scene->distance, scene->fov,
        scene->tiles[0], scene->tiles[1], scene->env_yaw, scene->filter,
        scene->wrap ? scene->wrap : "repeat", scene->technique ? scene->technique : "reflect",
        scene->view ? scene->view : "shaded", scene->affine ? "--affine" : "", more);
    Image picture = driver_render(driver, options);
    double sum = 0, worst = 0;
    int count = 0;
    for (int i = 0; i < scene->width * scene->height; i++) {
        double wanted[3];
        if (!oracle_pixel(scene, i % scene->width, i / scene->width, wanted))
            continue;
        for (int c = 0; c < 3; c++, count++) {
            const double miss = ((const uint8_t *)picture.data)[3 * i + c] - 255 * wanted[c];
            sum += miss * miss;
            worst = fmax(worst, fabs(miss));
        }
    }
    image_free(&picture);
    assert_true(count > 3000);
    const Score result = {10 * log10(255 * 255.0 * count / sum), worst};
    print_message("%.1f dB, worst %.1f: %s\n", result.psnr, result.worst, options);
    return result;
}
