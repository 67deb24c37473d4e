/* embm render */
#include "app/commands.h"
#include "app/picture.h"
#include "base/progress.h"
#include "cli/words.h"
#include "files/sequence.h"
#include "mistakes/catalogue.h"
#include "scene/camera.h"

#define ARGUMENT(field) offsetof(Arguments, field)

/* clang-format off */
static const Option movie_options[] = {
    {"frames", "N", "draw so many pictures: -o then takes frame%03d.png, a .webp file, or - for a "
     "stream of PNG files", OPTION_INT, ARGUMENT(movie_frames), .min = 1, .max = 100000},
    {"turn", "DEGREES", "how far the object turns about its own upright axis over all the frames",
     OPTION_NUMBERS, ARGUMENT(turn), .min = -1e6, .max = 1e6},
    {"fps", "N", "frames a second, for the scene's clock and for a .webp file",
     OPTION_NUMBERS, ARGUMENT(fps), .min = 0.01, .max = 1000},
    {0},
};

const OptionGroup render_groups[] = {
    SCENE_GROUPS, RENDERER_GROUPS, {"Porting", mistake_options, 0}, {"Output", output_options, 0},
    {"Moving pictures (render)", movie_options, 0}, {0},
};
/* clang-format on */

typedef struct {
    const Arguments *given;
    Scene scene;
    Renderer *renderer;
    bool may_change; /* to the CPU renderer */
} Rendering;

static bool picture_draw(Rendering *job, const Settings *settings, Image *picture, Error *error)
{
    if (scene_suit_renderer(&job->scene, job->renderer->show != NULL, error) &&
        picture_of_scene(job->renderer, &job->scene, settings, picture, error))
        return true;
    if (!job->may_change)
        return false;
    notice(CPU_TAKES_OVER(error));
    renderer_close(job->renderer);
    job->may_change = false;
    job->renderer = renderer_open(RENDERER_CPU, false, NULL, error);
    return job->renderer && picture_draw(job, settings, picture, error);
}

static bool still_write(Rendering *job, Error *error)
{
    Image picture = {0};
    const bool ok = picture_draw(job, &job->given->settings, &picture, error) &&
                    image_save(job->given->output, &picture, error);
    image_free(&picture);
    return ok;
}

/* The last frame stops one step short of the whole turn, so that a loop has no doubled frame. */
static bool movie_write(Rendering *job, Error *error)
{
    const Arguments *given = job->given;
    Sequence sequence;
    bool ok = sequence_begin(&sequence, given->output, given->settings.size, given->fps, error);
    Progress progress = progress_begin("drawing frames", (size_t)given->movie_frames);
    for (int i = 0; ok && i < given->movie_frames; i++) {
        Settings settings = given->settings;
        settings.time += (float)i / given->fps;
        camera_spin_object(&settings, given->turn * (float)i / (float)given->movie_frames);
        Image picture = {0};
        ok = picture_draw(job, &settings, &picture, error) &&
             sequence_add(&sequence, &picture, error);
        image_free(&picture);
        progress_add(&progress, 1);
    }
    progress_end(&progress);
    return sequence_finish(&sequence, ok, error);
}

static bool output_check(const Arguments *given, Error *error)
{
    if (!given->output)
        return FAIL(error, "render: name the picture to write with -o FILE");
    if (isinf(given->settings.background[0]) &&
        words_include("pnm pgm ppm pfm hdr rgbe r16 r32", path_extension(given->output)))
        return FAIL(error,
                    "%s: has no alpha for --background none; write .png, .webp, .tga or .dds",
                    given->output);
    return !given->movie_frames || sequence_can_write(given->output, error);
}

Status render_run(void *arguments, const TextList *operands, Error *error)
{
    (void)operands;
    Arguments *given = arguments;
    Rendering job = {given, .may_change = renderer_may_change(&given->renderer)};
    if (output_check(given, error) && catalogue_accept(given->mistakes, &given->settings, error) &&
        command_begin(given, DEFAULT_SAMPLES, &job.scene, error))
        job.renderer =
            given->mistakes
                ? renderer_open_mistaken(given->mistakes, &given->renderer, error)
                : renderer_open_chosen(&given->renderer, context_create_off_screen, error);
    job.may_change = job.may_change && given->renderer.kind != RENDERER_CPU;
    const bool ok = job.renderer && (given->movie_frames ? movie_write : still_write)(&job, error);
    renderer_close(job.renderer);
    scene_free(&job.scene);
    return ok ? STATUS_OK : STATUS_ERROR;
}
