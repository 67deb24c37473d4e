#include "render/variant.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include <cglm/struct.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "scene/settings.h"

const GlConstant gl_filters[] = {
    [FILTER_NEAREST] = {"GL_NEAREST", 0x2600},
    [FILTER_LINEAR] = {"GL_LINEAR", 0x2601},
    [FILTER_NEAREST_MIP_NEAREST] = {"GL_NEAREST_MIPMAP_NEAREST", 0x2700},
    [FILTER_LINEAR_MIP_NEAREST] = {"GL_LINEAR_MIPMAP_NEAREST", 0x2701},
    [FILTER_NEAREST_MIP_LINEAR] = {"GL_NEAREST_MIPMAP_LINEAR", 0x2702},
    [FILTER_TRILINEAR] = {"GL_LINEAR_MIPMAP_LINEAR", 0x2703},
};

const GlConstant gl_wraps[WRAP_COUNT] = {
    [WRAP_REPEAT] = {"GL_REPEAT", 0x2901},
    [WRAP_MIRROR] = {"GL_MIRRORED_REPEAT", 0x8370},
    [WRAP_CLAMP] = {"GL_CLAMP_TO_EDGE", 0x812F},
    [WRAP_BORDER] = {"GL_CLAMP_TO_BORDER", 0x812D},
};

const char *const sampler_names[UNIT_COUNT] = {
    [UNIT_NORMAL_MAP] = "normalMap", [UNIT_ENVIRONMENT] = "environment",
    [UNIT_COLOR_MAP] = "colorMap",   [UNIT_DUDV_MAP] = "dudvMap",
    [UNIT_ENV2D] = "env2d",          [UNIT_GLOSS_MAP] = "glossMap"};

static bool stages_coincide(Stage a, Stage b)
{
    bool same = a.coords == b.coords;
    for (int i = 0; i < 3; i++)
        same = same && glms_vec3_eqv(a.to_map.col[i], b.to_map.col[i]);
    return same;
}

unsigned variant_extras(const Frame *frame, const Part *part)
{
    const Stage bumps = frame_stage(frame, part, STAGE_BUMPS);
    const Stage color = frame_stage(frame, part, STAGE_COLOR);
    const Stage env2d = frame_stage(frame, part, STAGE_ENV2D);
    const bool study =
        frame->technique == TECHNIQUE_PHONG || frame->view != VIEW_SHADED || frame->affine;
    const bool color_apart = color.texture && !stages_coincide(color, bumps);
    const bool env2d_apart =
        env2d.texture && env2d.coords != COORDS_SPHERE && !stages_coincide(env2d, bumps);
    return (study ? EXTRA_STUDY : 0U) | (frame->gloss ? EXTRA_GLOSS : 0U) |
           (frame->combine != COMBINE_ADD ? EXTRA_COMBINE : 0U) |
           (part->vertex_colors ? EXTRA_VERTEX_COLORS : 0U) |
           (color_apart ? EXTRA_COLOR_COORDS : 0U) | (env2d_apart ? EXTRA_ENV_COORDS : 0U);
}

unsigned variant_frame_extras(const Frame *frame)
{
    unsigned extras = 0;
    for (int i = 0; i < frame->mesh->part_count; i++)
        extras |= variant_extras(frame, &frame->parts[i]);
    return extras;
}

/* Adds a #define line if `wanted`. "COMBINE_" and "before-light" make COMBINE_BEFORE_LIGHT. */
static void define(Variant *variant, bool wanted, const char *name, const char *choice)
{
    if (!wanted)
        return;
    text_append(variant->defines, sizeof variant->defines, "#define %s", name);
    char *end = variant->defines + strlen(variant->defines);
    text_append(variant->defines, sizeof variant->defines, "%s\n", choice);
    for (; *end; end++)
        *end = (char)(*end == '-' ? '_' : toupper((unsigned char)*end));
}

Variant variant_make(const Frame *frame, const Part *part, bool general)
{
    const bool dudv = frame->technique == TECHNIQUE_DUDV;
    Variant variant = {false, "embm.vert", dudv ? "dudv.frag" : "embm.frag", ""};
    if (general) {
        const Coords env_coords = frame_stage(frame, part, STAGE_ENV2D).coords;
        variant = (Variant){true, "general.vert", "general.frag", ""};
        define(&variant, true, "TECHNIQUE_", technique_names[frame->technique]);
        define(&variant, true, "COMBINE_", combine_names[frame->combine]);
        define(&variant, frame->view != VIEW_SHADED, "VIEW_", view_names[frame->view]);
        define(&variant, dudv, "ENV_ON_", env_coords_names[env_coords]);
        define(&variant, frame_stage(frame, part, STAGE_COLOR).coords == COORDS_UV2, "COLOR_ON_UV2",
               "");
        define(&variant, frame->gloss != NULL, "GLOSS_MAP", "");
        define(&variant, part->vertex_colors, "VERTEX_COLORS", "");
        define(&variant, frame->affine, "AFFINE", "");
    }
    define(&variant, part->color_map != NULL, "COLOR_MAP", "");
    return variant;
}

