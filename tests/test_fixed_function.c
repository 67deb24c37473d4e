/* shaders/fixed against the driver's own fixed-function pipeline, over seeded random state. Each
 * set-up makes the old calls, and beside them writes the GLSL that docs/fixed-function.md teaches.
 * SEED=N starts from another seed. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "files/input.h"
#include "fixed/trial.h"

enum { TRIALS = 24, LEAST_PSNR = 45 };

#define LIBRARY "shaders/fixed/fixed_function.glsl"

typedef struct {
    GLenum value;
    const char *glsl;
} Named;

#define NAMED(name)                                                                                \
    {                                                                                              \
        GL_##name, #name                                                                           \
    }
#define PICK(trial, table) ((table)[trial_choice(trial, COUNT_OF(table))])

static void normal_set(Trial *trial)
{
    const bool normalizes = trial_choice(trial, 2);
    if (normalizes)
        glEnable(GL_NORMALIZE);
    VERTEX_LINE(trial, "vec3 n = eyeNormal(modelView, normal, %s);", glsl_bool(normalizes));
}

static void generation_set(GLint mode, int coordinates)
{
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    for (int i = 0; i < coordinates; i++) {
        glTexGeni(GL_S + (GLenum)i, GL_TEXTURE_GEN_MODE, mode);
        glEnable(GL_TEXTURE_GEN_S + (GLenum)i);
    }
}

static void sphere_map(Trial *trial)
{
    normal_set(trial);
    trial_texture(trial, 0, GL_TEXTURE_2D, GL_RGBA);
    generation_set(GL_SPHERE_MAP, 2);
    VERTEX_LINE(trial, "coords.st = sphereMap(p, n);");
    FRAGMENT_LINE(trial, "color = texture(map0, coords.st);");
}

static void cube_maps(Trial *trial)
{
    normal_set(trial);
    trial_texture(trial, 0, GL_TEXTURE_CUBE_MAP, GL_RGBA);
    const bool reflects = trial_choice(trial, 2);
    generation_set(reflects ? GL_REFLECTION_MAP : GL_NORMAL_MAP, 3);
    VERTEX_LINE(trial, "coords = %s;", reflects ? "reflectionMap(p, n)" : "n");
    if (trial_choice(trial, 2)) {
        mat4s undoing = glms_mat4_inv(trial->view);
        undoing.col[3] = (vec4s){{0, 0, 0, 1}};
        glMatrixMode(GL_TEXTURE);
        glLoadMatrixf(undoing.raw[0]);
        VERTEX_LINE(trial, "coords = fixedToWorld(%s, coords);", glsl_mat4(trial->view));
    }
    FRAGMENT_LINE(trial, "color = texture(map0, coords);");
}

/* Unit 0 has the normalisation cube map, unit 1 the normal map, and unit 2 the colour map. */
static void dot3_bumps(Trial *trial)
{
    const vec4s light = trial_vector(trial, -2, 2);
    trial->uses_extra = true;
    for (Corner *corner = trial->corners; corner < trial->corners + SHEET_CORNERS; corner++) {
        const mat3s basis = {.col = {corner->tangent,
                                     glms_vec3_cross(corner->normal, corner->tangent),
                                     corner->normal}};
        corner->extra =
            glms_mat3_mulv(glms_mat3_inv(basis), glms_vec3_sub(glms_vec3(light), corner->position));
    }
    trial_normalization_cube(trial, 0);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    trial_texture(trial, 1, GL_TEXTURE_2D, GL_RGB);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_DOT3_RGB);
    trial_texture(trial, 2, GL_TEXTURE_2D, GL_RGB);

    VERTEX_LINE(trial,
                "coords = inTangentSpace(%s - vertex, tangent, cross(normal, tangent), normal);",
                glsl_vec3(light));
    FRAGMENT_LINE(trial, "float lit = dot3(texture(map1, uv).rgb, normalizationCube(coords));"
                         "color.rgb = clamp(lit, 0.0, 1.0) * texture(map2, uv).rgb;");
}

