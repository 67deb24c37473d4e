/* What a porting mistake does to a scene, as plain data. All zeros changes nothing. */
#ifndef EMBM_CHECK_CHANGE_H
#define EMBM_CHECK_CHANGE_H

#include "scene/frame.h"

#include "render/cpu/cpu.h"

/* Edits of a texture or a picture. Several happen in this order, which is the order of a real
 * program: the file, the upload, the sampler, the shader, the framebuffer. */
enum {
    EDIT_SWAP_X_FACES = 1 << 0,
    EDIT_SWAP_Y_FACES = 1 << 1,
    EDIT_SWAP_Z_FACES = 1 << 2,
    EDIT_REVERSE_ROWS = 1 << 3,
    EDIT_SWAP_RED_BLUE = 1 << 4,
    EDIT_STORE_FLAT = 1 << 5,
    EDIT_INVERT_RED = 1 << 6,
    EDIT_INVERT_GREEN = 1 << 7,
    EDIT_STORE_SIGNED = 1 << 8,
    EDIT_DECODE_SRGB = 1 << 9,
    EDIT_DECODE_GAMMA = 1 << 10,
    EDIT_SKIP_EXPANSION = 1 << 11,
    EDIT_SKIP_DUDV_EXPANSION = 1 << 12,
    EDIT_NEGATE_X = 1 << 13,
    EDIT_NEGATE_Y = 1 << 14,
    EDIT_IGNORE = 1 << 15,
    EDIT_ENCODE_SRGB = 1 << 16,
    EDIT_ENCODE_GAMMA = 1 << 17,
    EDIT_REMAKE_MIPMAPS = 1 << 18,
};

enum {
    MESH_NEGATE_BITANGENTS = 1 << 0,
    MESH_UNDO_ROTATION = 1 << 1,  /* of normals and tangents */
    MESH_UNDO_FLAT_LEAN = 1 << 2, /* so that a flat normal map gives exactly N = n */
    MESH_EDIT_COMBINATIONS = 1 << 3,
};

enum {
    FRAME_SWAP_REFLECT = 1 << 0,
    FRAME_NEGATE_VIEW = 1 << 1,
    FRAME_NEGATE_REFLECTION = 1 << 2,
    FRAME_TRANSPOSE_BASIS = 1 << 3,
    FRAME_IGNORE_BUMPS = 1 << 4,
    FRAME_UNFLIP_REFLECTION = 1 << 5,
    FRAME_UNFLIP_BACKGROUND = 1 << 6,
    FRAME_REFLECT_IN_OBJECT = 1 << 7,
    FRAME_LIGHT_IN_OBJECT = 1 << 8,
    FRAME_TRANSPOSE_MATRIX = 1 << 9,
    FRAME_HALVE_DUDV = 1 << 10,
    FRAME_NEGATE_DV = 1 << 11,
};

typedef struct {
    unsigned frame;                              /* FRAME_ bits */
    unsigned mesh;                               /* MESH_ bits */
    unsigned normals, colors, cube, dudv, env2d; /* EDIT_ bits, for each kind of texture */
    unsigned object, picture;                    /* the same, for the object's pixels or for all */
} Change;

Change change_join(Change a, Change b);

/* Mistakes that no change of data can express. They go through the CPU renderer's hook. */
typedef struct {
    bool reflect_swapped;  /* R = reflect(N, -normalize(p)) */
    bool basis_transposed; /* N = normalize(transpose(mat3(t, b, n)) * m) */
    bool sphere_turned;    /* the sphere map is looked up along sphere_turn * R */
    mat3s sphere_turn;
} Quirks;

Quirks quirks_of(const Frame *frame, unsigned edits);
void quirks_apply(const void *context, Fragment *fragments, int count);

/* Whether it needs Quirks, and so the CPU renderer. */
bool change_needs_quirks(Change change, Technique technique);

/* Applies FRAME_ bits. */
void frame_edit(Frame *frame, unsigned edits);

/* The vertices after MESH_ bits, in a new array. */
Vertex *vertices_edited(const Frame *frame, unsigned edits, Error *error);

/* Edits three or four channels of SAMPLE_U8 in place. With a mask of the same size and one channel,
 * colours change only where that is not 0. */
void image_edit(Image *image, unsigned edits, const Image *mask);

/* An edited copy of a ready texture, from level `first` on. The caller frees it even after a
 * failure. */
bool texture_edited(const Texture *from, int first, unsigned edits, Texture *to, Error *error);

#endif
