/* A flat mirror with a gentle wave, against rays traced off the exact surface into the default
 * room. The room's sharp edges show every error of the normals. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "support/drivers.h"
#include "support/support.h"
#include "support/texels.h"

#define PI 3.14159265358979323846
#define DISTANCE 1.7 /* the plane then fills the picture */
#define DEPTH 0.02

enum { SIDE = 320, FACE_SIDE = 512 };

/* Three long waves that tile. Their amplitudes add up to half of the range. */
static const struct {
    double amplitude, along_u, along_v, phase;
} waves[] = {{0.24, 1, 1, 0.3}, {0.16, 2, -1, 1}, {0.1, 1, 3, 2}};

static uint8_t room[6][FACE_SIDE][FACE_SIDE][3];

static int room_load(void **state)
{
    static const char *const names[] = {"px", "nx", "py", "ny", "pz", "nz"};
    (void)state;
    for (int face = 0; face < 6; face++) {
        FILE *file = fopen(format("data/room_%s.raw", names[face]), "rb");
        assert_true(file && fread(room[face], sizeof room[face], 1, file) == 1 &&
                    fgetc(file) == EOF);
        fclose(file);
    }
    return 0;
}

/* Writes heights.raw. sin(a + b) is expanded, so that a texel needs no sine of its own. */
static void heights_write(int side, int bytes, double strength)
{
    uint8_t *file = malloc((size_t)side * (size_t)side * (size_t)bytes), *next = file;
    double(*columns)[COUNT_OF(waves)][2] = malloc((size_t)side * sizeof *columns);
    for (int x = 0; x < side; x++)
        for (size_t i = 0; i < COUNT_OF(waves); i++) {
            columns[x][i][0] = sin(2 * PI * waves[i].along_u * (x + 0.5) / side);
            columns[x][i][1] = cos(2 * PI * waves[i].along_u * (x + 0.5) / side);
        }
    for (int y = 0; y < side; y++) {
        double row[COUNT_OF(waves)][2];
        for (size_t i = 0; i < COUNT_OF(waves); i++) {
            const double angle =
                2 * PI * waves[i].along_v * (1 - (y + 0.5) / side) + waves[i].phase;
            row[i][0] = strength * waves[i].amplitude * cos(angle);
            row[i][1] = strength * waves[i].amplitude * sin(angle);
        }
        for (int x = 0; x < side; x++) {
            double height = 0.5;
            for (size_t i = 0; i < COUNT_OF(waves); i++)
                height += columns[x][i][0] * row[i][0] + columns[x][i][1] * row[i][1];
            const int level = (int)(height * (bytes == 1 ? UINT8_MAX : UINT16_MAX) + 0.5);
            for (int i = 0; i < bytes; i++)
                *next++ = (uint8_t)(level >> 8 * i);
        }
    }
    write_file(scratch("heights.raw"), file, (size_t)(next - file));
    free(columns);
    free(file);
}

/* Table 3.19 of GL 2.1, with bilinear filtering inside the face. */
static double room_sample(const double d[3], int channel)
{
    const int axis = fabs(d[0]) >= fmax(fabs(d[1]), fabs(d[2])) ? 0
                     : fabs(d[1]) >= fabs(d[2])                 ? 1
                                                                : 2;
    const int face = 2 * axis + (d[axis] < 0);
    const double s[] = {-d[2], d[2], d[0], d[0], d[0], -d[0]};
    const double t[] = {-d[1], -d[1], d[2], -d[2], -d[1], -d[1]};
    const double x =
        fmin(fmax((s[face] / fabs(d[axis]) + 1) / 2 * FACE_SIDE - 0.5, 0), FACE_SIDE - 1.001);
    const double y =
        fmin(fmax((t[face] / fabs(d[axis]) + 1) / 2 * FACE_SIDE - 0.5, 0), FACE_SIDE - 1.001);
    double sum = 0;
    for (int row = (int)y; row <= (int)y + 1; row++)
        for (int column = (int)x; column <= (int)x + 1; column++)
            sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * room[face][row][column][channel];
    return sum;
}

