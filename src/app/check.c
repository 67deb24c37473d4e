/* embm check */
#include <string.h>

#include "app/commands.h"
#include "check/diagnosis.h"
#include "check/painter.h"
#include "texture/lettering.h"

/* It always draws on the CPU, but takes --renderer so that any kit's options can be given. */
const OptionGroup check_groups[] = {SCENE_GROUPS,
                                    {"Renderer", renderer_options, 0},
                                    {"Output", output_options, 0},
                                    {"Reports", json_options, 0},
                                    {0}};

enum { NAMES_SIZE = 1024 };

static const char *const verdict_names[] = {"match", "mistake", "unknown"};

/* Reads the picture without its alpha, and gives the scene its size. */
static bool picture_load(const char *path, Settings *settings, Image *picture, Error *error)
{
    Texture texture;
    ReadParams params = {.prefer_color = true};
    if (text_same(path_extension(path), "raw"))
        memcpy(params.raw_size, settings->size, sizeof params.raw_size);
    if (!texture_load(path, &params, &texture, error))
        return false;
    const int width = texture.images[0][0].width, height = texture.images[0][0].height;
    bool ok = texture_check_flat(&texture, error) || FAIL_IN(error, path);
    if (ok && (width > PICTURE_SIDE_LIMIT || height > PICTURE_SIDE_LIMIT))
        ok = FAIL(error, "%s: is over the limit of %d pixels on a side", path, PICTURE_SIDE_LIMIT);
    if (ok && settings->size[0] && (settings->size[0] != width || settings->size[1] != height))
        ok = FAIL(error,
                  "%s: is %dx%d, but --size is %dx%d; crop it to what was drawn, or add --size "
                  "%dx%d",
                  path, width, height, settings->size[0], settings->size[1], width, height);
    ok = ok && image_convert(&texture.images[0][0], 3, SAMPLE_U8, picture, error);
    settings->size[0] = width;
    settings->size[1] = height;
    texture_free(&texture);
    return ok;
}

static const char *names_of(unsigned mistakes, const char *separator, char text[NAMES_SIZE])
{
    choices_join((Choices)CHOICES(catalogue), mistakes, separator, text, NAMES_SIZE);
    return text;
}

static bool sheet_save(const Arguments *given, Painter *painter, const Image *picture,
                       const Diagnosis *diagnosis, Error *error)
{
    const Explanation *explanation = &diagnosis->explanation;
    char names[NAMES_SIZE], label[NAMES_SIZE + 16];
    snprintf(label, sizeof label, "%s%s", diagnosis->verdict == VERDICT_UNKNOWN ? "nearest: " : "",
             explanation->count ? names_of(explanation->mistakes, " + ", names) : "no mistake");

    const int samples = given->settings.samples;
    Image expected = {0}, explained = {0}, sheet = {0};
    const bool ok =
        painter_draw(painter, (Change){0}, samples, &expected, error) &&
        painter_draw(painter, explanation_change(explanation), samples, &explained, error) &&
        lettering_triptych((const Image *[]){picture, &expected, &explained},
                           (const char *[]){"the port", "expected", label}, &sheet, error) &&
        image_save(given->output, &sheet, error);
    image_free(&expected);
    image_free(&explained);
    image_free(&sheet);
    return ok;
}

static void names_write_json(unsigned mistakes)
{
    char names[NAMES_SIZE];
    printf(mistakes ? "[\"%s\"]" : "[%s]", names_of(mistakes, "\", \"", names));
}

static void details_write_json(const Explanation *explanation)
{
    for (int i = 0; i < explanation->count; i++) {
        const Mistake *mistake = &catalogue[explanation->rows[i]];
        const char *const members[][2] = {
            {"name", mistake->name},
            {"how", mistake->variants[explanation->variants[i]].how},
            {"symptom", mistake->symptom},
            {"remedy", mistake->remedy},
        };
        for (size_t k = 0; k < COUNT_OF(members); k++) {
            printf("%s\"%s\": ", k ? ", " : i ? ", {" : "{", members[k][0]);
            text_write_json(stdout, members[k][1]);
        }
        putchar('}');
    }
}