Material variant_tinted_material(const Frame *frame, const Part *part)
{
    return (Material){glms_vec3_mul(frame->material.ambient, part->tint),
                      glms_vec3_mul(frame->material.diffuse, part->tint), frame->material.specular};
}

mat4s variant_uv_matrix(Stage bumps)
{
    const mat3s m = bumps.to_map;
    return (mat4s){
        {{m.m00, m.m01, 0, 0}, {m.m10, m.m11, 0, 0}, {0, 0, 1, 0}, {m.m20, m.m21, 0, 1}}};
}

static Uniform uniform_of(const char *name, const void *floats, int count)
{
    Uniform uniform = {.name = name, .count = count};
    memcpy(uniform.values, floats, (size_t)count * sizeof(float));
    return uniform;
}

int variant_uniforms(const Frame *frame, const Part *part, bool general,
                     Uniform uniforms[UNIFORM_LIMIT])
{
    static const char *const matrix_names[STAGE_COUNT] = {[STAGE_BUMPS] = "uvToBumps",
                                                          [STAGE_COLOR] = "uvToColor",
                                                          [STAGE_GLOSS] = "uvToGloss",
                                                          [STAGE_ENV2D] = "uvToEnv"};
    const bool dudv = frame->technique == TECHNIQUE_DUDV;
    Uniform *next = uniforms;
    if (dudv) {
        *next++ = uniform_of("bumpMatrix", frame->dudv.matrix, 4);
        *next++ = uniform_of("luminance", frame->dudv.luminance, 2);
    }
    if (dudv && !general)
        *next++ = (Uniform){"sphereCoords", 1, {(float)(frame->dudv.coords == COORDS_SPHERE)}};
    if (!general)
        return (int)(next - uniforms);

    const mat4s model_view_projection = glms_mat4_mul(frame->projection, frame->model_view);
    *next++ = uniform_of("modelView", &frame->model_view, 16);
    *next++ = uniform_of("modelViewProjection", &model_view_projection, 16);
    *next++ = (Uniform){"focalLength", 2, {frame->projection.m00, frame->projection.m11}};
    *next++ = uniform_of("eyeToCube", &frame->reflection_to_cube, 9);
    *next++ = uniform_of("lightPosition", &frame->light, 3);
    *next++ = uniform_of("ambient", &frame->material.ambient, 3);
    *next++ = uniform_of("diffuse", &frame->material.diffuse, 3);
    *next++ = uniform_of("specular", &frame->material.specular, 3);
    *next++ = uniform_of("tint", &part->tint, 3);
    for (StageName name = 0; name < STAGE_COUNT; name++) {
        const Stage stage = frame_stage(frame, part, name);
        *next++ = uniform_of(matrix_names[name], &stage.to_map, 9);
    }
    return (int)(next - uniforms);
}

const char *variant_version_line(Api api)
{
    static const char *const lines[] = {
        [API_COMPATIBILITY] = "#version 120\n",
        [API_CORE] = "#version 330 core\n",
        [API_ES] = "#version 300 es\n",
    };
    return lines[api];
}

static const char *common_file(const char *name)
{
    const Embedded *file = embedded_find("shaders/common/", name, "");
    assert(file);
    return (const char *)file->data;
}

/* Replaces each `old` by `new`, in a text that has room for the result. */
static void text_replace(char *text, const char *old, const char *new)
{
    const size_t old_length = strlen(old), new_length = strlen(new);
    for (char *at = text; (at = strstr(at, old)); at += new_length) {
        memmove(at + new_length, at + old_length, strlen(at + old_length) + 1);
        memcpy(at, new, new_length); /* NOLINT(bugprone-not-null-terminated-result) */
    }
}

char *variant_common_text(const char *name, Api api, const char *defines, Error *error)
{
    static const char main_with_output[] = "out vec4 fragColor;\n\nvoid main()";
    const bool fragment = strcmp(path_extension(name), "frag") == 0;
    const char *body = strchr(common_file(name), '\n') + 1;
    const char *precision = fragment && api == API_ES ? common_file("es.glsl") : "";
    char *text = text_format(error, "%s%s%s%s%s", variant_version_line(api), defines, precision,
                             body, main_with_output);
    if (!text)
        return NULL;
    text[strlen(text) - strlen(main_with_output)] = '\0'; /* that was only there to make room */
    if (api != API_COMPATIBILITY) {                       /* the files are written in GLSL 1.20 */
        text_replace(text, "attribute ", "in ");
        text_replace(text, "varying ", fragment ? "in " : "out ");
        text_replace(text, "texture2D(", "texture(");
        text_replace(text, "textureCube(", "texture(");
        text_replace(text, "gl_FragColor", "fragColor");
        if (fragment)
            text_replace(text, "void main()", main_with_output);
    }
    return text;
}
