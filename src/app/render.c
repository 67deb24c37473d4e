/* embm render */
#include "app/commands.h"
#include "app/legend.h"
#include "render/supersample.h"

const OptionGroup render_groups[] = {
    SCENE_GROUPS, RENDERER_GROUPS, {"Output", output_options, 0}, {0}};

Status render_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    Arguments *given = arguments;
    if (!given->output) {
        error_set(error, "render: name the picture to write with -o FILE");
        return STATUS_ERROR;
    }
    Scene scene;
    Image picture = {0};
    Renderer *renderer =
        command_begin(given, DEFAULT_SAMPLES, &scene, error)
            ? renderer_open_chosen(&given->renderer, context_create_off_screen, error)
            : NULL;
    bool ok = renderer != NULL;
    if (ok) {
        const Frame frame = scene_frame(&scene, &given->settings);
        ok = picture_render(renderer, &frame, given->settings.samples, &picture, error);
        if (ok)
            legend_draw(&picture, &frame);
    }
    renderer_close(renderer);
    scene_free(&scene);
    ok = ok && image_save(given->output, &picture, error);
    image_free(&picture);
    return ok ? STATUS_OK : STATUS_ERROR;
}
