/* embm bench */
#include <stdlib.h>

#include "app/commands.h"
#include "base/json.h"
#include "render/supersample.h"
#include "scene/camera.h"

enum { WARM_UP_FRAMES = 3 }; /* they upload the textures and compile the shaders */

static const Option bench_options[] = {
    {"frames", "N", "how many frames to time", OPTION_INT, offsetof(Arguments, frames), .min = 1,
     .max = 1000000},
    {0},
};

const OptionGroup bench_groups[] = {
    SCENE_GROUPS, RENDERER_GROUPS, {"Reports", json_options, 0}, {"Bench", bench_options, 0}, {0}};

static bool frames_time(Renderer *renderer, const Scene *scene, Settings settings, double *times,
                        int count, Error *error)
{
    for (int i = -WARM_UP_FRAMES; i < count; i++) {
        const double start = system_seconds();
        const Frame frame = scene_frame(scene, &settings);
        if (!picture_present(renderer, &frame, settings.samples, error))
            return false;
        if (i >= 0) {
            times[i] = (system_seconds() - start) * 1000;
            camera_turn_object(&settings, (vec3s){{0, 0.01f, 0}});
            settings.time += 1.0f / 60;
        }
    }
    return true;
}

static int time_order(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool report(const Arguments *given, const Renderer *renderer, double *times, Error *error)
{
    const int count = given->frames, *size = given->settings.size;
    const char *name = renderer_kinds[given->renderer.kind].name;
    qsort(times, (size_t)count, sizeof *times, time_order);
    const double median = (times[(count - 1) / 2] + times[count / 2]) / 2;
    if (!given->json) {
        printf("%s, %s\n%d frames of %d x %d: median %.3f ms (%.0f a second), from %.3f to %.3f\n",
               name, renderer->description, count, size[0], size[1], median, 1000 / median,
               times[0], times[count - 1]);
        return true;
    }
    return json_write(stdout,
                      json_make("{s:s, s:o, s:i, s:i, s:i, s:i, s:f, s:f, s:f}", "renderer", name,
                                "driver", json_text(renderer->description), "width", size[0],
                                "height", size[1], "samples", given->settings.samples, "frames",
                                count, "median_ms", median, "min_ms", times[0], "max_ms",
                                times[count - 1]),
                      0, error);
}

Status bench_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    Arguments *given = arguments;
    Scene scene;
    Renderer *renderer =
        command_begin(given, 1, &scene, error)
            ? renderer_open_chosen(&given->renderer, context_create_off_screen, error)
            : NULL;
    double *times = renderer ? memory_alloc((size_t)given->frames, sizeof *times, error) : NULL;
    const bool ok = times && scene_suit_renderer(&scene, renderer->show != NULL, error) &&
                    frames_time(renderer, &scene, given->settings, times, given->frames, error) &&
                    report(given, renderer, times, error);
    free(times);
    renderer_close(renderer);
    scene_free(&scene);
    return ok ? STATUS_OK : STATUS_ERROR;
}
