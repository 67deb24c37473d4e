/* Texture stages on every renderer and driver, against the formulas: random maps, matrices, times,
 * coordinates and tilings, every combiner and encoding, and what a mesh's material may add. */
#include <math.h>

#include "base/memory.h"
#include "support/drivers.h"
#include "support/oracle_score.h"
#include "support/support.h"

enum { SIDE = 6, TEXELS = SIDE * SIDE, ROUNDS = 12 };

static uint64_t seed = 15;
static const char *const wraps[] = {"repeat", "mirror", "clamp", "border"};

/* A scene, and the options that ask embm for the same. */
typedef struct {
    OracleScene scene;
    const char *options;
    double heights[TEXELS][3], normals[TEXELS][3], color[TEXELS][3], gloss[TEXELS][3];
    double dudv[TEXELS][3], env2d[TEXELS][3];
} Trial;

/* In hundredths, which an option spells exactly. */
static double number(double low, double high)
{
    return round(random_between(&seed, low, high) * 100) / 100;
}

static void option_add(Trial *trial, const char *option)
{
    trial->options = format("%s %s", trial->options, option);
}

/* Draws `count` numbers, and names them in an option. */
static void numbers_add(Trial *trial, const char *name, char separator, double *values, int count,
                        double low, double high)
{
    option_add(trial, name);
    for (int i = 0; i < count; i++) {
        values[i] = number(low, high);
        trial->options = format("%s%c%g", trial->options, i ? separator : '=', values[i]);
    }
}

static Grid2d noise(double texels[TEXELS][3])
{
    for (int i = 0; i < 3 * TEXELS; i++)
        texels[i / 3][i % 3] = random_between(&seed, 0, 1);
    return (Grid2d){SIDE, SIDE, texels};
}

static Grid2d noise_saved(const char *name, double texels[TEXELS][3])
{
    const Grid2d grid = noise(texels);
    rgb_save(name, &grid);
    return grid;
}

/* A turned plane with a colour map. The options do not name that map yet. */
static void trial_begin(Trial *trial)
{
    *trial = (Trial){.options = "--env sky_px.raw"};
    OracleScene *scene = &trial->scene;
    *scene = (OracleScene){.plane = true,
                           .width = 100,
                           .height = 80,
                           .distance = 1.9,
                           .fov = 60,
                           .filter = "linear",
                           .tiles = {number(0.5, 2), number(0.5, 2)}};
    sky_give(scene);
    scene->color = noise_saved("color.raw", trial->color);
    for (int i = 0; i < 3; i++)
        scene->rotate[i] = number(-1, 1) * (i < 2 ? 25 : 100);
    numbers_add(trial, "--ambient", ',', scene->ambient, 3, 0.1, 0.4);
    numbers_add(trial, "--diffuse", ',', scene->diffuse, 3, 0.3, 0.6);
    numbers_add(trial, "--specular", ',', scene->specular, 3, 0.5, 1);
    numbers_add(trial, "--light", ',', scene->light, 3, 0.5, 5);
    numbers_add(trial, "--time", ',', &scene->time, 1, 0, 20);
    numbers_add(trial, "--scroll", ',', scene->scroll, 2, -0.03, 0.03);
}

static void normals_make(Trial *trial)
{
    const Grid2d heights = noise(trial->heights);
    heights_save("heights.r16", &heights);
    trial->scene.normals = (Grid2d){SIDE, SIDE, trial->normals};
    oracle_normals(&heights, 0.1, &trial->scene.normals);
}

typedef enum { V8U8, X8L8V8U8, BIASED, UNSIGNED, ENCODING_COUNT } Encoding;

