/* The check against tests/porter, a GL program that really makes each fault.
 *
 * PICTURES=240 sets the number of pictures with random faults, and the correct pictures grow with
 * it. SEED=n picks other faults, and ONLY=n checks that picture alone and saves it as only.png. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/threads.h"
#include "check/check.h"
#include "files/image/file.h"
#include "porter/faults.h"
#include "scene/built_in.h"
#include "support/support.h"
#include "texture/lettering.h"
#include "texture/mipmaps.h"
#include "texture/orient.h"

enum { SIDE = 320, AT_ONCE = 16 };

#ifdef __SANITIZE_ADDRESS__
enum { USUAL_PICTURES = 2 };
#else
enum { USUAL_PICTURES = 6 };
#endif

typedef enum {
    EGG,
    DUDV_EGG,
    MIRROR_EGG,
    PAINTED_TORUS,
    EGG_ON_BLUE,
    DENSE_BALL,
    DENSE_FLOOR,
    PHONG_TEAPOT,
    GLOSSY_CUBE,
    SCENE_COUNT
} SceneName;

static struct {
    const char *name;
    unsigned lacks;
    Settings settings;
    Scene scene;
} scenes[SCENE_COUNT] = {
    {.name = "egg"},
    {.name = "dudv egg"},
    {.name = "mirror egg", LACKS_LIGHT},
    {.name = "painted torus", LACKS_MIRRORED_UVS},
    {.name = "egg on blue", LACKS_ROOM},
    {.name = "dense ball"},
    {.name = "dense floor"},
    {.name = "phong teapot"},
    {.name = "glossy cube"},
};

#define SET(array, ...) memcpy(array, (const float[]){__VA_ARGS__}, sizeof(array))

/* The egg is the scene of data/kit.options. */
static Settings settings_of(SceneName name)
{
    Settings s = default_settings;
    s.shape = name == PAINTED_TORUS  ? SHAPE_TORUS
              : name == DENSE_BALL   ? SHAPE_SPHERE
              : name == DENSE_FLOOR  ? SHAPE_PLANE
              : name == PHONG_TEAPOT ? SHAPE_TEAPOT
              : name == GLOSSY_CUBE  ? SHAPE_CUBE
                                     : SHAPE_EGG;
    s.heights = (PathList){{name == DENSE_BALL ? "studs" : "hammered"}, 1};
    s.bump.depth = 0.035f;
    s.distance = 3;
    s.size[0] = s.size[1] = SIDE;
    SET(s.tiles, 2, 2);
    SET(s.rotate, 25, -20, 30);
    s.technique = name == PHONG_TEAPOT                      ? TECHNIQUE_PHONG
                  : name == DUDV_EGG || name == GLOSSY_CUBE ? TECHNIQUE_DUDV
                                                            : TECHNIQUE_REFLECT;
    SET(s.bump_matrix, 0.3f, 0.2f, -0.1f, 0.25f);
    if (name == MIRROR_EGG || name == DENSE_BALL || name == DENSE_FLOOR)
        s.material = choices_find((Choices)CHOICES(materials), "mirror");
    if (name == PAINTED_TORUS || name == PHONG_TEAPOT || name == GLOSSY_CUBE)
        s.colors = (PathList){{"test"}, 1};
    if (name == PAINTED_TORUS)
        SET(s.tiles, 4, 2);
    if (name == EGG_ON_BLUE)
        SET(s.background, 0.2f, 0.3f, 0.5f);
    if (name == DENSE_BALL)
        SET(s.tiles, 32, 16);
    if (name == DENSE_FLOOR) {
        SET(s.tiles, 12, 12);
        SET(s.rotate, -65, 0, 0);
        s.distance = 2;
    }
    if (name == GLOSSY_CUBE) {
        s.gloss = gloss_names[0];
        s.combine = COMBINE_BEFORE_LIGHT;
        SET(s.specular, 0.8f, 0.8f, 0.8f);
        SET(s.scroll, 0.1f, 0.2f);
        s.time = 1.5f;
        s.bump_spin = 20;
    }
    settings_complete(&s, 1);
    return s;
}

static const Scene *scene_get(SceneName name)
{
    Error error;
    if (!scenes[name].settings.size[0]) {
        scenes[name].settings = settings_of(name);
        assert_ok(scene_update(&scenes[name].scene, &scenes[name].settings, &error));
    }
    return &scenes[name].scene;
}

static int scenes_free(void **state)
{
    (void)state;
    for (SceneName name = 0; name < SCENE_COUNT; name++)
        scene_free(&scenes[name].scene);
    return 0;
}

/* ---- One picture ---- */

typedef struct {
    int number;
    SceneName scene;
    Trial trial;
    Viewport viewport;
    Image picture;
    Report report;
    Error error;
    bool checked;
} Case;