/* The cube-map direction that a pixel's centre mirrors. */
static void pixel_trace(int x, int y, double strength, double direction[3])
{
    const double reach = DISTANCE * tan(PI / 6);
    const double p[] = {reach * (2 * (x + 0.5) / SIDE - 1), reach * (1 - 2 * (y + 0.5) / SIDE),
                        -DISTANCE};
    double n[] = {0, 0, 1};
    for (size_t i = 0; i < COUNT_OF(waves); i++) {
        const double angle = PI * (waves[i].along_u * (p[0] + 1) + waves[i].along_v * (p[1] + 1));
        const double slope =
            DEPTH * strength * waves[i].amplitude * 2 * PI * cos(angle + waves[i].phase);
        n[0] -= slope * waves[i].along_u;
        n[1] -= slope * waves[i].along_v;
    }
    const double twice = 2 * (p[0] * n[0] + p[1] * n[1] + p[2]) / (n[0] * n[0] + n[1] * n[1] + 1);
    for (int i = 0; i < 3; i++)
        direction[i] = (p[i] - twice * n[i]) * (i == 2 ? -1 : 1);
}

/* Of heights.raw as a driver draws it, in dB. */
static double mirror_psnr(int driver, double strength, const char *options)
{
    Image picture = driver_render(
        driver, format("--shape plane --material mirror --distance %g --size %dx%d --samples 1 "
                       "--filter linear --height heights.raw --depth %g --normal-bits 16 %s",
                       DISTANCE, SIDE, SIDE, DEPTH, options));
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        double direction[3];
        const int x = i % SIDE, y = i / SIDE;
        pixel_trace(x, y, strength, direction);
        for (int c = 0; c < 3; c++)
            sum += pow(pixel_at(&picture, x, y)[c] - room_sample(direction, c), 2);
    }
    image_free(&picture);
    const double psnr = 10 * log10(255.0 * 255 * 3 * SIDE * SIDE / sum);
    print_message("%s%s: %.1f dB\n", test_drivers[driver].name, options, psnr);
    return psnr;
}

static void assert_exact_from_16_bits(int first_driver, int last_driver)
{
    for (int strength = 0; strength <= 1; strength++) {
        heights_write(512, 2, strength);
        for (int driver = first_driver; driver <= last_driver; driver++)
            assert_true(mirror_psnr(driver, strength, "") >= 40);
    }
}

static void the_cpu_mirrors_a_flat_map_and_a_16_bit_wave(void **state)
{
    (void)state;
    assert_exact_from_16_bits(ON_CPU, ON_CPU);
}

static void gl_mirrors_a_flat_map_and_a_16_bit_wave(void **state)
{
    (void)state;
    assert_exact_from_16_bits(0, ON_CPU - 1);
}

static void an_8_bit_wave_is_recovered_at_any_size(void **state)
{
    static const int sides[] = {256, 1023, 2048, 4096};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        heights_write(sides[i], 1, 1);
        assert_true(mirror_psnr(ON_CPU, 1, "") >= 36);
    }
}

/* Shows that the measure can see both faults. */
static void terraces_and_8_bit_normals_would_fail(void **state)
{
    (void)state;
    heights_write(1024, 1, 1);
    assert_true(mirror_psnr(ON_CPU, 1, " --terraces keep") < 30);
    heights_write(256, 2, 1);
    assert_true(mirror_psnr(ON_CPU, 1, " --normal-bits 8") < 36);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cpu_mirrors_a_flat_map_and_a_16_bit_wave),
        cmocka_unit_test(gl_mirrors_a_flat_map_and_a_16_bit_wave),
        cmocka_unit_test(an_8_bit_wave_is_recovered_at_any_size),
        cmocka_unit_test(terraces_and_8_bit_normals_would_fail),
    };
    return cmocka_run_group_tests(tests, room_load, NULL);
}
