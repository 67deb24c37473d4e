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
#define MORE_DUDV "use a stronger du/dv map or a larger --bump-matrix"

/* clang-format off */
const Mistake catalogue[] = {
    {"reflect-arguments-swapped", REFLECT | DUDV,
     "The reflection looks plausible, but the middle of a ball shows the wall behind it.",
     "The incoming ray comes first: `R = reflect(normalize(position), N);`",
     MORE_REFLECTION,
     {{"`reflect(N, -normalize(position))`", {.frame = FRAME_SWAP_REFLECT}}}},

    {"view-vector-negated", REFLECT | DUDV,
     "The ceiling is reflected at the bottom, and the middle of a ball shows the wall behind it.",
     "The ray runs from the eye to the surface: `R = reflect(normalize(position), N);`",
     MORE_REFLECTION,
     {{"`reflect(-normalize(position), N)`", {.frame = FRAME_NEGATE_VIEW}},
      {"the result of `reflect` is negated", {.frame = FRAME_NEGATE_REFLECTION}}}},

    {"normal-y-flipped", REFLECT | PHONG,
     "Bumps are lit from below, though from the correct side.",
     "Green points up, along `b = cross(n, t) * tangent.w;`. Only a Direct3D-style map needs "
     "`bump.y = -bump.y;`",
     MORE_BUMPS,
     {{"the shader negates y", {.normals = EDIT_NEGATE_Y}},
      {"the map's green is inverted", {.normals = EDIT_INVERT_GREEN}},
      {"the bitangent is `cross(t, n)`", {.mesh = MESH_NEGATE_BITANGENTS}}}},

    {"normal-x-flipped", REFLECT | PHONG,
     "Bumps are lit from the left when the light is on the right.",
     "Red points along +u, as the tangent does: `N = normalize(mat3(t, b, n) * bump);` with no "
     "minus sign.",
     MORE_BUMPS,
     {{"the shader negates x", {.normals = EDIT_NEGATE_X}},
      {"the map's red is inverted", {.normals = EDIT_INVERT_RED}}}},

    {"normal-not-expanded", REFLECT | PHONG,
     "Bumps are shallow, and the whole surface leans towards +u and +v.",
     "The map stores -1 to 1 as 0 to 1: `bump = texture(normalMap, uv).xyz * 2.0 - 1.0;`",
     MORE_REFLECTION,
     {{"`* 2.0 - 1.0` is missing", {.normals = EDIT_SKIP_EXPANSION}}}},

    {"normal-map-srgb", REFLECT | PHONG,
     "The whole surface leans towards -u and -v, flat parts too.",
     "Normals are data. Upload the map as `GL_RGBA8`, not `GL_SRGB8_ALPHA8`.",
     MORE_REFLECTION,
     {{"the texture has an sRGB format", {.normals = EDIT_DECODE_SRGB}},
      {"the texels are raised to the power 2.2", {.normals = EDIT_DECODE_GAMMA}}}},

    {"normal-map-upside-down", EVERY,
     "The pattern of bumps is mirrored from top to bottom, and lit from below.",
     "Turn the map over once only: upload the top row first, and read it at `vec2(u, 1.0 - v)`. "
     "The kit's glTF has that in its coordinates already; its OBJ does not.",
     MORE_BUMPS,
     {{"the bump map's rows are reversed",
       {.normals = EDIT_REVERSE_ROWS, .dudv = EDIT_REVERSE_ROWS}},
      {"the colour map is turned over too",
       {.normals = EDIT_REVERSE_ROWS, .dudv = EDIT_REVERSE_ROWS, .colors = EDIT_REVERSE_ROWS}}}},

    {"tangent-basis-transposed", REFLECT | PHONG,
     "Light and reflection swirl around the object, whatever its shape.",
     "t, b and n are columns, and the matrix comes first: `mat3(t, b, n) * bump`. HLSL's "
     "`float3x3(t, b, n)` has them as rows, and needs `mul(bump, tbn)`.",
     "add --rotate 20,30,10",
     {{"`bump * mat3(t, b, n)`", {.frame = FRAME_TRANSPOSE_BASIS}}}},

    {"bumps-missing", EVERY,
     "The surface is smooth.",
     "Bind the bump map to its sampler's unit, and use it: `N = normalize(mat3(t, b, n) * bump);`, "
     "or for dudv `shifted = sphere + bumpMatrix * dudv;`",
     MORE_BUMPS,
     {{"the shader leaves the map out",
       {.frame = FRAME_IGNORE_BUMPS, .mesh = MESH_UNDO_FLAT_LEAN, .normals = EDIT_IGNORE}},
      {"a flat map is bound in its place", {.normals = EDIT_STORE_FLAT}}}},

    {"cube-faces-upside-down", EVERY,
     "The walls stand on their heads, and do not meet the floor and the ceiling.",
     "A cube's faces go up top row first. Turn the loader's flip off for them: "
     "`stbi_set_flip_vertically_on_load(0);`",
     MORE_ROOM,
     {{"each face's rows are reversed", {.cube = EDIT_REVERSE_ROWS}}}},

    {"cube-z-not-flipped", EVERY,
     "The walls in front and behind have changed places, and lettering is mirrored.",
     "A cube map's space is left-handed: `texture(environment, vec3(R.x, R.y, -R.z))`, which "
     "`eyeToCube * R` does.",
     MORE_ROOM,
     {{"in the reflection and the background",
       {.frame = FRAME_UNFLIP_REFLECTION | FRAME_UNFLIP_BACKGROUND}},
      {"in the reflection only", {.frame = FRAME_UNFLIP_REFLECTION}},
      {"in the background only", {.frame = FRAME_UNFLIP_BACKGROUND}}}},

    {"cube-faces-swapped", EVERY,
     "Opposite faces have changed places, so the room breaks at their edges.",
     "Upload px, nx, py, ny, pz, nz in that order, to `GL_TEXTURE_CUBE_MAP_POSITIVE_X + i`.",
     MORE_ROOM,
     {{"px and nx", {.cube = EDIT_SWAP_X_FACES}},
      {"py and ny", {.cube = EDIT_SWAP_Y_FACES}},
      {"pz and nz", {.cube = EDIT_SWAP_Z_FACES}},
      {"both pairs of walls", {.cube = EDIT_SWAP_X_FACES | EDIT_SWAP_Z_FACES}},
      {"all three pairs", {.cube = EDIT_SWAP_X_FACES | EDIT_SWAP_Y_FACES | EDIT_SWAP_Z_FACES}}}},

    {"reflection-in-object-space", REFLECT | DUDV,
     "The reflection turns with the object, as if painted on.",
     "Reflect in eye space: `n = normalize(normalMatrix * normal);`, the same for t, and "
     "`position = (modelView * vertex).xyz;`",
     "add --rotate 20,30,10",
     {{"R is in the object's space", {.frame = FRAME_REFLECT_IN_OBJECT}},
      {"t, b and n are never turned into eye space", {.mesh = MESH_UNDO_ROTATION}},
      {"N is turned for the lighting, but not for `reflect`",
       {.frame = FRAME_LIGHT_IN_OBJECT, .mesh = MESH_UNDO_ROTATION}}}},

    {"output-srgb", EVERY,
     "The picture is pale, and its shadows are washed out.",
     "The colours are ready for the screen: `glDisable(GL_FRAMEBUFFER_SRGB);`, and no "
     "`pow(color, 1.0 / 2.2)`.",
     "use a scene with middle tones",
     {{"the framebuffer encodes sRGB", {.picture = EDIT_ENCODE_SRGB}},
      {"the object alone is encoded as sRGB", {.object = EDIT_ENCODE_SRGB}},
      {"the picture is raised to the power 1 / 2.2", {.picture = EDIT_ENCODE_GAMMA}},
      {"the object alone is raised to the power 1 / 2.2", {.object = EDIT_ENCODE_GAMMA}}}},

    {"picture-upside-down", EVERY,
     "Everything is upside down.",
     "`glReadPixels` gives the bottom row first: save row `height - 1 - y` as row `y`.",
     MORE_ROOM,
     {{"the picture's rows are reversed", {.picture = EDIT_REVERSE_ROWS}}}},

    {"red-blue-swapped", EVERY,
     "What should be red is blue.",
     "Name the order that the bytes really have, `GL_RGBA` or `GL_BGRA`, in `glReadPixels` and "
     "`glTexImage2D`. The kit's DDS files are BGRA.",
     "add --material classic",
     {{"in the whole picture", {.picture = EDIT_SWAP_RED_BLUE}},
      {"in the object's shader", {.object = EDIT_SWAP_RED_BLUE}},
      {"in the room and the colour map",
       {.cube = EDIT_SWAP_RED_BLUE, .env2d = EDIT_SWAP_RED_BLUE, .colors = EDIT_SWAP_RED_BLUE}},
      {"in every texture",
       {.cube = EDIT_SWAP_RED_BLUE, .env2d = EDIT_SWAP_RED_BLUE, .colors = EDIT_SWAP_RED_BLUE,
        .normals = EDIT_SWAP_RED_BLUE, .dudv = EDIT_SWAP_RED_BLUE}}}},

    {"bump-matrix-transposed", DUDV,
     "Bumps push the reflection in the wrong direction.",
     "`u += M00 * du + M10 * dv;` and `v += M01 * du + M11 * dv;`. GL_ATI_envmap_bumpmap names the "
     "elements the other way round.",
     "add --bump-matrix 0.4,0.3,-0.2,0.5",
     {{"M01 and M10 have changed places", {.frame = FRAME_TRANSPOSE_MATRIX}}}},

    {"dudv-unsigned", DUDV,
     "The reflection is pushed far to one side, even where the surface is flat.",
     "du and dv are signed. Upload V8U8 as `GL_RG8_SNORM` and use it as it is; or store 128 + d, "
     "and read `dudv = (texel.rg * 255.0 - 128.0) / 127.0;`",
     MORE_DUDV,
     {{"values from 0 to 1 are used as they are", {.dudv = EDIT_SKIP_DUDV_EXPANSION}},
      {"signed bytes are read as unsigned, then expanded", {.dudv = EDIT_STORE_SIGNED}},
      {"signed bytes are read as unsigned, then mipmapped and expanded",
       {.dudv = EDIT_STORE_SIGNED | EDIT_REMAKE_MIPMAPS}},
      {"signed bytes are read as 0 to 1", {.dudv = EDIT_STORE_SIGNED | EDIT_SKIP_DUDV_EXPANSION}},
      {"signed bytes are read as 0 to 1, then mipmapped",
       {.dudv = EDIT_STORE_SIGNED | EDIT_SKIP_DUDV_EXPANSION | EDIT_REMAKE_MIPMAPS}}}},

    {"dudv-half-range", DUDV,
     "Bumps are half as strong as they should be.",
     "du and dv run from -1 to 1: `dudv = (texel.rg * 255.0 - 128.0) / 127.0;`",
     MORE_DUDV,
     {{"`texel.rg - 0.5`", {.frame = FRAME_HALVE_DUDV}}}},

    {"dudv-v-flipped", DUDV,
     "Bumps push the reflection up where they should push it down.",
     "Direct3D's v runs down. Where yours runs up, subtract: `v -= M01 * du + M11 * dv;`, and "
     "leave dv as it is stored.",
     MORE_DUDV,
     {{"dv is negated", {.frame = FRAME_NEGATE_DV}}}},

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
