/* embm compare */
#include <math.h>
#include <stdlib.h>

#include "app/commands.h"
#include "render/supersample.h"
#include "texture/difference.h"
#include "texture/lettering.h"

enum { GAIN = 8 };

const OptionGroup compare_groups[] = {SCENE_GROUPS,
                                      RENDERER_GROUPS,
                                      {"Output", output_options, 0},
                                      {"Reports", json_options, 0},
                                      {0}};

/* How far a sample of `a` lies outside the range of the 3 x 3 pixels around it in `b`. */
static int distance_from_neighbours(const Image *a, const Image *b, int x, int y, int channel)
{
    const int value = ((const uint8_t *)image_row(a, y))[3 * x + channel];
    int low = UINT8_MAX, high = 0;
    for (int row = y - (y > 0); row <= y + (y + 1 < b->height); row++) {
        for (int column = x - (x > 0); column <= x + (x + 1 < b->width); column++) {
            const int other = ((const uint8_t *)image_row(b, row))[3 * column + channel];
            low = other < low ? other : low;
            high = other > high ? other : high;
        }
    }
    return value < low ? low - value : value > high ? value - high : 0;
}

/* Correct drivers choose mipmap levels and round weights differently, and bumps magnify that. So
 * PSNR cannot judge: two correct drivers differ more on a rough mirror than a wrong shader does on
 * a dull one. But correct drivers differ only by blur, or by a shift of less than a pixel, which
 * keeps each pixel within the range of its neighbours in the other picture. Only the excess over
 * that range counts: its mean and its 99.9th percentile, over as many pixels as the object has. */
static bool drivers_agree(const Image *a, const Image *b, double object_pixels)
{
    enum { ROUNDING = 2, OUTLIER = 10 };
    int64_t sum = 0, outliers = 0;
    for (int y = 0; y < a->height; y++) {
        const uint8_t *row_a = image_row(a, y), *row_b = image_row(b, y);
        for (int i = 0; i < 3 * a->width; i++) {
            if (abs(row_a[i] - row_b[i]) <= ROUNDING)
                continue;
            const int there = distance_from_neighbours(a, b, i / 3, y, i % 3);
            const int back = distance_from_neighbours(b, a, i / 3, y, i % 3);
            const int rest = there < back ? there : back;
            sum += rest > ROUNDING ? rest : 0;
            outliers += rest > OUTLIER;
        }
    }
    const double samples = 3 * fmin(fmax(object_pixels, 64 * 64), (double)a->width * a->height);
    return (double)sum <= 0.1 * samples && (double)outliers <= 0.001 * samples;
}

/* About how many pixels the object covers: those of its bounding sphere. */
static double object_pixels(const Settings *settings, double radius)
{
    const double pi = acos(-1), beyond = pow(settings->distance, 2) - radius * radius;
    const double focal_length = settings->size[1] / 2.0 / tan(settings->fov * pi / 360);
    return beyond > 0 ? pi * pow(radius * focal_length, 2) / beyond : INFINITY;
}

static bool picture_draw(const Arguments *given, const Scene *scene, int kind, Image *picture,
                         Error *error)
{
    RendererSettings settings = given->renderer;
    settings.kind = kind;
    if (settings.shaders && !renderer_takes_shaders(kind, settings.shaders, error))
        settings.shaders = NULL; /* the shaders are for the other renderer */
    Renderer *renderer = renderer_open_chosen(&settings, context_create_off_screen, error);
    const Frame frame = scene_frame(scene, &given->settings);
    const bool ok =
        renderer && picture_render(renderer, &frame, given->settings.samples, picture, error);
    renderer_close(renderer);
    return ok;
}

static bool sheet_save(const char *path, const Image pictures[2], const int kinds[2], Error *error)
{
    char label[32];
    snprintf(label, sizeof label, "difference x %d", GAIN);
    Image difference = {0}, sheet = {0};
    const bool ok = difference_picture(&pictures[0], &pictures[1], GAIN, &difference, error) &&
                    lettering_triptych((const Image *[]){&pictures[0], &pictures[1], &difference},
                                       (const char *[]){renderer_kinds[kinds[0]].name,
                                                        renderer_kinds[kinds[1]].name, label},
                                       &sheet, error) &&
                    image_save(path, &sheet, error);
    image_free(&difference);
    image_free(&sheet);
    return ok;
}

static bool report(const Difference *difference, const int kinds[2], bool agree, bool json,
                   Error *error)
{
    const char *a = renderer_kinds[kinds[0]].name, *b = renderer_kinds[kinds[1]].name;
    if (json) {
        Json *object = json_make("{s:s, s:s, s:b}", "a", a, "b", b, "agree", agree);
        difference_add_to_json(&object, difference);
        return json_write(stdout, object, 0, error);
    }
    printf("%s and %s %s: ", a, b, agree ? "agree" : "differ");
    difference_print(stdout, difference);
    putchar('\n');
    return true;
}

static bool kinds_pick(const TextList *operands, const char *shaders, int kinds[2], Error *error)
{
    for (int i = 0; i < 2; i++)
        if (!choices_pick((Choices)CHOICES(renderer_kinds), operands->items[i], &kinds[i], error))
            return FAIL_IN(error, "compare");
    const int gl_first = kinds[0] == RENDERER_CPU ? 1 : 0; /* the GL renderer's error is kept */
    return !shaders || renderer_takes_shaders(kinds[!gl_first], shaders, error) ||
           renderer_takes_shaders(kinds[gl_first], shaders, error);
}

Status compare_run(void *arguments, const TextList *operands, Error *error)
{
    Arguments *given = arguments;
    int kinds[2];
    if (!kinds_pick(operands, given->renderer.shaders, kinds, error))
        return STATUS_ERROR;

    Scene scene;
    Image pictures[2] = {0};
    Difference difference;
    const bool ok = command_begin(given, DEFAULT_SAMPLES, &scene, error) &&
                    picture_draw(given, &scene, kinds[0], &pictures[0], error) &&
                    picture_draw(given, &scene, kinds[1], &pictures[1], error) &&
                    difference_measure(&pictures[0], &pictures[1], &difference, error) &&
                    (!given->output || sheet_save(given->output, pictures, kinds, error));
    const bool agree = ok && drivers_agree(&pictures[0], &pictures[1],
                                           object_pixels(&given->settings, scene.mesh.radius));
    image_free(&pictures[0]);
    image_free(&pictures[1]);
    scene_free(&scene);
    if (!ok || !report(&difference, kinds, agree, given->json, error))
        return STATUS_ERROR;
    return agree ? STATUS_OK : STATUS_DIFFERENT;
}
