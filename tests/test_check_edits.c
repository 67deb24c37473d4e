/* The check against faults that nobody listed: mechanical edits of examples/gl33.c and its shaders.
 * Each edited program is built and run, and the check's advice is followed for up to three
 * pictures.
 *
 * EDITS=200 sets how many edits that change the picture are tried, and SEED=n picks the edits and
 * the ball's turn. An odd seed draws from one half of all edits, and an even seed from the other.
 * PICTURES_IN=DIR keeps the pictures there, and uses them again. */
#include <stdlib.h>
#include <string.h>

#include <cglm/struct.h>

#include "edits/edits.h"
#include "files/input.h"
#include "scene/camera.h"
#include "support/drivers.h"
#include "support/support.h"

#ifdef HAVE_JSON
#include <jansson.h>

enum { WIDTH = 480, HEIGHT = 360, PICTURE_LIMIT = 3 };

/* An edit changes the picture if, in one block of a hundred, a channel's mean moves by this much.
 */
enum { BLOCK = 8, CHANGE = 6 };

static const char *const stages[] = {" draw ",  " camera ",     " uv ",   " map ",
                                     " basis ", " reflection ", " room ", " shading "};

static struct {
    char *texts[SOURCE_COUNT];
    int drag[2];
    const char *scene, *folder;
    Image correct;
} trial;

/* ---- Pictures ---- */

static void sources_write(const Edit *edit, const char *last_line)
{
    for (int source = 0; source < SOURCE_COUNT; source++) {
        const char *text = trial.texts[source], *end = strrchr(text, '}');
        FILE *file = fopen(scratch(source_paths[source]), "w");
        assert_non_null(file);
        if (edit && edit->source == source) {
            fprintf(file, "%.*s%s", (int)edit->first, text, edit->replacement);
            text += edit->first + edit->length;
        }
        fprintf(file, "%.*s%s\n}\n", (int)(end - text), text,
                source == SOURCE_FRAGMENT ? last_line : "");
        assert_int_equal(fclose(file), 0);
    }
}

/* Returns the picture's path, or NULL if the program does not build or says itself what is wrong.
 */
static const char *picture_draw(const Edit *edit, const char *view, const char *last_line)
{
    const char *path = format("%s/%08x-%d-%d-%s.ppm", trial.folder, edit ? edit->hash : 0,
                              trial.drag[0], trial.drag[1], view);
    const char *program = edit && edit->source == SOURCE_C ? format("%08x", edit->hash) : "gl33";
    sources_write(edit, last_line);
    return run("test -e %s || { { test -e %s || cc -w examples/gl33.c glut.o -lGLEW -lEGL -lGL -lm "
               "-o %s; } && timeout 10 ./%s %d %d %d %d; } >%s; test -s %s",
               path, program, program, program, WIDTH, HEIGHT, trial.drag[0], trial.drag[1], path,
               path)
                       .status == 0
               ? path
               : NULL;
}

static Image picture_read(const char *path)
{
    assert_runs("ln -sf %s latest.ppm", path);
    return picture_load("latest.ppm");
}

static bool picture_is_changed(const char *path)
{
    Image picture = picture_read(path);
    int changed = 0;
    for (int top = 0; top < HEIGHT; top += BLOCK) {
        for (int left = 0; left < WIDTH; left += BLOCK) {
            int sums[3] = {0};
            for (int y = top; y < top + BLOCK; y++)
                for (int i = 0; i < 3 * BLOCK; i++)
                    sums[i % 3] +=
                        pixel_at(&picture, left, y)[i] - pixel_at(&trial.correct, left, y)[i];
            const int most = CHANGE * BLOCK * BLOCK;
            changed += abs(sums[0]) >= most || abs(sums[1]) >= most || abs(sums[2]) >= most;
        }
    }
    image_free(&picture);
    return 100 * changed * BLOCK * BLOCK >= WIDTH * HEIGHT;
}