static void report_json(const Diagnosis *diagnosis)
{
    const Explanation found =
        diagnosis->verdict == VERDICT_MISTAKE ? diagnosis->explanation : (Explanation){0};
    printf("{\"verdict\": \"%s\", \"mistakes\": ", verdict_names[diagnosis->verdict]);
    names_write_json(found.mistakes);
    fputs(", \"alternatives\": [", stdout);
    for (int i = 0; i < diagnosis->alternative_count; i++) {
        fputs(i ? ", " : "", stdout);
        names_write_json(diagnosis->alternatives[i]);
    }
    fputs("], \"hidden\": ", stdout);
    names_write_json(diagnosis->hidden);
    printf(", \"residue\": {\"object\": %.2f, \"background\": %.2f}"
           ", \"tolerance\": {\"object\": %.2f, \"background\": %.2f}, \"details\": [",
           diagnosis->residue.object, diagnosis->residue.background, diagnosis->tolerance.object,
           diagnosis->tolerance.background);
    details_write_json(&found);
    puts("]}");
}

static void report_unknown(const Diagnosis *diagnosis)
{
    const Residue residue = diagnosis->residue, tolerance = diagnosis->tolerance;
    const bool object_fits = residue.object <= tolerance.object;
    printf("unknown: neither the scene nor any one or two known mistakes give this picture\n"
           "At best the %s is off by %.1f of 255, where %.1f would pass.\n",
           object_fits ? "background" : "object", object_fits ? residue.background : residue.object,
           object_fits ? tolerance.background : tolerance.object);
    puts(object_fits ? "The object fits. If the port draws no room, add --background R,G,B."
                     : "Give the options that the port draws, such as its kit's @scene.options. "
                       "-o FILE shows the nearest explanation.");
}

static void report_text(const Diagnosis *diagnosis)
{
    char names[NAMES_SIZE];
    const Explanation *explanation = &diagnosis->explanation;
    if (diagnosis->verdict == VERDICT_MATCH)
        puts("matches");
    for (int i = 0; i < explanation->count; i++) {
        const Mistake *mistake = &catalogue[explanation->rows[i]];
        printf("mistake: %s (%s)\n  %s\n  %s\n", mistake->name,
               mistake->variants[explanation->variants[i]].how, mistake->symptom, mistake->remedy);
    }
    for (int i = 0; i < diagnosis->alternative_count; i++)
        printf("In this scene %s fits as well.\n",
               names_of(diagnosis->alternatives[i], " with ", names));
    if (diagnosis->hidden && explanation->count)
        printf("This picture would not show %s.\n", names_of(diagnosis->hidden, ", ", names));
    for (int row = 0; !explanation->count && row < MISTAKE_COUNT; row++)
        if (diagnosis->hidden >> row & 1)
            printf("This scene would not show %s; to test for it, %s.\n", catalogue[row].name,
                   catalogue[row].exposed_by);
}

Status check_run(void *arguments, const TextList *operands, Error *error)
{
    Arguments *given = arguments;
    Image picture = {0};
    Scene scene = {0};
    Diagnosis diagnosis = {0};
    Painter painter = {0};
    bool ok = picture_load(operands->items[0], &given->settings, &picture, error) &&
              command_begin(given, 1, &scene, error);
    if (ok) {
        painter.frame = scene_frame(&scene, &given->settings);
        painter.renderer = renderer_open(RENDERER_CPU, false, NULL, error);
        ok = painter.renderer &&
             diagnosis_make(painter.renderer, &painter.frame, &picture, &diagnosis, error) &&
             (!given->output || sheet_save(given, &painter, &picture, &diagnosis, error));
    }
    renderer_close(painter.renderer);
    painter_free(&painter);
    scene_free(&scene);
    image_free(&picture);
    if (!ok)
        return STATUS_ERROR;

    if (given->json)
        report_json(&diagnosis);
    else if (diagnosis.verdict == VERDICT_UNKNOWN)
        report_unknown(&diagnosis);
    else
        report_text(&diagnosis);
    return diagnosis.verdict == VERDICT_MATCH ? STATUS_OK : STATUS_DIFFERENT;
}