static void case_begin(Case *c, int number, SceneName scene)
{
    scene_get(scene);
    *c = (Case){.number = number, .scene = scene, .trial = trial_of(&scenes[scene].settings)};
    c->viewport = (Viewport){0, 0, SIDE, SIDE};
}

/* A grey border and a title bar with lettering, around a window of another size. */
static void frame_choose(Case *c, uint64_t *seed)
{
    const int side = 256 + (int)(random_next(seed) % 256),
              border = 1 + (int)(random_next(seed) % 8);
    c->viewport = (Viewport){border, border + 24, side, side};
    text_append(c->trial.story, sizeof c->trial.story, ", %d pixels in a frame", side);
}

static void case_draw(Case *c)
{
    Error error;
    const Viewport v = c->viewport;
    GlPort *port = &c->trial.port;
    port->settings.size[0] = v.width * c->trial.supersample;
    port->settings.size[1] = v.height * c->trial.supersample;
    Image drawn = gl_port_draw(port, scene_get(c->scene)), shrunk;
    assert_ok(image_shrink(&drawn, v.width, v.height, MEAN_OF_VALUES, &shrunk, &error) &&
              image_alloc(&c->picture, v.width + 2 * v.left, v.height + v.top + v.left, 3,
                          SAMPLE_U8, &error));
    memset(c->picture.data, 60, image_row_size(&c->picture) * (size_t)c->picture.height);
    lettering_draw(&c->picture, 8, 3, "My port", 7, (Ink){{255, 255, 255}});
    patch_copy(patch_of(&shrunk), (Patch){&c->picture, v.left, v.top, v.width, v.height, {0}});
    image_free(&drawn);
    image_free(&shrunk);
    if (getenv("ONLY"))
        assert_ok(image_save("only.png", &c->picture, &error));
}

static void case_check(void *cases, int i)
{
    Case *c = (Case *)cases + i;
    const Settings *settings = &scenes[c->scene].settings;
    const Frame frame = scene_frame(&scenes[c->scene].scene, settings);
    c->checked =
        check_picture(&(CheckParams){.frame = &frame, .settings = settings, .picture = &c->picture},
                      &c->report, &c->error);
    image_free(&c->picture);
}

/* One check keeps one core busy, so several run side by side. */
static void cases_check(Case *cases, int count)
{
    for (int i = 0; i < count; i++)
        case_draw(&cases[i]);
    parallel_each(count, case_check, cases);
    for (int i = 0; i < count; i++)
        assert_that(cases[i].checked, "%s", cases[i].error.message);
}

static void case_print(const Case *c, const char *complaint)
{
    const Report *report = &c->report;
    printf("picture %d, %s:%s\n    %s; %s, with %.3f and %.3f outliers:", c->number,
           scenes[c->scene].name, c->trial.story, complaint, verdict_names[c->report.verdict],
           report->sides[SIDE_OBJECT].residue.outliers,
           report->sides[SIDE_BACKGROUND].residue.outliers);
    for (int i = 0; i < report->finding_count; i++)
        printf(" %s (%s)", report->findings[i].fault.name, report->findings[i].how);
    putchar('\n');
}

static bool has_fault(const Case *c, const char *name)
{
    for (int i = 0; i < c->trial.name_count; i++)
        if (strcmp(c->trial.names[i], name) == 0)
            return true;
    return false;
}

/* How many findings are the port's faults by name. With `truths`, a finding that the colours pass
 * through some curve or material counts too, if a fault of the port changes its colours. */
static int findings_count(const Case *c, bool truths)
{
    static const char *const colors[] = {
        "tone-mapping",      "output-srgb",    "textures-srgb",      "red-blue-swapped",
        "light-directional", "light-strength", "reflection-strength"};
    bool has_colors = false;
    for (size_t i = 0; i < COUNT_OF(colors); i++)
        has_colors = has_colors || has_fault(c, colors[i]);
    int count = 0;
    for (int i = 0; i < c->report.finding_count; i++) {
        const char *name = c->report.findings[i].fault.name;
        count += has_fault(c, name) ||
                 (truths && has_colors &&
                  (strcmp(name, "tone-mapping") == 0 || strcmp(name, "material-differs") == 0));
    }
    return count;
}

/* NULL if every number is within the limit that docs/check.md gives. */
static const char *numbers_complaint(const Case *c)
{
    const Measured *m = &c->report.measured;
    const GlPort *port = &c->trial.port;
    const float yaw = port->settings.env_yaw + port->background_yaw;
    if (memcmp(&c->report.viewport, &c->viewport, sizeof c->viewport) != 0)
        return "another viewport";
    if (!(fabsf(m->fov - port->settings.fov) <= 0.5f))
        return format("a field of view of %.2f", m->fov);
    if (!(fabsf(m->distance / port->settings.distance - 1) <= 0.01f))
        return format("a distance of %.3f", m->distance);
    if (!(fabsf(remainderf(m->env_yaw - yaw, 360)) <= 1) &&
        !(c->scene == EGG_ON_BLUE && port->background_yaw != 0))
        return format("a room's turn of %.2f", m->env_yaw);
    if (!(fabsf(m->bump_scale - c->trial.bump_scale) <= 0.08f * c->trial.bump_scale))
        return format("a bump strength of %.3f", m->bump_scale);
    return NULL;
}