/* A luminance channel that is missing reads as 1. */
static void dudv_add(Trial *trial, Encoding encoding, const char *coords)
{
    OracleScene *scene = &trial->scene;
    scene->technique = "dudv";
    scene->env_coords = coords;
    scene->env2d = noise_saved("env2d.raw", trial->env2d);
    scene->dudv = noise_saved("dudv.raw", trial->dudv);
    for (int i = 0; i < TEXELS && encoding != UNSIGNED; i++) {
        for (int c = 0; c < 2; c++)
            trial->dudv[i][c] = fmax(round(255 * trial->dudv[i][c]) - 128, -127) / 127;
        trial->dudv[i][2] = encoding == X8L8V8U8 ? trial->dudv[i][2] : 1;
    }
    if (encoding <= X8L8V8U8)
        dudv_save("dudv.dds", &scene->dudv, encoding == X8L8V8U8);
    option_add(trial, format("--env2d env2d.raw --env-coords %s --dudv dudv.%s %s", coords,
                             encoding <= X8L8V8U8 ? "dds" : "raw",
                             encoding == UNSIGNED ? "--dudv-encoding unsigned" : ""));
    numbers_add(trial, "--bump-matrix", ',', scene->matrix, 4, -0.25, 0.25);
    numbers_add(trial, "--bump-spin", ',', &scene->bump_spin, 1, -200, 200);
    numbers_add(trial, "--luminance", ',', scene->luminance, 2, 0.2, 0.6);
}

static void gloss_add(Trial *trial)
{
    trial->scene.gloss = noise_saved("gloss.raw", trial->gloss);
    option_add(trial, "--gloss gloss.raw");
}

static void combine_add(Trial *trial, int index)
{
    static const char *const ways[] = {"add", "before-light", "modulate", "modulate2x"};
    trial->scene.combine = ways[index % 4];
    option_add(trial, format("--combine %s", trial->scene.combine));
}

static void trial_judge(int driver, const Trial *trial)
{
    const double psnr = oracle_score(driver, &trial->scene, trial->options).psnr;
    assert_that(psnr >= 42, "%s: %.1f dB", test_drivers[driver].name, psnr);
}

/* The first rounds keep to what the reference shaders can draw. */
static void dudv_stages_follow_the_formulas(void **state)
{
    static const char *const coords[] = {"sphere", "uv", "screen"};
    const int driver = *(int *)*state;
    for (int round = 0; round < ROUNDS; round++) {
        Trial trial;
        trial_begin(&trial);
        option_add(&trial, "--color color.raw");
        dudv_add(&trial, (Encoding)(round % ENCODING_COUNT), coords[round % 3]);
        if (round >= 2) {
            combine_add(&trial, round / 2 + driver);
            numbers_add(&trial, "--bump-tiles", 'x', trial.scene.bump_tiles, 2, 0.5, 2);
        }
        if (round >= 2 && random_next(&seed) % 2)
            gloss_add(&trial);
        if (round >= 6 && round % 3 != 0) /* a sphere map does not tile */
            numbers_add(&trial, "--env-tiles", 'x', trial.scene.env_tiles, 2, 0.5, 2);
        if (round >= 6) {
            trial.scene.wrap = wraps[random_next(&seed) % 3];
            trial.scene.env_wrap = wraps[(round + driver) % 4];
            option_add(&trial, format("--env-wrap %s", trial.scene.env_wrap));
        }
        trial_judge(driver, &trial);
    }
}

static void normal_map_stages_follow_the_formulas(void **state)
{
    const int driver = *(int *)*state;
    for (int round = 0; round < 5; round++) {
        Trial trial;
        trial_begin(&trial);
        normals_make(&trial);
        option_add(&trial, "--color color.raw --height heights.r16 --depth 0.1 --terraces keep");
        combine_add(&trial, round);
        if (round > 0) {
            gloss_add(&trial);
            numbers_add(&trial, "--bump-tiles", 'x', trial.scene.bump_tiles, 2, 0.5, 2);
        }
        trial.scene.technique = round == 4 ? "phong" : "reflect";
        trial_judge(driver, &trial);
    }
}

/* ---- A mesh's material ---- */

/* glTF's colour factors are linear, and embm lights sRGB values. */
static double linear_of(double srgb)
{
    return pow((srgb + 0.055) / 1.055, 2.4);
}

static double at_corner(const double factors[3], int corner)
{
    return factors[0] * (corner & 1) + factors[1] * (corner >> 1) + factors[2];
}

static void square_buffer_save(const OracleSquare *square)
{
    float corners[4][10]; /* the position, two sets of uvs with v down, and the colour */
    for (int i = 0; i < 4; i++) {
        const float u = (float)(i & 1), v = (float)(i >> 1);
        float *corner = corners[i];
        corner[0] = 2 * u - 1, corner[1] = 2 * v - 1, corner[2] = 0;
        corner[3] = u, corner[4] = 1 - v;
        corner[5] = (float)at_corner(square->to_uv2[0], i);
        corner[6] = (float)(1 - at_corner(square->to_uv2[1], i));
        for (int c = 0; c < 3; c++)
            corner[7 + c] = (float)linear_of(at_corner(square->paint[c], i));
    }
    write_file(scratch("square.bin"), corners, sizeof corners);
}

