/* The single things that a port can do otherwise than the reference. A mistake in the catalogue is
 * one or a few of them, and port.c and shader_lanes.c carry them out. */
#ifndef EMBM_MISTAKES_FLAWS_H
#define EMBM_MISTAKES_FLAWS_H

#include <stdint.h>

enum {
    /* Where the object is. The right order of the turns is x, y, z. */
    FLAW_ORDER_ZYX,
    FLAW_ORDER_ZXY,
    FLAW_ORDER_YXZ,
    FLAW_ORDER_YZX,
    FLAW_ORDER_XZY,
    FLAW_Y_TO_Z,
    FLAW_Z_TO_Y,
    FLAW_CULL_FRONT,
    FLAW_FLIP_PICTURE,
    FLAW_MIRROR_PICTURE,

    /* The bumps. */
    FLAW_FLIP_BUMP_MAP,
    FLAW_CLAMP_BUMP_MAP,
    FLAW_TILE_FROM_TOP, /* which alone changes nothing */
    FLAW_BLACK_BUMP_MAP,
    FLAW_SWAP_BUMP_RED_BLUE,
    FLAW_DECODE_BUMP_MAP,
    FLAW_SKIP_EXPANSION,
    FLAW_NEGATE_X,
    FLAW_NEGATE_Y,
    FLAW_IGNORE_BUMPS,
    FLAW_IGNORE_HANDEDNESS,
    FLAW_TRANSPOSE_BASIS,
    FLAW_LIGHT_OBJECT_NORMAL,
    FLAW_TRANSPOSE_MATRIX,
    FLAW_READ_SIGNED_BYTES,
    FLAW_HALVE_DUDV,

    /* The reflection. */
    FLAW_SWAP_REFLECT,
    FLAW_NEGATE_VIEW,
    FLAW_CONSTANT_VIEW,
    FLAW_REFLECT_OBJECT_NORMAL,
    FLAW_REFLECT_IN_OBJECT,
    FLAW_IGNORE_VIEW,
    FLAW_UNFLIP_Z,

    /* The cube's faces. */
    FLAW_FLIP_FACES,
    FLAW_SWAP_X_FACES,
    FLAW_SWAP_Y_FACES,
    FLAW_SWAP_Z_FACES,

    /* The colours. */
    FLAW_BLACK_CUBE,
    FLAW_FLIP_COLOR_MAP,
    FLAW_CLAMP_COLOR_MAP,
    FLAW_LIGHT_FROM_EYE,
    FLAW_LIGHT_FROM_CENTRE,
    FLAW_SWAP_TEXTURE_RED_BLUE,
    FLAW_DECODE_TEXTURES,
    FLAW_ENCODE_SRGB,
    FLAW_ENCODE_GAMMA,
    FLAW_SWAP_RED_BLUE,

    FLAW_TONE_CURVE, /* drawn as ACES, though a port may have any curve */
};

typedef uint64_t Flaws;

#define FLAW(name) ((Flaws)1 << FLAW_##name)
#define FLAWS_FROM(first, last) (2 * FLAW(last) - FLAW(first))

#define POSE_FLAWS FLAWS_FROM(ORDER_ZYX, MIRROR_PICTURE)
#define BUMP_FLAWS FLAWS_FROM(FLIP_BUMP_MAP, HALVE_DUDV)
#define REFLECTION_FLAWS FLAWS_FROM(SWAP_REFLECT, UNFLIP_Z)
#define FACE_FLAWS FLAWS_FROM(FLIP_FACES, SWAP_Z_FACES)
#define COLOR_FLAWS FLAWS_FROM(BLACK_CUBE, SWAP_RED_BLUE)
#define ALL_FLAWS (~(Flaws)0)

#endif