/* ---- Reports ---- */

static unsigned stage_bits(const char *names)
{
    unsigned bits = 0;
    for (int i = 0; i < 8; i++)
        bits |= strstr(names, stages[i]) ? 1U << i : 0;
    return bits;
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static unsigned stages_of(const json_t *object, const char *key)
{
    const json_t *names = json_object_get(object, key);
    unsigned bits = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        bits |= stage_bits(format(" %s ", json_string_value(json_array_get(names, i))));
    return bits;
}

typedef struct {
    int matched, accused; /* called a match; given a finding in a stage that the edit is not in */
    int reached;          /* by a finding, or by ruling out every other stage */
    int named;            /* by a finding's `stage` itself */
    int pictures;
    const char *story;
} Outcome;

/* Returns the stages that can still hold the fault. */
static unsigned report_read(const json_t *report, unsigned truth, Outcome *outcome)
{
    const json_t *details = json_object_get(report, "details");
    const json_t *parts = json_object_get(report, "unexplained");
    outcome->story = format("%s %s", outcome->story, text_of(report, "verdict"));
    for (size_t i = 0; i < json_array_size(details); i++) {
        const json_t *finding = json_array_get(details, i);
        const unsigned stage = stage_bits(format(" %s ", text_of(finding, "stage")));
        const bool is_true = (stage | stages_of(finding, "other_stages")) & truth;
        outcome->named |= (stage & truth) != 0;
        outcome->reached |= is_true;
        outcome->accused |= !is_true;
        outcome->story =
            format("%s %s (%s)", outcome->story, text_of(finding, "name"), text_of(finding, "how"));
    }
    unsigned open = json_array_size(parts) ? 0 : 0xff;
    for (size_t i = 0; i < json_array_size(parts); i++)
        open |= stages_of(json_array_get(parts, i), "stages");
    return open & ~stages_of(report, "right");
}

static Outcome advice_follow(const Edit *edit, const char *path)
{
    const unsigned truth = stage_bits(edit->stages);
    Outcome outcome = {.story = ""};
    unsigned open = 0xff;
    for (const char *view = "shaded"; path && !outcome.reached;) {
        const Run result = run("embm check %s %s --view %s --json", path, trial.scene, view);
        json_t *report = json_loads(result.out, 0, NULL);
        assert_that(report, "%s: %s", edit->story, result.err);
        outcome.matched |= outcome.pictures++ == 0 && result.status == 0;
        outcome.story = format("%s\n    %s:", outcome.story, view);
        open &= report_read(report, truth, &outcome);
        outcome.reached |= open && !(open & ~truth);

        const json_t *next = json_object_get(report, "next");
        path = NULL;
        if (json_is_object(next) && outcome.pictures < PICTURE_LIMIT && !outcome.reached) {
            view = format("%s", text_of(next, "view"));
            path = picture_draw(edit, view, text_of(next, "glsl"));
        }
        json_decref(report);
    }
    return outcome;
}

/* ---- The test ---- */

/* A pixel of the drag is a quarter of a degree, about the eye's y and then its x. */
static void trial_begin(uint64_t *seed)
{
    Error error;
    for (int source = 0; source < SOURCE_COUNT; source++)
        assert_ok(trial.texts[source] = input_read_text(source_paths[source], &error));
    assert_runs("mkdir -p examples shaders/glsl330 && ln -s $ROOT/data . && "
                "cc -c $ROOT/tests/edits/glut.c");
    trial.folder = getenv("PICTURES_IN") ? getenv("PICTURES_IN") : ".";
    for (int i = 0; i < 2; i++)
        trial.drag[i] = 60 + (int)(random_next(seed) % 100);
    float angles[3];
    const mat4s pitch = glms_rotate_x(GLMS_MAT4_IDENTITY, glm_rad((float)trial.drag[1] / 4));
    rotation_to_degrees(glms_rotate_y(pitch, glm_rad((float)trial.drag[0] / 4)), angles);
    trial.scene = format("--shape sphere --height studs --material classic --size %dx%d "
                         "--rotate %g,%g,%g",
                         WIDTH, HEIGHT, angles[0], angles[1], angles[2]);

    sources_write(NULL, "");
    assert_runs("cc examples/gl33.c glut.o -lGLEW -lEGL -lGL -lm -o gl33");
    const char *path = picture_draw(NULL, "shaded", "");
    assert_non_null(path);
    assert_runs("embm check %s %s", path, trial.scene);
    trial.correct = picture_read(path);
    printf("%s\n", trial.scene);
}

/* Takes a line at random and then one of its edits, so that long lines do not crowd out the rest.
 */
static const Edit *edit_choose(const Edit *edits, int count, uint32_t half, bool *used,
                               uint64_t *seed)
{
    for (int attempt = 0; attempt < 10000000; attempt++) {
        const int i = (int)(random_next(seed) % (uint32_t)count);
        int first = i, end = i + 1;
        while (first > 0 && edits[first - 1].line == edits[i].line)
            first--;
        while (end < count && edits[end].line == edits[i].line)
            end++;
        if (!used[i] && (edits[i].hash >> 16 & 1) == half &&
            random_next(seed) % (uint32_t)(end - first) == 0) {
            used[i] = true;
            return &edits[i];
        }
    }
    test_fail(__FILE__, __LINE__, "the edits have run out");
}

static void edits_are_traced_to_their_stage(void **state)
{
    (void)state;
    need_gl();
    need_mesa();
    const int wanted = number_from_environment("EDITS", 12),
              number = number_from_environment("SEED", 1);
    uint64_t seed = (uint64_t)number;
    trial_begin(&seed);
    int count, broken = 0, unchanged = 0, tried = 0;
    const Edit *edits = edits_list(trial.texts, &count);
    bool *used = calloc((size_t)count, sizeof *used);
    Outcome total = {0};
    while (tried < wanted) {
        const Edit *edit = edit_choose(edits, count, (uint32_t)number % 2, used, &seed);
        const char *path = picture_draw(edit, "shaded", "");
        if (!path || !picture_is_changed(path)) {
            ++*(path ? &unchanged : &broken);
            continue;
        }
        const Outcome outcome = advice_follow(edit, path);
        if (!*edit->stages) {
            assert_that(outcome.matched, "%s is no fault:%s", edit->story, outcome.story);
            continue;
        }
        printf("%s %08x %s%s\n",
               outcome.matched   ? "MATCHED"
               : outcome.accused ? "ACCUSED"
               : outcome.reached ? "reached"
                                 : "MISSED",
               edit->hash, edit->story, outcome.story);
        fflush(stdout);
        tried++;
        total.matched += outcome.matched;
        total.accused += outcome.accused;
        total.reached += outcome.reached;
        total.named += outcome.named;
        total.pictures += outcome.pictures;
    }
    printf(
        "Of %d possible edits, %d were passed over because the program failed, and %d because the "
        "picture stayed.\nOf %d edits, %d were called a match, %d got a false finding, and %d "
        "reached their stage, %d of them as a finding's own stage, with %d pictures.\n",
        count, broken, unchanged, tried, total.matched, total.accused, total.reached, total.named,
        total.pictures);
    free(used);
    image_free(&trial.correct);
    for (int source = 0; source < SOURCE_COUNT; source++)
        free(trial.texts[source]);

    /* No match, under 1% accused and 95% reached. A small sample may have one miss of each rate. */
    assert_int_equal(total.matched, 0);
    assert_true(total.accused <= 1 || 100 * total.accused < tried);
    assert_true(tried - total.reached <= 1 || 100 * total.reached >= 95 * tried);
}
#else
static void edits_are_traced_to_their_stage(void **state)
{
    (void)state;
    test_skip("built without Jansson");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(edits_are_traced_to_their_stage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