static void square_save(const OracleSquare *square, const int modes[4])
{
    static const int gl_wraps[] = {10497, 33648, 33071};
    square_buffer_save(square);
    assert_runs(
        "embm-tex convert color.raw -o color.png && embm-tex convert normals.raw -o normals.png && "
        "tr \\' '\"' >square.gltf <<END\n"
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
        "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'attributes':"
        "  {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 2, 'COLOR_0': 3}}]}],"
        "'buffers': [{'uri': 'square.bin', 'byteLength': 160}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 160, 'byteStride': 40}],"
        "'accessors': ["
        "  {'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC2', 'byteOffset': 12},"
        "  {'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC2', 'byteOffset': 20},"
        "  {'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3', 'byteOffset': 28}],"
        "'images': [{'uri': 'color.png'}, {'uri': 'normals.png'}],"
        "'textures': [{'source': 0, 'sampler': 0}, {'source': 1, 'sampler': 1}],"
        "'samplers': [{'wrapS': %d, 'wrapT': %d}, {'wrapS': %d, 'wrapT': %d}],"
        "'materials': [{'normalTexture': {'index': 1},"
        "  'pbrMetallicRoughness': {'baseColorFactor': [%f, %f, %f, 1],"
        "  'baseColorTexture': {'index': 0, 'texCoord': %d, 'extensions': {'KHR_texture_transform':"
        "    {'offset': [%g, %g], 'rotation': %g, 'scale': [%g, %g]}}}}}]}\nEND",
        gl_wraps[modes[0]], gl_wraps[modes[1]], gl_wraps[modes[2]], gl_wraps[modes[3]],
        linear_of(square->tint[0]), linear_of(square->tint[1]), linear_of(square->tint[2]),
        square->color_on_uv2, square->offset[0], square->offset[1], square->rotation,
        square->scale[0], square->scale[1]);
}

static void mesh_materials_follow_the_formulas(void **state)
{
    need_json();
    const int driver = *(int *)*state;
    for (int round = 0; round < 4; round++) {
        Trial trial;
        trial_begin(&trial);
        const bool dudv = round < 2;
        const int first = (round + driver) % 3, second = (first + 1) % 3;
        const int modes[4] = {first, second, dudv ? 0 : second, dudv ? 0 : first};
        OracleSquare square = {.color_on_uv2 = round % 2,
                               .offset = {number(-0.5, 0.5), number(-0.5, 0.5)},
                               .rotation = number(-1, 1),
                               .scale = {number(0.7, 1.5), number(0.7, 1.5)},
                               .color_wraps = {wraps[modes[0]], wraps[modes[1]]},
                               .bump_wraps = {wraps[modes[2]], wraps[modes[3]]}};
        for (int i = 0; i < 3; i++) {
            square.to_uv2[0][i] = number(-1, 1);
            square.to_uv2[1][i] = number(-1, 1);
            square.tint[i] = number(0.5, 1);
            for (int k = 0; k < 3; k++)
                square.paint[i][k] = k < 2 ? number(-0.2, 0.2) : 0.6;
        }
        normals_make(&trial);
        rgb_save("normals.raw", &trial.scene.normals);
        square_save(&square, modes);
        trial.scene.square = &square;
        trial.scene.distance = 1.3;
        option_add(&trial, "--mesh square.gltf");
        combine_add(&trial, round + driver);
        if (dudv)
            dudv_add(&trial, V8U8, "uv2");
        if (round % 3 == 0)
            gloss_add(&trial);
        trial_judge(driver, &trial);
    }
}

int main(void)
{
    int failed = 0;
    for (int driver = 0; driver < DRIVER_COUNT; driver++) {
        if (on_own_gpu() && (driver == ON_SOFTPIPE || driver == ON_2004))
            continue;
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(dudv_stages_follow_the_formulas, &driver),
            cmocka_unit_test_prestate(normal_map_stages_follow_the_formulas, &driver),
            cmocka_unit_test_prestate(mesh_materials_follow_the_formulas, &driver),
        };
        print_message("%s\n", test_drivers[driver].name);
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failed;
}