static void texture_environments(Trial *trial)
{
    static const Named modes[] = {NAMED(REPLACE), NAMED(MODULATE), NAMED(ADD), NAMED(BLEND),
                                  NAMED(DECAL)};
    static const GLenum formats[] = {GL_RGBA, GL_RGB, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_ALPHA};
    for (int unit = 0; unit < TRIAL_UNITS; unit++) {
        const Named mode = PICK(trial, modes);
        const GLenum format = /* GL defines GL_DECAL only for the first two */
            formats[trial_choice(trial, mode.value == GL_DECAL ? 2 : COUNT_OF(formats))];
        const vec4s constant = trial_vector(trial, 0, 1);
        trial_texture(trial, unit, GL_TEXTURE_2D, format);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, (GLint)mode.value);
        glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, constant.raw);
        FRAGMENT_LINE(
            trial,
            "color = passMissing(textureEnv(%s, color, texture(map%d, uv), %s), color, %s, %s);",
            mode.glsl, unit, glsl_vec3(constant), glsl_bool(format != GL_ALPHA),
            glsl_bool(format != GL_RGB && format != GL_LUMINANCE));
    }
}

/* Sets the three arguments of the colour's combiner or of alpha's, and returns them.
 */
static const char *arguments_set(Trial *trial, bool alpha)
{
    static const Named sources[] = {{GL_TEXTURE, "texel"},
                                    {GL_CONSTANT, "constant"},
                                    {GL_PRIMARY_COLOR, "primary"},
                                    {GL_PREVIOUS, "color"}};
    static const Named operands[] = {{GL_SRC_ALPHA, "%s.aaaa"},
                                     {GL_ONE_MINUS_SRC_ALPHA, "1.0 - %s.aaaa"},
                                     {GL_SRC_COLOR, "%s"},
                                     {GL_ONE_MINUS_SRC_COLOR, "1.0 - %s"}};
    const char *list = "";
    for (GLenum i = 0; i < 3; i++) {
        const Named source = PICK(trial, sources);
        const Named operand = operands[trial_choice(trial, alpha ? 2 : 4)];
        glTexEnvi(GL_TEXTURE_ENV, (alpha ? GL_SRC0_ALPHA : GL_SRC0_RGB) + i, (GLint)source.value);
        glTexEnvi(GL_TEXTURE_ENV, (alpha ? GL_OPERAND0_ALPHA : GL_OPERAND0_RGB) + i,
                  (GLint)operand.value);
        list = format("%s%s, ", list, format(operand.glsl, source.glsl));
    }
    return list;
}

static int scale_set(Trial *trial, GLenum name)
{
    static const int scales[] = {1, 1, 2, 4};
    const int scale = PICK(trial, scales);
    glTexEnvi(GL_TEXTURE_ENV, name, scale);
    return scale;
}

static void combiners(Trial *trial)
{
    static const Named functions[] = {
        NAMED(REPLACE),        NAMED(MODULATE),       NAMED(ADD),
        NAMED(ADD_SIGNED),     NAMED(SUBTRACT),       NAMED(INTERPOLATE),
        {GL_DOT3_RGB, "DOT3"}, {GL_DOT3_RGBA, "DOT3"}};
    static const GLenum formats[] = {GL_RGBA,  GL_RGB,      GL_LUMINANCE, GL_LUMINANCE_ALPHA,
                                     GL_ALPHA, GL_INTENSITY};
    for (int unit = 0; unit < 2; unit++) {
        const Named rgb = PICK(trial, functions), alpha = functions[trial_choice(trial, 6)];
        const vec4s constant = trial_vector(trial, 0, 1);
        trial_texture(trial, unit, GL_TEXTURE_2D, PICK(trial, formats));
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
        glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, constant.raw);
        glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, (GLint)rgb.value);
        glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_ALPHA, (GLint)alpha.value);
        FRAGMENT_LINE(trial, "{ vec4 texel = texture(map%d, uv), constant = %s;", unit,
                      glsl_vec4(constant));
        const char *colors = arguments_set(trial, false), *alphas = arguments_set(trial, true);
        const bool all_four = rgb.value == GL_DOT3_RGBA;
        FRAGMENT_LINE(trial, "color = vec4(combine(%s, %s%d.0).rgb, ", rgb.glsl, colors,
                      scale_set(trial, GL_RGB_SCALE));
        FRAGMENT_LINE(trial, "combine(%s, %s%d.0).a); }", all_four ? rgb.glsl : alpha.glsl,
                      all_four ? colors : alphas, scale_set(trial, GL_ALPHA_SCALE));
    }
}

