#include "faults.h"

#include <string.h>

#include <cglm/util.h>

#include "../support/support.h"
#include "base/memory.h"
#include "base/text.h"

/* The techniques that can have a fault. */
enum { CUBE = 1 << TECHNIQUE_REFLECT, DUDV = 1 << TECHNIQUE_DUDV, BOTH = CUBE | DUDV };

/* Two faults that share a group hide each other, or are one fault together. */
enum {
    BUMP_X = 1 << 0,
    BUMP_Y = 1 << 1,
    BUMP_RANGE = 1 << 2,
    BUMP_ROWS = 1 << 3,
    BUMP_WRAP = 1 << 4,
    BUMP_BASIS = 1 << 5,
    BUMP_W = 1 << 6,
    BUMP_STRENGTH = 1 << 7,
    BUMP_SRGB = 1 << 8,
    ALL_BUMPS = (1 << 9) - 1,
    VIEW_SIGN = 1 << 9,
    POSE = 1 << 10,
    GAMMA = 1 << 11,
    BRIGHTNESS = 1 << 12,
};

typedef enum {
    NO_NUMBER,
    FOV,
    DISTANCE,
    OFFSET,
    TURN,
    YAW,
    HALF_TURN,
    BACKGROUND_YAW,
    REFLECTION_YAW,
    EXPOSURE,
    POWER,
    BUMP,
    BLUR,
    LIGHT,
    SPECULAR,
} Number;

typedef struct {
    const char *name;
    unsigned techniques, groups, needs;
    unsigned state;
    Number number;
    Edit edits[2];
} Fault;

/* Lines of general.frag that several faults change. An edit keeps what the others look for. */
#define BASIS "    vec3 N = mat3("
#define RAY "    vec3 R = reflect("
#define AFTER_RAY "#if defined TECHNIQUE_PHONG\n"
#define SHIFT "    return lookUp(env2d,"
#define BEFORE(line, code)                                                                         \
    {                                                                                              \
        line, code "\n" line                                                                       \
    }

#define ACES                                                                                       \
    "mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602)"  \
    " * ((c = mat3(0.59719, 0.076, 0.0284, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777)"  \
    " * c / 0.6), (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.432951) + "         \
    "0.238081))"

