/* A stage is one flat texture together with its coordinates and wrap modes, as in Direct3D. Every
 * renderer gets its stages from frame_stage(), so tiling, scrolling, the v flip and the choice of
 * wrap mode are each decided once. */
#ifndef EMBM_SCENE_STAGE_H
#define EMBM_SCENE_STAGE_H

#include "scene/frame.h"

typedef enum {
    STAGE_BUMPS, /* the part's normal map, or in technique dudv the du/dv map */
    STAGE_COLOR,
    STAGE_GLOSS,
    STAGE_ENV2D, /* technique dudv's picture of the environment */
    STAGE_COUNT,
} StageName;

typedef struct {
    const Texture *texture; /* NULL if the frame has none; the other members are set even so */
    Coords coords;
    mat3s to_map; /* from (u, v, 1) of `coords` to (s, t, 1), where t = 0 is the map's top row */
    Wrap wrap[2]; /* along s and t */
} Stage;

Stage frame_stage(const Frame *frame, const Part *part, StageName name);

#endif