/* Returns the light as GLSL. GL has multiplied the position and the direction by the view.
 * Under a shininess of exactly 0, Mesa 22.3 gives a light that fades a highlight of (n.L)^(n.L),
 * where the specification has 1. So that pair is left out. */
static const char *light_set(Trial *trial, GLenum light, bool may_fade)
{
    const vec4s ambient = trial_vector(trial, 0, 0.3), diffuse = trial_vector(trial, 0, 1);
    const vec4s specular = trial_vector(trial, 0, 1),
                fading = may_fade ? trial_vector(trial, 0.1, 0.4) : (vec4s){{1, 0, 0, 0}};
    vec4s position = trial_vector(trial, -3, 3), direction = trial_vector(trial, -0.5, 0.5);
    position.w = (float)(trial_choice(trial, 3) > 0);
    direction = glms_vec4(glms_vec3(glms_vec4_sub(direction, position)), 0);
    const float exponent = trial_choice(trial, 2) ? trial_number(trial, 0, 20) : 0;
    const float cutoff =
        may_fade && position.w > 0 && trial_choice(trial, 2) ? trial_number(trial, 10, 90) : 180;
    glEnable(light);
    glLightfv(light, GL_POSITION, position.raw);
    glLightfv(light, GL_AMBIENT, ambient.raw);
    glLightfv(light, GL_DIFFUSE, diffuse.raw);
    glLightfv(light, GL_SPECULAR, specular.raw);
    for (GLenum i = 0; i < 3; i++)
        glLightf(light, GL_CONSTANT_ATTENUATION + i, fading.raw[i]);
    glLightfv(light, GL_SPOT_DIRECTION, direction.raw);
    glLightf(light, GL_SPOT_EXPONENT, exponent);
    glLightf(light, GL_SPOT_CUTOFF, cutoff);
    return format("Light(%s, %s, %s, %s, %s, %s, %#.9g, %#.9g)",
                  glsl_vec4(glms_mat4_mulv(trial->view, position)), glsl_vec3(ambient),
                  glsl_vec3(diffuse), glsl_vec3(specular), glsl_vec3(fading),
                  glsl_vec3(glms_mat4_mulv(trial->view, direction)), exponent, cutoff);
}

static void material_set(Trial *trial, float shininess)
{
    const vec4s emission = trial_vector(trial, 0, 0.2), ambient = trial_vector(trial, 0, 1);
    const vec4s diffuse = trial_vector(trial, 0, 1), specular = trial_vector(trial, 0, 1);
    glMaterialfv(GL_FRONT, GL_EMISSION, emission.raw);
    glMaterialfv(GL_FRONT, GL_AMBIENT, ambient.raw);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse.raw);
    glMaterialfv(GL_FRONT, GL_SPECULAR, specular.raw);
    glMaterialf(GL_FRONT, GL_SHININESS, shininess);
    VERTEX_LINE(trial, "Material m = Material(%s, %s, %s, %s, %#.9g);", glsl_vec3(emission),
                glsl_vec3(ambient), glsl_vec4(diffuse), glsl_vec3(specular), shininess);
    if (trial_choice(trial, 2)) {
        glEnable(GL_COLOR_MATERIAL);
        VERTEX_LINE(trial, "m = colorMaterial(m, paint);");
    }
}

