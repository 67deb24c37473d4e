#include "check/catalogue.h"

enum {
    REFLECT = 1 << TECHNIQUE_REFLECT,
    PHONG = 1 << TECHNIQUE_PHONG,
    DUDV = 1 << TECHNIQUE_DUDV,
    EVERY = REFLECT | PHONG | DUDV,
};

#define MORE_REFLECTION "add --material mirror"
#define MORE_BUMPS "add --height hammered --tiles 2x1"
#define MORE_ROOM "add --background env --env-yaw 40 --env-pitch 30"
#define MORE_TONES "use a scene with middle tones"
#define MORE_DUDV "use a stronger du/dv map or a larger --bump-matrix"

/* clang-format off */
const Mistake catalogue[] = {
    {"reflect-arguments-swapped", REFLECT | DUDV, REACH_OBJECT,
     "The reflection looks plausible, but the middle of a ball shows the wall behind it.",
     "The incoming ray comes first: `R = reflect(normalize(position), N);`",
     MORE_REFLECTION,
     {{"`reflect(N, -normalize(position))`", FLAW(SWAP_REFLECT)}}},

    {"view-vector-negated", REFLECT | DUDV, REACH_OBJECT,
     "The ceiling is reflected at the bottom, and the middle of a ball shows the wall behind it.",
     "The ray runs from the eye to the surface: `R = reflect(normalize(position), N);`",
     MORE_REFLECTION,
     {{"`reflect(-normalize(position), N)`, or the result is negated", FLAW(NEGATE_VIEW)}}},

    {"normal-y-flipped", REFLECT | PHONG, REACH_OBJECT,
     "Bumps are lit from below, though from the correct side.",
     "Green points up, along `b = cross(n, t) * tangent.w;`. Only a Direct3D-style map needs "
     "`bump.y = -bump.y;`",
     MORE_BUMPS,
     {{"y is negated, or the bitangent is `cross(t, n)`", FLAW(NEGATE_Y)},
      {"the map's green is inverted", FLAW(INVERT_GREEN)}}},

    {"normal-x-flipped", REFLECT | PHONG, REACH_OBJECT,
     "Bumps are lit from the left when the light is on the right.",
     "Red points along +u, as the tangent does: `N = normalize(mat3(t, b, n) * bump);` with no "
     "minus sign.",
     MORE_BUMPS,
     {{"x is negated", FLAW(NEGATE_X)},
      {"the map's red is inverted", FLAW(INVERT_RED)}}},

    {"normal-not-expanded", REFLECT | PHONG, REACH_OBJECT,
     "Bumps are shallow, and the whole surface leans towards +u and +v.",
     "The map stores -1 to 1 as 0 to 1: `bump = texture(normalMap, uv).xyz * 2.0 - 1.0;`",
     MORE_REFLECTION,
     {{"`* 2.0 - 1.0` is missing", FLAW(SKIP_EXPANSION)}}},

    {"normal-map-srgb", REFLECT | PHONG, REACH_OBJECT,
     "The whole surface leans towards -u and -v, flat parts too.",
     "Normals are data. Upload the map as `GL_RGBA8`, not `GL_SRGB8_ALPHA8`.",
     MORE_REFLECTION,
     {{"the texture has an sRGB format", FLAW(DECODE_BUMP_MAP)}}},

    {"normal-map-upside-down", EVERY, REACH_OBJECT,
     "The pattern of bumps is mirrored from top to bottom, and lit from below.",
     "Turn the map over once only: upload the top row first, and read it at `vec2(u, 1.0 - v)`. "
     "The kit's glTF has that in its coordinates already; its OBJ does not.",
     MORE_BUMPS,
     {{"the bump map's rows are reversed", FLAW(FLIP_BUMP_MAP)},
      {"the colour map is turned over too", FLAW(FLIP_BUMP_MAP) | FLAW(FLIP_COLOR_MAP)}}},

    {"tangent-basis-transposed", REFLECT | PHONG, REACH_OBJECT,
     "Light and reflection swirl around the object, whatever its shape.",
     "t, b and n are columns, and the matrix comes first: `mat3(t, b, n) * bump`. HLSL's "
     "`float3x3(t, b, n)` has them as rows, and needs `mul(bump, tbn)`.",
     "add --rotate 20,30,10",
     {{"`bump * mat3(t, b, n)`", FLAW(TRANSPOSE_BASIS)}}},

    {"bumps-missing", EVERY, REACH_OBJECT,
     "The surface is smooth.",
     "Bind the bump map to its sampler's unit, and use it: `N = normalize(mat3(t, b, n) * bump);`, "
     "or for dudv `shifted = sphere + bumpMatrix * dudv;`",
     MORE_BUMPS,
     {{"the shader leaves the map out, or a flat map is bound", FLAW(IGNORE_BUMPS)}}},

    {"cube-faces-upside-down", EVERY, REACH_BOTH,
     "The walls stand on their heads, and do not meet the floor and the ceiling.",
     "A cube's faces go up top row first. Turn the loader's flip off for them: "
     "`stbi_set_flip_vertically_on_load(0);`",
     MORE_ROOM,
     {{"each face's rows are reversed", FLAW(FLIP_FACES)}}},

    {"cube-z-not-flipped", EVERY, REACH_EITHER,
     "The walls in front and behind have changed places, and lettering is mirrored.",
     "A cube map's space is left-handed: `texture(environment, vec3(R.x, R.y, -R.z))`, which "
     "`eyeToCube * R` does.",
     MORE_ROOM,
     {{"the room is mirrored", FLAW(UNFLIP_Z)}}},

    {"cube-faces-swapped", EVERY, REACH_BOTH,
     "Opposite faces have changed places, so the room breaks at their edges.",
     "Upload px, nx, py, ny, pz, nz in that order, to `GL_TEXTURE_CUBE_MAP_POSITIVE_X + i`.",
     MORE_ROOM,
     {{"px and nx", FLAW(SWAP_X_FACES)},
      {"py and ny", FLAW(SWAP_Y_FACES)},
      {"pz and nz", FLAW(SWAP_Z_FACES)},
      {"both pairs of walls", FLAW(SWAP_X_FACES) | FLAW(SWAP_Z_FACES)},
      {"all three pairs", FLAW(SWAP_X_FACES) | FLAW(SWAP_Y_FACES) | FLAW(SWAP_Z_FACES)}}},

    {"reflection-in-object-space", REFLECT | DUDV, REACH_OBJECT,
     "The reflection turns with the object, as if painted on.",
     "Reflect in eye space: `n = normalize(normalMatrix * normal);`, the same for t, and "
     "`position = (modelView * vertex).xyz;`",
     "add --rotate 20,30,10",
     {{"R is in the object's space", FLAW(REFLECT_IN_OBJECT)},
      {"t, b and n are never turned into eye space",
       FLAW(REFLECT_OBJECT_NORMAL) | FLAW(LIGHT_OBJECT_NORMAL)},
      {"N is turned for the lighting, but not for `reflect`", FLAW(REFLECT_OBJECT_NORMAL)}}},

    {"output-srgb", EVERY, REACH_EITHER,
     "The picture is pale, and its shadows are washed out.",
     "The colours are ready for the screen: `glDisable(GL_FRAMEBUFFER_SRGB);`, and no "
     "`pow(color, 1.0 / 2.2)`.",
     MORE_TONES,
     {{"the colours are encoded as sRGB", FLAW(ENCODE_SRGB)},
      {"the colours are raised to the power 1 / 2.2", FLAW(ENCODE_GAMMA)},
      {"that power comes before the tone mapping", FLAW(ENCODE_EARLY)}}},

    {"picture-upside-down", EVERY, REACH_BOTH,
     "Everything is upside down.",
     "`glReadPixels` gives the bottom row first: save row `height - 1 - y` as row `y`.",
     MORE_ROOM,
     {{"the picture's rows are reversed", FLAW(FLIP_PICTURE)}}},

    {"red-blue-swapped", EVERY, REACH_EITHER,
     "What should be red is blue.",
     "Name the order that the bytes really have, `GL_RGBA` or `GL_BGRA`, in `glReadPixels` and "
     "`glTexImage2D`. The kit's DDS files are BGRA.",
     "add --material classic",
     {{"in the finished colours", FLAW(SWAP_RED_BLUE)},
      {"in the room and the colour map", FLAW(SWAP_TEXTURE_RED_BLUE)},
      {"in every texture", FLAW(SWAP_TEXTURE_RED_BLUE) | FLAW(SWAP_BUMP_RED_BLUE)}}},

    {"bump-matrix-transposed", DUDV, REACH_OBJECT,
     "Bumps push the reflection in the wrong direction.",
     "`u += M00 * du + M10 * dv;` and `v += M01 * du + M11 * dv;`. GL_ATI_envmap_bumpmap names the "
     "elements the other way round.",
     "add --bump-matrix 0.4,0.3,-0.2,0.5",
     {{"M01 and M10 have changed places", FLAW(TRANSPOSE_MATRIX)}}},

    {"dudv-unsigned", DUDV, REACH_OBJECT,
     "The reflection is pushed far to one side, even where the surface is flat.",
     "du and dv are signed. Upload V8U8 as `GL_RG8_SNORM` and use it as it is; or store 128 + d, "
     "and read `dudv = (texel.rg * 255.0 - 128.0) / 127.0;`",
     MORE_DUDV,
     {{"values from 0 to 1 are used as they are", FLAW(SKIP_EXPANSION)},
      {"signed bytes are read as unsigned, then expanded", FLAW(READ_SIGNED_BYTES)},
      {"signed bytes are read as 0 to 1", FLAW(READ_SIGNED_BYTES) | FLAW(SKIP_EXPANSION)}}},

    {"dudv-half-range", DUDV, REACH_OBJECT,
     "Bumps are half as strong as they should be.",
     "du and dv run from -1 to 1: `dudv = (texel.rg * 255.0 - 128.0) / 127.0;`",
     MORE_DUDV,
     {{"`texel.rg - 0.5`", FLAW(HALVE_DUDV)}}},

    {"dudv-v-flipped", DUDV, REACH_OBJECT,
     "Bumps push the reflection up where they should push it down.",
     "Direct3D's v runs down. Where yours runs up, subtract: `v -= M01 * du + M11 * dv;`, and "
     "leave dv as it is stored.",
     MORE_DUDV,
     {{"dv is negated", FLAW(NEGATE_Y)}}},

    {"turn-order", EVERY, REACH_OBJECT,
     "The object is turned otherwise than it should be, though each angle alone works.",
     "Turn about the eye's x, then y, then z: `Rz * Ry * Rx`, which is the order 'ZYX' in three.js. "
     "Or use the kit's `model_view` as it is.",
     "add --rotate 20,30,10",
     {{"z, then y, then x, as in three.js", FLAW(ORDER_ZYX)},
      {"z, then x, then y", FLAW(ORDER_ZXY)},
      {"y, then x, then z", FLAW(ORDER_YXZ)},
      {"y, then z, then x", FLAW(ORDER_YZX)},
      {"x, then z, then y", FLAW(ORDER_XZY)}}},

    {"textures-srgb", EVERY, REACH_EITHER,
     "The room and the colour map are too dark. With output-srgb only the object looks wrong.",
     "Lighting works on the stored values. Upload colours as `GL_RGBA8`, not `GL_SRGB8_ALPHA8`; in "
     "three.js, set `texture.colorSpace = THREE.NoColorSpace`.",
     MORE_TONES,
     {{"the room and the colour map are decoded as sRGB", FLAW(DECODE_TEXTURES)}}},

    {"tone-mapping", EVERY, REACH_EITHER,
     "Highlights are dull, and the middle tones have shifted.",
     "The colours are ready for the screen. Turn the engine's tone mapping off: "
     "`renderer.toneMapping = THREE.NoToneMapping`.",
     MORE_TONES,
     {{"ACES, as in three.js", FLAW(TONE_ACES)},
      {"ACES, in Narkowicz's short form", FLAW(TONE_ACES_SHORT)},
      {"Reinhard's `c / (1 + c)`", FLAW(TONE_REINHARD)},
      {"AgX", FLAW(TONE_AGX)},
      {"Khronos PBR Neutral", FLAW(TONE_NEUTRAL)}}},

    {"map-clamped", EVERY, REACH_OBJECT,
     "One tile has its bumps. The rest of the surface is smooth or streaked.",
     "The coordinates run past 1. Set `GL_TEXTURE_WRAP_S` and `GL_TEXTURE_WRAP_T` to `GL_REPEAT`; in "
     "three.js, `wrapS = wrapT = THREE.RepeatWrapping`.",
     "add --tiles 2x2",
     {{"the bump map is clamped to its edge", FLAW(CLAMP_BUMP_MAP)},
      {"the bump map is clamped, and its tiles start at the top",
       FLAW(CLAMP_BUMP_MAP) | FLAW(TILE_FROM_TOP)},
      {"the colour map is clamped too", FLAW(CLAMP_BUMP_MAP) | FLAW(CLAMP_COLOR_MAP)},
      {"both maps are clamped, and their tiles start at the top",
       FLAW(CLAMP_BUMP_MAP) | FLAW(CLAMP_COLOR_MAP) | FLAW(TILE_FROM_TOP)}}},

    {"light-directional", EVERY, REACH_OBJECT,
     "The shading is nearly right, but the light seems to come from a little to one side.",
     "The light is a point in eye space: `L = normalize(light - position);`. In `glLightfv` its w is "
     "1.",
     "add --material classic",
     {{"`L = normalize(light)`", FLAW(LIGHT_FROM_EYE)},
      {"L points from the object's centre to the light", FLAW(LIGHT_FROM_CENTRE)}}},

    {"view-vector-constant", EVERY, REACH_OBJECT,
     "The reflection is magnified, and a flat face shows a single colour.",
     "Each pixel has its own ray: `R = reflect(normalize(position), N);`",
     MORE_REFLECTION,
     {{"`reflect(vec3(0, 0, -1), N)`", FLAW(CONSTANT_VIEW)}}},

    {"tangent-w-ignored", REFLECT | PHONG, REACH_OBJECT,
     "Where the uvs are mirrored, bumps are lit from below.",
     "The tangent has four components: `b = cross(n, t) * tangent.w;`",
     "add --shape egg",
     {{"`b = cross(n, t)`", FLAW(IGNORE_HANDEDNESS)}}},

    {0},
};
/* clang-format on */

bool catalogue_accept(uint64_t mistakes, Settings *settings, Error *error)
{
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if ((mistakes >> row & 1) && settings->technique < 0 && catalogue[row].techniques == DUDV)
            settings->technique = TECHNIQUE_DUDV;
    const Technique technique = settings_technique(settings);
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if ((mistakes >> row & 1) && !mistake_applies(&catalogue[row], technique))
            return FAIL(error, "--mistake %s: does not apply to technique %s", catalogue[row].name,
                        technique_names[technique]);
    return true;
}
