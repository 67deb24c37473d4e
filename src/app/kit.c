/* embm kit */
#include <string.h>

#include "app/commands.h"
#include "app/legend.h"
#include "kit/kit.h"
#include "render/supersample.h"

const OptionGroup kit_groups[] = {SCENE_GROUPS, {"Renderer", renderer_options, 0}, {0}};

/* The kit's options name no renderer, so that they suit any command and any machine. */
static void scene_options_write(FILE *stream, const Settings *settings)
{
    const Arguments defaults = arguments_default();
    Arguments values = defaults;
    values.settings = *settings;
    options_write(stream, kit_groups, &values, &defaults, QUOTE_FOR_FILE);
}

static bool picture_add(KitFolder *folder, const char *name, Renderer *renderer, Scene *scene,
                        const Settings *settings, Error *error)
{
    if (!scene_update(scene, settings, error))
        return false;
    const Frame frame = scene_frame(scene, settings);
    Image picture;
    if (!picture_render(renderer, &frame, settings->samples, &picture, error))
        return false;
    legend_draw(&picture, &frame);
    Texture texture = texture_of_image(picture);
    const bool ok = kit_folder_add_texture(folder, name, &texture, NULL, error);
    texture_free(&texture);
    return ok;
}

static bool kit_fill(KitFolder *folder, Renderer *renderer, Scene *scene, const Settings *settings,
                     Error *error)
{
    Settings step = *settings;
    bool ok = picture_add(folder, KIT_EXPECTED, renderer, scene, settings, error);
    for (step.view = KIT_FIRST_VIEW; ok && view_names[step.view]; step.view++) {
        char name[KIT_NAME_SIZE];
        snprintf(name, sizeof name, KIT_VIEW_PATTERN, view_names[step.view]);
        ok = picture_add(folder, name, renderer, scene, &step, error);
    }
    step.view = VIEW_SHADED;
    return ok && scene_update(scene, &step, error) &&
           kit_write(folder, &(Kit){settings, scene_frame(scene, &step), scene_options_write},
                     error);
}

Status kit_run(void *arguments, const TextList *operands, Error *error)
{
    Arguments *given = arguments;
    if (given->renderer.kind < 0)
        given->renderer.kind = RENDERER_CPU;

    /* Every engine can load 8-bit maps and save an opaque picture. */
    given->settings.bump.bits = NORMAL_BITS_8;
    if (isinf(given->settings.background[0]))
        memset(given->settings.background, 0, sizeof given->settings.background);

    KitFolder folder;
    Scene scene = {0};
    Renderer *renderer =
        kit_folder_begin(&folder, operands->items[0], error) &&
                command_begin(given, 1, &scene, error)
            ? renderer_open_chosen(&given->renderer, context_create_off_screen, error)
            : NULL;
    const bool ok = renderer && kit_fill(&folder, renderer, &scene, &given->settings, error);
    renderer_close(renderer);
    scene_free(&scene);
    return kit_folder_finish(&folder, ok, error) ? STATUS_OK : STATUS_ERROR;
}