static void lighting_set(Trial *trial, bool separate)
{
    const bool local_viewer = trial_choice(trial, 2);
    const vec4s scene_ambient = trial_vector(trial, 0, 0.4);
    glEnable(GL_LIGHTING);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, scene_ambient.raw);
    glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, local_viewer);
    glLightModeli(GL_LIGHT_MODEL_COLOR_CONTROL,
                  separate ? GL_SEPARATE_SPECULAR_COLOR : GL_SINGLE_COLOR);
    normal_set(trial);
    const float shininess = trial_choice(trial, 4) ? trial_number(trial, 1, 30) : 0;
    material_set(trial, shininess);
    VERTEX_LINE(trial, "primary = vec4(m.emission + m.ambient * %s, m.diffuse.a);",
                glsl_vec3(scene_ambient));
    for (int i = trial_choice(trial, 3); i >= 0; i--)
        VERTEX_LINE(trial, "addLight(%s, m, p, n, %s, primary.rgb, secondary);",
                    light_set(trial, GL_LIGHT0 + (GLenum)i, shininess > 0),
                    glsl_bool(local_viewer));
    VERTEX_LINE(trial, "finishLighting(%s, primary.rgb, secondary);", glsl_bool(separate));
    trial_texture(trial, 0, GL_TEXTURE_2D, GL_RGBA);
    FRAGMENT_LINE(trial, "color *= texture(map0, uv); color.rgb = colorSum(color.rgb, secondary);");
}

static void lighting(Trial *trial)
{
    lighting_set(trial, trial_choice(trial, 2));
}

/* The light and the material that GL supplies, as the page's table gives them. */
static void default_lighting(Trial *trial)
{
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    normal_set(trial);
    VERTEX_LINE(trial,
                "Material m = Material(vec3(0), vec3(0.2), vec4(0.8, 0.8, 0.8, 1), vec3(0), 0.0);"
                "Light light = Light(vec4(0, 0, 1, 0), vec3(0), vec3(1), vec3(1), vec3(1, 0, 0),"
                "    vec3(0, 0, -1), 0.0, 180.0);"
                "primary = vec4(m.emission + m.ambient * 0.2, m.diffuse.a);"
                "addLight(light, m, p, n, false, primary.rgb, secondary);"
                "finishLighting(false, primary.rgb, secondary);");
}

/* With a single colour, since Mesa 22.3 does not clamp the colour sum before fog, as it should. */
static void fog_over_lighting(Trial *trial)
{
    static const Named modes[] = {NAMED(LINEAR), NAMED(EXP), NAMED(EXP2)};
    lighting_set(trial, false);
    const Named mode = PICK(trial, modes);
    const vec4s color = trial_vector(trial, 0, 1);
    const float density = trial_number(trial, 0.1, 0.6), start = trial_number(trial, 1.5, 2.5);
    const float end = start + trial_number(trial, 0.3, 2);
    glEnable(GL_FOG);
    glFogi(GL_FOG_MODE, (GLint)mode.value);
    glFogfv(GL_FOG_COLOR, color.raw);
    glFogf(GL_FOG_DENSITY, density);
    glFogf(GL_FOG_START, start);
    glFogf(GL_FOG_END, end);
    FRAGMENT_LINE(trial, "color.rgb = fog(%s, color.rgb, %s, depth, %#.9g, %#.9g, %#.9g);",
                  mode.glsl, glsl_vec3(color), density, start, end);
}

/* One pixel that falls the other way is a large error. So the model-view matrix is a simple one,
 * which both pipelines apply without rounding. */
static void alpha_test(Trial *trial)
{
    static const Named functions[] = {NAMED(NEVER),  NAMED(LESS),    NAMED(EQUAL),
                                      NAMED(LEQUAL), NAMED(GREATER), NAMED(NOTEQUAL),
                                      NAMED(GEQUAL), NAMED(ALWAYS)};
    trial->model_view = glms_translate_make((vec3s){{0, 0, -2}});
    const Named function = PICK(trial, functions);
    const float reference = trial_number(trial, 0.3, 0.7);
    trial_texture(trial, 0, GL_TEXTURE_2D, GL_RGBA);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(function.value, reference);
    FRAGMENT_LINE(trial, "color = texture(map0, uv); if (!alphaTest(%s, color.a, %#.9g)) discard;",
                  function.glsl, reference);
}

static const char *library_read(void)
{
    Error error;
    char *text = input_read_text(LIBRARY, &error);
    assert_ok(text);
    const char *kept = format("%s", text);
    free(text);
    return kept;
}

static uint64_t seed_of(int trial)
{
    const char *first = getenv("SEED");
    return (first ? strtoull(first, NULL, 10) : 1) * 1000003 + (uint64_t)trial * 7919;
}

