#include "scene/stage.h"

#include <cglm/struct.h>

/* A map's top row is at t = 0, so s = u * tiles.x + shift.x, and t = 1 - (v * tiles.y +
 * shift.y). */
static mat3s tiling(vec2s tiles, vec2s shift)
{
    return (mat3s){{{tiles.x, 0, 0}, {0, -tiles.y, 0}, {shift.x, 1 - shift.y, 1}}};
}

static Stage on_surface(const Frame *frame, const Texture *texture, Coords coords, mat3s to_map,
                        const Wrap own[2])
{
    Stage stage = {texture, coords, to_map, {own[0], own[1]}};
    for (int i = 0; i < 2; i++)
        if (own[i] == WRAP_REPEAT)
            stage.wrap[i] = frame->sampler.wrap;
    return stage;
}

static Stage env2d_stage(const Frame *frame)
{
    const Dudv *dudv = &frame->dudv;
    const bool sphere = dudv->coords == COORDS_SPHERE; /* which does not tile */
    return (Stage){frame->technique == TECHNIQUE_DUDV ? dudv->picture : NULL,
                   dudv->coords,
                   tiling(sphere ? GLMS_VEC2_ONE : frame->env_tiles, GLMS_VEC2_ZERO),
                   {dudv->wrap, dudv->wrap}};
}

Stage frame_stage(const Frame *frame, const Part *part, StageName name)
{
    if (name == STAGE_ENV2D)
        return env2d_stage(frame);
    if (name == STAGE_BUMPS)
        return on_surface(frame,
                          frame->technique == TECHNIQUE_DUDV ? frame->dudv.map : part->normal_map,
                          COORDS_UV, tiling(frame->bump_tiles, frame->scroll), part->normal_wrap);
    return on_surface(frame, name == STAGE_COLOR ? part->color_map : frame->gloss,
                      part->color_on_uv2 ? COORDS_UV2 : COORDS_UV,
                      glms_mat3_mul(tiling(frame->tiles, GLMS_VEC2_ZERO), part->color_transform),
                      part->color_wrap);
}
