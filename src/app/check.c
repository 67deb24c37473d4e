/* embm check */
#include <string.h>

#include "app/commands.h"
#include "base/json.h"
#include "check/check.h"

/* It always draws on the CPU, but takes --renderer so that any kit's options can be given. */
const OptionGroup check_groups[] = {SCENE_GROUPS,
                                    {"Renderer", renderer_options, 0},
                                    {"Output", output_options, 0},
                                    {"Reports", json_options, 0},
                                    {0}};

/* Reads the picture without its alpha. A scene without a size gets that of the viewport. */
static bool picture_load(const char *path, Settings *settings, Image *picture, Error *error)
{
    Texture texture;
    ReadParams params = {.prefer_color = true};
    if (text_same(path_extension(path), "raw"))
        memcpy(params.raw_size, settings->size, sizeof params.raw_size);
    if (!texture_load(path, &params, &texture, error))
        return false;
    const Image *image = &texture.images[0][0];
    bool ok = texture_check_flat(&texture, error) || FAIL_IN(error, path);
    if (ok && (image->width > PICTURE_SIDE_LIMIT || image->height > PICTURE_SIDE_LIMIT))
        ok = FAIL(error, "%s: is over the limit of %d pixels on a side", path, PICTURE_SIDE_LIMIT);
    ok = ok && image_convert(image, 3, SAMPLE_U8, picture, error);
    texture_free(&texture);
    if (ok && !settings->size[0]) {
        const Viewport viewport = viewport_find(picture, NULL);
        settings->size[0] = viewport.width;
        settings->size[1] = viewport.height;
    }
    return ok;
}

static Json *faults_json(FaultSet faults)
{
    Json *names = json_make("[]");
    for (int bit = 0; bit < SET_SIZE; bit++)
        if (faults >> bit & 1)
            json_add(&names, NULL, json_text(fault_of_bit(bit)->name));
    return names;
}

static Json *stages_json(Stages stages)
{
    Json *names = json_make("[]");
    for (int bit = 0; stage_names[bit]; bit++)
        if (stages >> bit & 1)
            json_add(&names, NULL, json_text(stage_names[bit]));
    return names;
}

static Json *box_json(Viewport box, Viewport within)
{
    return json_make("[i,i,i,i]", within.left + box.left, within.top + box.top, box.width,
                     box.height);
}

/* Adding 0 turns -0 into 0. */
static Json *number_json(float value)
{
    return isfinite(value) ? json_make("f", round(value * 1000.0) / 1000 + 0.0) : json_make("n");
}

static Json *sides_json(float object, float background)
{
    return json_make("{s:o, s:o}", "object", number_json(object), "background",
                     number_json(background));
}

static Json *measured_json(const Report *report)
{
    const Measured *measured = &report->measured;
    Json *object = json_make("{}");
    json_add(&object, "fov", number_json(measured->fov));
    json_add(&object, "distance", number_json(measured->distance));
    json_add(&object, "env_yaw", number_json(measured->env_yaw));
    json_add(&object, "reflection_yaw", number_json(measured->reflection_yaw));
    json_add(&object, "bump_scale", number_json(measured->bump_scale));
    json_add(&object, "light_scale", number_json(measured->light_scale));
    json_add(&object, "reflection_scale", number_json(measured->reflection_scale));
    json_add(&object, "viewport", box_json(report->viewport, (Viewport){0}));
    return object;
}

static Json *unexplained_json(const Report *report, const char *next_view)
{
    Json *parts = json_make("[]");
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (report->sides[side].fit < FIT_PATTERN)
            json_add(&parts, NULL,
                     json_make("{s:s, s:o, s:o, s:s?}", "part",
                               side == SIDE_OBJECT ? "object" : "background", "box",
                               box_json(report->sides[side].residue.box, report->viewport),
                               "stages", stages_json(report->sides[side].suspects), "next_view",
                               side == SIDE_OBJECT ? next_view : NULL));
    return parts;
}

static Json *finding_json(const Finding *finding)
{
    const Fault *fault = &finding->fault;
    return json_make("{s:s, s:s, s:o, s:s, s:s, s:s}", "name", fault->name, "stage",
                     stage_names[__builtin_ctz(fault->stage)], "other_stages",
                     stages_json(fault->other_stages), "how", finding->how, "symptom",
                     fault->symptom, "remedy", fault->remedy);
}

static Json *lines_json(const char *text)
{
    Json *lines = json_make("[]");
    for (; *text; text += strcspn(text, "\n") + 1)
        json_add(&lines, NULL, json_make("s#", text, (int)strcspn(text, "\n")));
    return lines;
}

static Json *report_json(const Report *report)
{
    Json *names = json_make("[]"), *details = json_make("[]");
    Json *alternatives = json_make("[]"), *overlays = json_make("[]");
    for (int i = 0; i < report->finding_count; i++) {
        json_add(&names, NULL, json_text(report->findings[i].fault.name));
        json_add(&details, NULL, finding_json(&report->findings[i]));
    }
    for (int i = 0; i < report->alternative_count; i++)
        json_add(&alternatives, NULL, faults_json(report->alternatives[i]));
    for (int i = 0; i < report->overlay_count; i++)
        json_add(&overlays, NULL, box_json(report->overlays[i], report->viewport));

    const Residue *object = &report->sides[SIDE_OBJECT].residue;
    const Residue *background = &report->sides[SIDE_BACKGROUND].residue;
    const char *next_view = report->next_glsl ? view_names[report->next_view] : NULL;
    Json *json =
        json_make("{s:s, s:o}", "verdict", verdict_names[report->verdict], "mistakes", names);
    json_add(&json, "alternatives", alternatives);
    json_add(&json, "hidden", faults_json(report->hidden));
    json_add(&json, "residue", sides_json(object->mean, background->mean));
    json_add(&json, "tolerance", sides_json(object->tolerance, background->tolerance));
    json_add(&json, "measured", measured_json(report));
    json_add(&json, "overlays", overlays);
    json_add(&json, "right", stages_json(report->right));
    json_add(&json, "unexplained", unexplained_json(report, next_view));
    json_add(&json, "next",
             next_view ? json_make("{s:s, s:s}", "view", next_view, "glsl", report->next_glsl)
                       : json_make("n"));
    json_add(&json, "notes", lines_json(report->notes));
    json_add(&json, "details", details);
    return json;
}

static bool picture_check(const Arguments *given, const Scene *scene, const Image *picture,
                          bool size_is_guessed, Report *report, Error *error)
{
    const Frame frame = scene_frame(scene, &given->settings);
    const CheckParams params = {&frame, &given->settings, picture, size_is_guessed};
    bool ok = check_picture(&params, report, error);

    Image sheet = {0};
    if (ok && given->output)
        ok =
            check_sheet(&params, report, &sheet, error) && image_save(given->output, &sheet, error);
    image_free(&sheet);
    return ok;
}

Status check_run(void *arguments, const TextList *operands, Error *error)
{
    Arguments *given = arguments;
    Image picture = {0};
    Scene scene = {0};
    Report report;
    const bool size_is_guessed = !given->settings.size[0];
    const bool ok = picture_load(operands->items[0], &given->settings, &picture, error) &&
                    command_begin(given, 1, &scene, error) &&
                    picture_check(given, &scene, &picture, size_is_guessed, &report, error);
    scene_free(&scene);
    image_free(&picture);
    if (!ok || (given->json && !json_write(stdout, report_json(&report), 0, error)))
        return STATUS_ERROR;
    if (!given->json)
        fputs(report.text, stdout);
    return report.verdict == VERDICT_MATCH ? STATUS_OK : STATUS_DIFFERENT;
}