static void functions_match_the_driver(void **state)
{
    double worst = INFINITY;
    for (int i = 0; i < TRIALS; i++) {
        const double psnr = trial_run(*(SetUp **)*state, seed_of(i), library_read());
        assert_that(psnr >= LEAST_PSNR, "trial %d: %.1f dB", i, psnr);
        worst = fmin(worst, psnr);
    }
    print_message("at least %.1f dB\n", worst);
}

/* A port that falls into a trap must fail the comparison. */
static void each_trap_changes_the_picture(void **state)
{
    (void)state;
    static const struct {
        SetUp *set_up;
        const char *right, *wrong;
    } traps[] = {
        {sphere_map, "normalizes ? normalize(n) : n", "normalize(n)"},
        {sphere_map, "transpose(inverse(mat3(modelView)))", "mat3(modelView)"},
        {cube_maps, "transpose(mat3(view))", "mat3(view)"},
        {dot3_bumps, "dot(a * 2.0 - 1.0,", "dot(normalize(a * 2.0 - 1.0),"},
        {dot3_bumps, "normalize(direction) *", "direction *"},
        {texture_environments, "min(previous.rgb + texel.rgb, 1.0)", "previous.rgb + texel.rgb"},
        {texture_environments, "hasAlpha ? result.a : previous.a", "result.a"},
        {texture_environments, "hasColor ? result.rgb : previous.rgb", "result.rgb"},
        {combiners, "clamp(result * scale, 0.0, 1.0)", "result * scale"},
        {combiners, "mix(arg1, arg0, arg2)", "mix(arg0, arg1, arg2)"},
        {lighting, "localViewer ? normalize(-p)", "true ? normalize(-p)"},
        {lighting, "if (facing > 0.0)", ""},
        {lighting, "primary + secondary, 0.0, 1.0)", "primary + secondary, 0.0, 9.0)"},
        {lighting, "m.ambient = vertexColor.rgb;", ""},
        {fog_over_lighting, "clamp(clear, 0.0, 1.0)", "clear"},
        {alpha_test, "round(alpha * 255.0) - round(reference * 255.0)", "alpha - reference"},
    };
    const char *library = library_read();
    for (size_t i = 0; i < COUNT_OF(traps); i++) {
        const char *at = strstr(library, traps[i].right);
        assert_non_null(at);
        const char *wrong = format("%.*s%s%s", (int)(at - library), library, traps[i].wrong,
                                   at + strlen(traps[i].right));
        int trial = 0;
        while (trial_run(traps[i].set_up, seed_of(trial), wrong) >= LEAST_PSNR)
            assert_that(++trial < 4 * TRIALS, "nothing shows \"%s\"", traps[i].right);
        assert_true(trial_run(traps[i].set_up, seed_of(trial), library) >= LEAST_PSNR);
    }
}

/* tests/test_project.c holds each excerpt to its source. */
static void the_page_quotes_all_the_functions_and_nothing_else(void **state)
{
    (void)state;
    assert_runs(
        "cd $ROOT && sed -n '/^```glsl/,/^```$/p' docs/fixed-function.md | grep -v '^```' | "
        "grep . >\"$OLDPWD/quoted\" && sed '1,/^$/d; /^\\/\\/ ----/d' " LIBRARY " | grep . | "
        "cmp - \"$OLDPWD/quoted\" && ! grep '^```.' docs/fixed-function.md | grep -v glsl");
}

#define TEST_OF(set_up)                                                                            \
    (struct CMUnitTest)                                                                            \
    {                                                                                              \
#set_up, functions_match_the_driver, NULL, NULL, &(SetUp *)                                \
        {                                                                                          \
            set_up                                                                                 \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_OF(sphere_map),
        TEST_OF(cube_maps),
        TEST_OF(dot3_bumps),
        TEST_OF(texture_environments),
        TEST_OF(combiners),
        TEST_OF(lighting),
        TEST_OF(default_lighting),
        TEST_OF(fog_over_lighting),
        TEST_OF(alpha_test),
        cmocka_unit_test(each_trap_changes_the_picture),
        cmocka_unit_test(the_page_quotes_all_the_functions_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, trials_end);
}