/* clang-format off */
static const Fault faults[] = {
    {"field-of-view", BOTH, .number = FOV},
    {"distance", BOTH, .number = DISTANCE},
    {"object-offset", BOTH, .number = OFFSET},
    {"object-turned", BOTH, POSE, .number = TURN},
    {"room-turned", CUBE, .number = YAW},
    {"room-turned", CUBE, .number = HALF_TURN},
    {"room-turned", BOTH, 0, LACKS_ROOM, .number = BACKGROUND_YAW},
    {"room-turned", CUBE, .number = REFLECTION_YAW},
    {"tone-mapping", BOTH, BRIGHTNESS, LACKS_ROOM, .number = EXPOSURE},
    {"tone-mapping", BOTH, GAMMA, .number = POWER},
    {"bump-strength", BOTH, BUMP_STRENGTH, .number = BUMP},
    {"reflection-blurred", BOTH, .number = BLUR},
    {"light-strength", BOTH, BRIGHTNESS, LACKS_LIGHT, .number = LIGHT},
    {"reflection-strength", BOTH, BRIGHTNESS, LACKS_LIGHT, .number = SPECULAR},

    {"reflect-arguments-swapped", BOTH, VIEW_SIGN,
     .edits = {BEFORE(RAY, "#define reflect(I, N) reflect(N, -(I))")}},
    {"view-vector-negated", BOTH, VIEW_SIGN,
     .edits = {BEFORE(RAY, "#define reflect(I, N) reflect(-(I), N)")}},
    {"view-vector-constant", BOTH,
     .edits = {{"reflect(normalize(position), N)", "reflect(vec3(0, 0, -1), N)"}}},
    {"reflection-in-object-space", BOTH,
     .edits = {BEFORE(AFTER_RAY, "R = R * mat3(modelView);"),
               BEFORE("uniform vec3 lightPosition;", "uniform mat4 modelView;")}},
    {"normal-y-flipped", CUBE, BUMP_Y, .edits = {BEFORE(BASIS, "bump.y = -bump.y;")}},
    {"normal-y-flipped", CUBE, BUMP_Y, .edits = {{"cross(n, t)", "cross(t, n)"}}},
    {"normal-x-flipped", CUBE, BUMP_X, .edits = {BEFORE(BASIS, "bump.x = -bump.x;")}},
    {"normal-not-expanded", CUBE, BUMP_RANGE, .edits = {{" * 2.0 - 1.0;", ";"}}},
    {"normal-map-srgb", CUBE, BUMP_SRGB, .state = SRGB_BUMPS},
    {"normal-map-upside-down", BOTH, BUMP_ROWS, .state = FLIP_BUMP_ROWS},
    {"map-clamped", BOTH, BUMP_WRAP, LACKS_TILES, .state = CLAMP_MAPS},
    {"tangent-basis-transposed", CUBE, BUMP_BASIS,
     .edits = {{"normalize(n)) * bump;", "normalize(n))[0] * 0.0;"
                "N = bump * mat3(normalize(t), normalize(b), normalize(n));"}}},
    {"tangent-w-ignored", CUBE, BUMP_W, LACKS_MIRRORED_UVS, .edits = {{" * tangent.w;", ";"}}},
    {"bumps-missing", BOTH, ALL_BUMPS,
     .edits = {BEFORE(BASIS, "bump = vec3(0, 0, 1);"), BEFORE(SHIFT, "dudv = vec2(0);")}},
    {"cube-faces-upside-down", CUBE, .state = FLIP_FACE_ROWS},
    {"cube-faces-swapped", CUBE, .state = SWAP_X_FACES},
    {"cube-faces-swapped", CUBE, .state = SWAP_Y_FACES},
    {"cube-faces-swapped", CUBE, .state = SWAP_Z_FACES},
    {"cube-z-not-flipped", CUBE,
     .edits = {{"eyeToCube * R", "vec3(1, 1, -1) * (eyeToCube * R)"},
               {"environment, direction", "environment, vec3(1, 1, -1) * direction"}}},
    {"cube-z-not-flipped", CUBE, .edits = {{"eyeToCube * R", "vec3(1, 1, -1) * (eyeToCube * R)"}}},
    {"turn-order", BOTH, POSE, .state = REVERSE_TURNS},
    {"picture-upside-down", BOTH, .state = KEEP_BOTTOM_FIRST},
    {"light-directional", BOTH, 0, LACKS_LIGHT,
     .edits = {{"lightPosition - position", "lightPosition"}}},
    {"output-srgb", BOTH, GAMMA, .state = SRGB_FRAMEBUFFER},
    {"output-srgb", BOTH, GAMMA, .edits = {{"vec4(color, 1.0)", "vec4(pow(color, vec3(1.0 / 2.2)), 1.0)"}}},
    {"textures-srgb", BOTH, 0, LACKS_LIGHT, .state = SRGB_COLORS},
    {"tone-mapping", BOTH, .edits = {{TONE, ACES}}},
    {"tone-mapping", BOTH, .edits = {{TONE, "c / (1.0 + c)"}}},
    {"red-blue-swapped", BOTH, .state = READ_BGRA},
    {"red-blue-swapped", BOTH, .state = BGRA_COLORS},
    {"bump-matrix-transposed", DUDV, .edits = {{"bumpMatrix * dudv", "dudv * bumpMatrix"}}},
    {"dudv-unsigned", DUDV, BUMP_RANGE, .edits = {{"(texel.rg * 255.0 - 128.0) / 127.0", "texel.rg"}}},
    {"dudv-unsigned", DUDV, BUMP_RANGE, .state = SIGNED_BUMPS},
    {"dudv-half-range", DUDV, BUMP_RANGE | BUMP_STRENGTH,
     .edits = {{"(texel.rg * 255.0 - 128.0) / 127.0", "texel.rg - 0.5"}}},
    {"dudv-v-flipped", DUDV, BUMP_Y, .edits = {BEFORE(SHIFT, "dudv.y = -dudv.y;")}},
};
/* clang-format on */

const int fault_count = COUNT_OF(faults);

Trial trial_of(const Settings *settings)
{
    return (Trial){.port.settings = *settings, .bump_scale = 1, .supersample = 1};
}

static void edit_add(Trial *trial, const char *find, const char *replacement)
{
    trial->port.edits[trial->port.edit_count++] = (Edit){find, replacement};
}

/* From `least` to `most`, with either sign. */
static float random_amount(uint64_t *seed, double least, double most)
{
    const double amount = random_between(seed, least, most);
    return (float)(random_next(seed) % 2 ? amount : -amount);
}

