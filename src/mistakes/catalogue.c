#include "mistakes/catalogue.h"

enum {
    REFLECT = 1 << TECHNIQUE_REFLECT,
    PHONG = 1 << TECHNIQUE_PHONG,
    DUDV = 1 << TECHNIQUE_DUDV,
    EVERY = REFLECT | PHONG | DUDV,
};

const char *const stage_names[] = {"draw",       "camera", "uv",      "map", "basis",
                                   "reflection", "room",   "shading", NULL};

#define MORE_REFLECTION "add --material mirror"
#define MORE_BUMPS "add --height hammered --tiles 2x1"
#define MORE_ROOM "add --background env --env-yaw 40 --env-pitch 30"
#define MORE_TONES "use a scene with middle tones"
#define MORE_DUDV "use a stronger du/dv map or a larger --bump-matrix"

/* clang-format off */
const Mistake catalogue[] = {
    {{"reflect-arguments-swapped", IN_REFLECTION, 0,
      "The reflection looks plausible, but the middle of a ball shows the wall behind it.",
      "The incoming ray comes first: `R = reflect(normalize(position), N);`"},
     REFLECT | DUDV, REACH_OBJECT, MORE_REFLECTION,
     {{"`reflect(N, -normalize(position))`", FLAW(SWAP_REFLECT)}}},

    {{"view-vector-negated", IN_REFLECTION, IN_ROOM,
      "The ceiling is reflected at the bottom, and the middle of a ball shows the wall behind it.",
      "The ray runs from the eye to the surface: `R = reflect(normalize(position), N);`"},
     REFLECT | DUDV, REACH_OBJECT, MORE_REFLECTION,
     {{"`reflect(-normalize(position), N)`, or the result is negated", FLAW(NEGATE_VIEW)}}},

    {{"normal-y-flipped", IN_MAP, IN_BASIS,
      "Bumps are lit from below, though from the correct side.",
      "Green points up, along `b = cross(n, t) * tangent.w;`. Only a Direct3D-style map needs "
      "`bump.y = -bump.y;`"},
     REFLECT | PHONG, REACH_OBJECT, MORE_BUMPS,
     {{"y is negated, green is inverted, or the bitangent is `cross(t, n)`", FLAW(NEGATE_Y)}}},

    {{"normal-x-flipped", IN_MAP, IN_BASIS,
      "Bumps are lit from the left when the light is on the right.",
      "Red points along +u, as the tangent does: `N = normalize(mat3(t, b, n) * bump);` with no "
      "minus sign."},
     REFLECT | PHONG, REACH_OBJECT, MORE_BUMPS,
     {{"x is negated, or red is inverted", FLAW(NEGATE_X)}}},

    {{"normal-not-expanded", IN_MAP, 0,
      "Bumps are shallow, and the whole surface leans towards +u and +v.",
      "The map stores -1 to 1 as 0 to 1: `bump = texture(normalMap, uv).xyz * 2.0 - 1.0;`"},
     REFLECT | PHONG, REACH_OBJECT, MORE_REFLECTION,
     {{"`* 2.0 - 1.0` is missing", FLAW(SKIP_EXPANSION)}}},

    {{"normal-map-srgb", IN_MAP, 0,
      "The whole surface leans towards -u and -v, flat parts too.",
      "Normals are data. Upload the map as `GL_RGBA8`, not `GL_SRGB8_ALPHA8`."},
     REFLECT | PHONG, REACH_OBJECT, MORE_REFLECTION,
     {{"the texture has an sRGB format", FLAW(DECODE_BUMP_MAP)}}},

    {{"normal-map-upside-down", IN_UV, IN_MAP,
      "The pattern of bumps is mirrored from top to bottom, and lit from below.",
      "Turn the map over once only: upload the top row first, and read it at `vec2(u, 1.0 - v)`. "
      "The kit's glTF has that in its coordinates already; its OBJ does not."},
     EVERY, REACH_OBJECT, MORE_BUMPS,
     {{"the bump map's rows are reversed", FLAW(FLIP_BUMP_MAP)},
      {"the colour map is turned over too", FLAW(FLIP_BUMP_MAP) | FLAW(FLIP_COLOR_MAP)}}},

    {{"tangent-basis-transposed", IN_BASIS, 0,
      "Light and reflection swirl around the object, whatever its shape.",
      "t, b and n are columns, and the matrix comes first: `mat3(t, b, n) * bump`. HLSL's "
      "`float3x3(t, b, n)` has them as rows, and needs `mul(bump, tbn)`."},
     REFLECT | PHONG, REACH_OBJECT, "add --rotate 20,30,10",
     {{"`bump * mat3(t, b, n)`", FLAW(TRANSPOSE_BASIS)}}},

    {{"bumps-missing", IN_MAP, IN_UV | IN_BASIS,
      "The surface is smooth.",
      "Bind the bump map to its sampler's unit, and use it: `N = normalize(mat3(t, b, n) * bump);`, "
      "or for dudv `shifted = sphere + bumpMatrix * dudv;`"},
     EVERY, REACH_OBJECT, MORE_BUMPS,
     {{"the shader leaves the map out, or a flat map is bound", FLAW(IGNORE_BUMPS)}}},

    {{"cube-faces-upside-down", IN_ROOM, 0,
      "The walls stand on their heads, and do not meet the floor and the ceiling.",
      "A cube's faces go up top row first. Turn the loader's flip off for them: "
      "`stbi_set_flip_vertically_on_load(0);`"},
     EVERY, REACH_BOTH, MORE_ROOM,
     {{"each face's rows are reversed", FLAW(FLIP_FACES)}}},

    {{"cube-z-not-flipped", IN_ROOM, 0,
      "The walls in front and behind have changed places, and lettering is mirrored.",
      "A cube map's space is left-handed: `texture(environment, vec3(R.x, R.y, -R.z))`, which "
      "`eyeToCube * R` does."},
     EVERY, REACH_BOTH, MORE_ROOM,
     {{"the room is mirrored", FLAW(UNFLIP_Z)}}},

    {{"cube-faces-swapped", IN_ROOM, 0,
      "Opposite faces have changed places, so the room breaks at their edges.",
      "Upload px, nx, py, ny, pz, nz in that order, to `GL_TEXTURE_CUBE_MAP_POSITIVE_X + i`."},
     EVERY, REACH_BOTH, MORE_ROOM,
     {{"px and nx", FLAW(SWAP_X_FACES)},
      {"py and ny", FLAW(SWAP_Y_FACES)},
      {"pz and nz", FLAW(SWAP_Z_FACES)},
      {"both pairs of walls", FLAW(SWAP_X_FACES) | FLAW(SWAP_Z_FACES)},
      {"all three pairs", FLAW(SWAP_X_FACES) | FLAW(SWAP_Y_FACES) | FLAW(SWAP_Z_FACES)}}},

    {{"reflection-in-object-space", IN_REFLECTION, IN_BASIS,
      "The reflection turns with the object, as if painted on.",
      "Reflect in eye space: `n = normalize(normalMatrix * normal);`, the same for t, and "
      "`position = (modelView * vertex).xyz;`"},
     REFLECT | DUDV, REACH_OBJECT, "add --rotate 20,30,10",
     {{"R is in the object's space", FLAW(REFLECT_IN_OBJECT)},
      {"t, b and n are never turned into eye space",
       FLAW(REFLECT_OBJECT_NORMAL) | FLAW(LIGHT_OBJECT_NORMAL)},
      {"N is turned for the lighting, but not for `reflect`", FLAW(REFLECT_OBJECT_NORMAL)}}},

    {{"output-srgb", IN_SHADING, 0,
      "The picture is pale, and its shadows are washed out.",
      "The colours are ready for the screen: `glDisable(GL_FRAMEBUFFER_SRGB);`, and no "
      "`pow(color, 1.0 / 2.2)`."},
     EVERY, REACH_BOTH, MORE_TONES,
     {{"the colours are encoded as sRGB", FLAW(ENCODE_SRGB)},
      {"the colours are raised to the power 1 / 2.2", FLAW(ENCODE_GAMMA)}}},

    {{"picture-upside-down", IN_CAMERA, 0,
      "Everything is upside down.",
      "`glReadPixels` gives the bottom row first: save row `height - 1 - y` as row `y`."},
     EVERY, REACH_BOTH, MORE_ROOM,
     {{"the picture's rows are reversed", FLAW(FLIP_PICTURE)}}},

    {{"red-blue-swapped", IN_SHADING, IN_ROOM,
      "What should be red is blue.",
      "Name the order that the bytes really have, `GL_RGBA` or `GL_BGRA`, in `glReadPixels` and "
      "`glTexImage2D`. The kit's DDS files are BGRA."},
     EVERY, REACH_BOTH, "add --material classic",
     {{"in the finished colours", FLAW(SWAP_RED_BLUE)},
      {"in the room and the colour map", FLAW(SWAP_TEXTURE_RED_BLUE)},
      {"in every texture", FLAW(SWAP_TEXTURE_RED_BLUE) | FLAW(SWAP_BUMP_RED_BLUE)}}},

    {{"bump-matrix-transposed", IN_MAP, 0,
      "Bumps push the reflection in the wrong direction.",
      "`u += M00 * du + M10 * dv;` and `v += M01 * du + M11 * dv;`. GL_ATI_envmap_bumpmap names the "
      "elements the other way round."},
     DUDV, REACH_OBJECT, "add --bump-matrix 0.4,0.3,-0.2,0.5",
     {{"M01 and M10 have changed places", FLAW(TRANSPOSE_MATRIX)}}},

    {{"dudv-unsigned", IN_MAP, 0,
      "The reflection is pushed far to one side, even where the surface is flat.",
      "du and dv are signed. Upload V8U8 as `GL_RG8_SNORM` and use it as it is; or store 128 + d, "
      "and read `dudv = (texel.rg * 255.0 - 128.0) / 127.0;`"},
     DUDV, REACH_OBJECT, MORE_DUDV,
     {{"values from 0 to 1 are used as they are", FLAW(SKIP_EXPANSION)},
      {"signed bytes are read as unsigned, then expanded", FLAW(READ_SIGNED_BYTES)},
      {"signed bytes are read as 0 to 1", FLAW(READ_SIGNED_BYTES) | FLAW(SKIP_EXPANSION)}}},

    {{"dudv-half-range", IN_MAP, 0,
      "Bumps are half as strong as they should be.",
      "du and dv run from -1 to 1: `dudv = (texel.rg * 255.0 - 128.0) / 127.0;`"},
     DUDV, REACH_OBJECT, MORE_DUDV,
     {{"`texel.rg - 0.5`", FLAW(HALVE_DUDV)}}},

    {{"dudv-v-flipped", IN_MAP, 0,
      "Bumps push the reflection up where they should push it down.",
      "Direct3D's v runs down. Where yours runs up, subtract: `v -= M01 * du + M11 * dv;`, and "
      "leave dv as it is stored."},
     DUDV, REACH_OBJECT, MORE_DUDV,
     {{"dv is negated", FLAW(NEGATE_Y)}}},

    {{"turn-order", IN_CAMERA, 0,
      "The object is turned otherwise than it should be, though each angle alone works.",
      "Turn about the eye's x, then y, then z: `Rz * Ry * Rx`. Or use the kit's `model_view` as it "
      "is."},
     EVERY, REACH_OBJECT, "add --rotate 20,30,10",
     {{"z, then y, then x", FLAW(ORDER_ZYX)},
      {"z, then x, then y", FLAW(ORDER_ZXY)},
      {"y, then x, then z", FLAW(ORDER_YXZ)},
      {"y, then z, then x", FLAW(ORDER_YZX)},
      {"x, then z, then y", FLAW(ORDER_XZY)}}},

    {{"textures-srgb", IN_SHADING, IN_ROOM,
      "The room and the colour map are too dark. With output-srgb only the object looks wrong.",
      "Lighting works on the stored values. Upload colours as `GL_RGBA8`, not `GL_SRGB8_ALPHA8`."},
     EVERY, REACH_BOTH, MORE_TONES,
     {{"the room and the colour map are decoded as sRGB", FLAW(DECODE_TEXTURES)}}},

    {{"tone-mapping", IN_SHADING, 0,
      "Highlights are dull, and the middle tones have shifted.",
      "The colours are ready for the screen. Turn tone mapping and colour management off."},
     EVERY, REACH_BOTH, MORE_TONES,
     {{"the colours pass through a curve", FLAW(TONE_CURVE)}}},

    {{"map-clamped", IN_UV, 0,
      "One tile has its bumps. The rest of the surface is smooth or streaked.",
      "The coordinates run past 1. Set `GL_TEXTURE_WRAP_S` and `GL_TEXTURE_WRAP_T` to `GL_REPEAT`."},
     EVERY, REACH_OBJECT, "add --tiles 2x2",
     {{"the bump map is clamped to its edge", FLAW(CLAMP_BUMP_MAP)},
      {"the bump map is clamped, and its tiles start at the top",
       FLAW(CLAMP_BUMP_MAP) | FLAW(TILE_FROM_TOP)},
      {"the colour map is clamped too", FLAW(CLAMP_BUMP_MAP) | FLAW(CLAMP_COLOR_MAP)},
      {"both maps are clamped, and their tiles start at the top",
       FLAW(CLAMP_BUMP_MAP) | FLAW(CLAMP_COLOR_MAP) | FLAW(TILE_FROM_TOP)}}},

    {{"light-directional", IN_SHADING, 0,
      "The shading is nearly right, but the light seems to come from a little to one side.",
      "The light is a point in eye space: `L = normalize(light - position);`. In `glLightfv` its w is "
      "1."},
     EVERY, REACH_OBJECT, "add --material classic",
     {{"`L = normalize(light)`", FLAW(LIGHT_FROM_EYE)},
      {"L points from the object's centre to the light", FLAW(LIGHT_FROM_CENTRE)}}},

    {{"view-vector-constant", IN_REFLECTION, 0,
      "The reflection is magnified, and a flat face shows a single colour.",
      "Each pixel has its own ray: `R = reflect(normalize(position), N);`"},
     EVERY, REACH_OBJECT, MORE_REFLECTION,
     {{"`reflect(vec3(0, 0, -1), N)`", FLAW(CONSTANT_VIEW)}}},

    {{"tangent-w-ignored", IN_BASIS, 0,
      "Where the uvs are mirrored, bumps are lit from below.",
      "The tangent has four components: `b = cross(n, t) * tangent.w;`"},
     REFLECT | PHONG, REACH_OBJECT, "add --shape egg",
     {{"`b = cross(n, t)`", FLAW(IGNORE_HANDEDNESS)}}},

    {{"room-in-eye-space", IN_REFLECTION, IN_ROOM,
      "The room turns with the camera, so the reflection and the background disagree.",
      "The cube stands in the world, and R is in eye space: `texture(environment, eyeToCube * R)`. "
      "The kit's `eye_to_cube` undoes `view` and negates z."},
     EVERY, REACH_BOTH, MORE_ROOM,
     {{"the camera's turn is not undone", FLAW(IGNORE_VIEW)}}},

    {{"picture-mirrored", IN_CAMERA, 0,
      "Left and right have changed places, and the light comes from the wrong side.",
      "The kit is right-handed. Switch a left-handed engine to right-handed coordinates, or negate z "
      "in the mesh, the camera and the light alike."},
     EVERY, REACH_BOTH, MORE_ROOM,
     {{"the picture's columns are reversed", FLAW(MIRROR_PICTURE)}}},

    {{"object-z-up", IN_CAMERA, 0,
      "The object lies on its side.",
      "The mesh has y up. An importer for a world with z up has turned it by 90° about its own x "
      "axis: switch that off, or turn it back before the kit's `model`."},
     EVERY, REACH_OBJECT, "add --shape egg",
     {{"the object is turned by 90° about its own x axis", FLAW(Y_TO_Z)},
      {"the object is turned by -90° about its own x axis", FLAW(Z_TO_Y)}}},

    {{"winding-reversed", IN_DRAW, 0,
      "The outline is right, but the object shows the inside of its far half.",
      "Front faces are anticlockwise: `glFrontFace(GL_CCW); glCullFace(GL_BACK);`. Reversed indices, "
      "a mirroring matrix and a reversed depth test have the same effect."},
     EVERY, REACH_OBJECT, "add --shape egg",
     {{"the back faces are drawn in place of the front faces", FLAW(CULL_FRONT)}}},

    {{"normal-map-black", IN_MAP, 0,
      "The object is smooth and dark, with light only along one edge.",
      "An incomplete texture reads as black. The default filter needs mipmaps: call "
      "`glGenerateMipmap(GL_TEXTURE_2D)` after the upload. Bind the map to the unit that `normalMap` "
      "names, and set that uniform while the program is in use."},
     REFLECT | PHONG, REACH_OBJECT, MORE_REFLECTION,
     {{"every texel reads as (0, 0, 0)", FLAW(BLACK_BUMP_MAP)}}},

    {{"cube-black", IN_ROOM, IN_SHADING,
      "The object reflects nothing, and a background from the same cube is black.",
      "An incomplete cube reads as black. Upload six square faces of one size and format, then call "
      "`glGenerateMipmap(GL_TEXTURE_CUBE_MAP)`. Bind the cube to the unit that `environment` names."},
     REFLECT, REACH_BOTH, MORE_REFLECTION,
     {{"every texel reads as (0, 0, 0)", FLAW(BLACK_CUBE)}}},

    {.techniques = 0},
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
            return FAIL(error, "--mistake %s: does not apply to technique %s",
                        catalogue[row].fault.name, technique_names[technique]);
    return true;
}