/* ---- Tests ---- */

/* Half the pictures show the kit's own scene. A third have a liberty too, and a sixth a frame. */
static void faulty_case_choose(Case *c, int number)
{
    static const SceneName mix[] = {EGG, DUDV_EGG,      EGG, MIRROR_EGG,
                                    EGG, PAINTED_TORUS, EGG, EGG_ON_BLUE};
    uint64_t seed = (uint64_t)number_from_environment("SEED", 1) * 1000003 + (uint64_t)number;
    seed = random_next(&seed); /* neighbouring seeds would begin alike */
    random_next(&seed);
    case_begin(c, number, mix[random_next(&seed) % 8]);
    while (c->trial.name_count < 1 + number % 4)
        trial_add_fault(&c->trial, (int)(random_next(&seed) % (unsigned)fault_count),
                        scenes[c->scene].lacks, &seed);
    if (random_next(&seed) % 3 == 0)
        trial_add_liberty(&c->trial, 1 + (int)(random_next(&seed) % 5));
    if (random_next(&seed) % 6 == 0)
        frame_choose(c, &seed);
}

static void random_faults_are_named_and_measured(void **state)
{
    (void)state;
    static Case cases[AT_ONCE];

    const int only = number_from_environment("ONLY", -1);
    const int total = only >= 0 ? 1 : number_from_environment("PICTURES", USUAL_PICTURES);
    int pictures[2] = {0}, named[2] = {0}, measured = 0, matched = 0, accused = 0;
    for (int first = 0; first < total; first += AT_ONCE) {
        const int count = total - first < AT_ONCE ? total - first : AT_ONCE;
        for (int i = 0; i < count; i++)
            faulty_case_choose(&cases[i], only >= 0 ? only : first + i);
        cases_check(cases, count);
        for (const Case *c = cases; c < cases + count; c++) {
            const bool all = findings_count(c, false) == c->trial.name_count;
            const bool is_true = findings_count(c, true) == c->report.finding_count;
            const char *complaint = numbers_complaint(c);
            pictures[c->trial.name_count > 1]++;
            named[c->trial.name_count > 1] += all && is_true;
            measured += all && is_true && !complaint;
            matched += c->report.verdict == VERDICT_MATCH;
            accused += !is_true;
            if (!all || !is_true || complaint || only >= 0)
                case_print(c, !is_true ? "FALSE" : !all ? "missed" : complaint ? complaint : "ok");
        }
    }
    printf(
        "Exactly the faults were named in %d of %d pictures with one fault, and in %d of %d with "
        "more.\nIn %d every number was within its limit too. %d were called a match, and %d got a "
        "false finding.\n",
        named[0], pictures[0], named[1], pictures[1], measured, matched, accused);
    assert_int_equal(matched, 0);
    assert_true(100 * (accused - 1) <= 6 * total);
    assert_true(100 * (named[0] + named[1]) >= 65 * total);
}

/* With enough pictures, each liberty on each scene. The first are the hardest. */
static void no_correct_port_is_accused(void **state)
{
    (void)state;
    static Case cases[AT_ONCE];
    const int all = SCENE_COUNT * liberty_count;
    const int wanted = (number_from_environment("PICTURES", USUAL_PICTURES) + 2) / 3;
    const int total = getenv("ONLY") ? 0 : wanted < all ? wanted : all;
    int accused = 0;
    for (int first = 0; first < total; first += AT_ONCE) {
        const int count = total - first < AT_ONCE ? total - first : AT_ONCE;
        for (int i = 0; i < count; i++) {
            const int number = first + i; /* 9 scenes and 8 liberties have no common factor */
            case_begin(&cases[i], number, (DENSE_BALL + 4 * number) % SCENE_COUNT);
            trial_add_liberty(&cases[i].trial, (2 + 5 * number) % liberty_count);
        }
        cases_check(cases, count);
        for (const Case *c = cases; c < cases + count; c++) {
            accused += c->report.verdict != VERDICT_MATCH;
            if (c->report.verdict != VERDICT_MATCH)
                case_print(c, "accused");
        }
    }
    printf("Of %d correct pictures, %d were accused.\n", total, accused);
    assert_int_equal(accused, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_faults_are_named_and_measured),
        cmocka_unit_test(no_correct_port_is_accused),
    };
    return cmocka_run_group_tests(tests, NULL, scenes_free);
}