/* Returns the amount. */
static float number_change(Trial *trial, Number number, uint64_t *seed)
{
    static const double ranges[][2] = {[FOV] = {1, 15},
                                       [DISTANCE] = {0.03, 0.3},
                                       [OFFSET] = {0.04, 0.3},
                                       [TURN] = {3, 20},
                                       [YAW] = {3, 180},
                                       [BACKGROUND_YAW] = {5, 180},
                                       [REFLECTION_YAW] = {5, 180},
                                       [EXPOSURE] = {0.25, 0.8},
                                       [POWER] = {0.25, 0.6},
                                       [BUMP] = {0.3, 0.8},
                                       [BLUR] = {4, 5},
                                       [LIGHT] = {0.3, 1.7},
                                       [SPECULAR] = {0.4, 1}};
    GlPort *port = &trial->port;
    Settings *settings = &port->settings;
    const float amount =
        number == HALF_TURN ? 180 : random_amount(seed, ranges[number][0], ranges[number][1]);
    const float factor = exp2f(amount);
    const float around = (float)random_between(seed, 0, 2 * GLM_PI);
    const float up = (float)random_between(seed, -1, 1), flat = sqrtf(1 - up * up);
    switch (number) {
    case FOV:
        return settings->fov += amount;
    case DISTANCE:
        return settings->distance *= factor;
    case OFFSET:
        settings->pan[0] += amount * cosf(around);
        settings->pan[1] += amount * sinf(around);
        return amount;
    case TURN:
        for (int i = 0; i < 3; i++)
            port->turn[i] =
                glm_rad(amount) * (float[]){flat * cosf(around), flat * sinf(around), up}[i];
        return amount;
    case BACKGROUND_YAW:
        return port->background_yaw = amount;
    case REFLECTION_YAW:
        port->background_yaw = -amount;
        /* fall through */
    case YAW:
    case HALF_TURN:
        settings->env_yaw += amount;
        return amount;
    case EXPOSURE:
        edit_add(trial, EXPOSED, format("c * %f", factor));
        return factor;
    case POWER:
        edit_add(trial, SCREEN, format("pow(c, vec3(%f))", 1 / factor));
        return factor;
    case BUMP:
        edit_add(trial, BASIS, format("bump.xy *= %f;\n" BASIS, factor));
        edit_add(trial, SHIFT, format("dudv *= %f;\n" SHIFT, factor));
        return trial->bump_scale = factor;
    case BLUR:
        return port->finest_level = fabsf(amount);
    case LIGHT:
        edit_add(trial, "diffuse * max", format("%f * diffuse * max", fminf(factor, 1.5f)));
        return fminf(factor, 1.5f);
    default:
        edit_add(trial, "e = specular *", format("e = %f * specular *", factor));
        return factor;
    }
}

bool trial_add_fault(Trial *trial, int index, unsigned lacks, uint64_t *seed)
{
    const Fault *fault = &faults[index];
    bool possible = (fault->techniques >> settings_technique(&trial->port.settings) & 1) &&
                    !(fault->needs & lacks) && !(fault->groups & trial->groups);
    for (int i = 0; i < trial->name_count; i++)
        possible = possible && strcmp(trial->names[i], fault->name) != 0;
    if (!possible)
        return false;

    trial->names[trial->name_count++] = fault->name;
    trial->groups |= fault->groups;
    trial->port.state |= fault->state;
    for (int i = 0; i < 2 && fault->edits[i].find; i++)
        edit_add(trial, fault->edits[i].find, fault->edits[i].replacement);
    if (fault->groups == ALL_BUMPS)
        trial->bump_scale = 0;
    else if (strcmp(fault->name, "dudv-half-range") == 0)
        trial->bump_scale = 0.5f;
    text_append(trial->story, sizeof trial->story, " %s #%d", fault->name, index);
    if (fault->number)
        text_append(trial->story, sizeof trial->story, " (%.2f)",
                    number_change(trial, fault->number, seed));
    return true;
}

/* Christian Schüler's cotangent frame, as in three.js. */
#define COTANGENTS                                                                                 \
    "vec2 st = onMap(uvToBumps, uv) * vec2(1, -1);"                                                \
    "vec3 dx = cross(dFdy(position), n), dy = cross(n, dFdx(position));"                           \
    "vec3 t = dx * dFdx(st.s) + dy * dFdy(st.s), b = dx * dFdx(st.t) + dy * dFdy(st.t);"           \
    "bump.xy *= vec2(length(t), length(b)) / max(length(t), length(b));\n"

static const struct {
    const char *name;
    unsigned state;
    Filter filter;
    int anisotropy, supersample;
    Edit edit;
} liberties[] = {
    {"nothing", .filter = FILTER_TRILINEAR},
    {"linear", .filter = FILTER_LINEAR},
    {"anisotropy", .filter = FILTER_TRILINEAR, .anisotropy = 16},
    {"multisampling and seams", MULTISAMPLE | CUBE_SEAMS, .filter = FILTER_TRILINEAR},
    {"8-bit normals and linear-mip-nearest", BYTE_BUMPS, .filter = FILTER_LINEAR_MIP_NEAREST},
    {"supersampling", .filter = FILTER_TRILINEAR, .supersample = 3},
    {"nearest", .filter = FILTER_NEAREST},
    {"tangents from derivatives", .filter = FILTER_TRILINEAR, .edit = {BASIS, COTANGENTS BASIS}},
};

const int liberty_count = COUNT_OF(liberties);

void trial_add_liberty(Trial *trial, int liberty)
{
    Sampler *sampler = &trial->port.settings.sampler;
    trial->port.state |= liberties[liberty].state;
    /* A blur needs mipmaps. */
    if (trial->port.finest_level == 0)
        sampler->filter = liberties[liberty].filter;
    sampler->anisotropy = liberties[liberty].anisotropy ? liberties[liberty].anisotropy : 1;
    trial->supersample = liberties[liberty].supersample ? liberties[liberty].supersample : 1;
    if (liberties[liberty].edit.find)
        edit_add(trial, liberties[liberty].edit.find, liberties[liberty].edit.replacement);
    text_append(trial->story, sizeof trial->story, ", with %s", liberties[liberty].name);
}
