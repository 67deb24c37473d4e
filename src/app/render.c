/* embm render */
#include "app/commands.h"
#include "app/legend.h"
#include "check/catalogue.h"
#include "check/painter.h"

/* clang-format off */
static const Option mistake_options[] = {
    {"mistake", "NAME", "draw as a port with this mistake would; may be repeated",
     OPTION_CHOICES, offsetof(Arguments, mistakes), .choices = CHOICES(catalogue)},
    {0},
};

const OptionGroup render_groups[] = {
    SCENE_GROUPS, RENDERER_GROUPS, {"Porting", mistake_options, 0}, {"Output", output_options, 0},
    {0},
};
/* clang-format on */

/* Joins the usual forms of the mistakes that were named. Where the user has named no technique or
 * no renderer, picks one that can make them. */
static bool mistakes_accept(Arguments *given, Change *change, Error *error)
{
    Settings *settings = &given->settings;
    RendererSettings *renderer = &given->renderer;
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if ((given->mistakes >> row & 1) && settings->technique < 0 &&
            catalogue[row].techniques == 1U << TECHNIQUE_DUDV)
            settings->technique = TECHNIQUE_DUDV;
    if (given->mistakes && renderer->kind < 0 && !renderer->shaders)
        renderer->kind = RENDERER_CPU;

    const Technique technique = settings_technique(settings);
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const Mistake *mistake = &catalogue[row];
        if (!(given->mistakes >> row & 1))
            continue;
        if (!mistake_applies(mistake, technique))
            return FAIL(error, "--mistake %s: does not apply to technique %s", mistake->name,
                        technique_names[technique]);
        if (change_needs_quirks(mistake->variants[0].change, technique) &&
            renderer->kind != RENDERER_CPU)
            return FAIL(error, "--mistake %s: the shaders are free of it; use --renderer cpu",
                        mistake->name);
        *change = change_join(*change, mistake->variants[0].change);
    }
    return true;
}

Status render_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    Arguments *given = arguments;
    if (!given->output) {
        error_set(error, "render: name the picture to write with -o FILE");
        return STATUS_ERROR;
    }
    Scene scene = {0};
    Change change = {0};
    Painter painter = {0};
    Image picture = {0};
    bool ok = mistakes_accept(given, &change, error) &&
              command_begin(given, DEFAULT_SAMPLES, &scene, error);
    if (ok) {
        painter.frame = scene_frame(&scene, &given->settings);
        painter.renderer = renderer_open_chosen(&given->renderer, context_create_off_screen, error);
        ok = painter.renderer &&
             painter_draw(&painter, change, given->settings.samples, &picture, error);
    }
    if (ok)
        legend_draw(&picture, &painter.frame);
    renderer_close(painter.renderer);
    painter_free(&painter);
    scene_free(&scene);
    ok = ok && image_save(given->output, &picture, error);
    image_free(&picture);
    return ok ? STATUS_OK : STATUS_ERROR;
}
