/* The background: one colour, or the environment as it is seen through each pixel's centre. */
#include "render/cpu/batch.h"

/* The cube-map direction of each pixel in the tile's first block, and its change from a pixel to
 * the next on the right and the next below. */
typedef struct {
    Vec3 first, per_x, per_y;
} Rays;

LANES_INLINE Rays rays_through(const Job *job, Box box)
{
    const mat3s *to_cube = &job->screen_to_cube;
    const float pixel_x = 2.0f / (float)job->frame->width;
    const float pixel_y = -2.0f / (float)job->frame->height;
    const Vec3 screen = {(floats_of(block_x() + box.left) + 0.5f) * pixel_x - 1,
                         (floats_of(block_y() + box.top) + 0.5f) * pixel_y + 1, floats_all(1)};
    return (Rays){vec3_transform(to_cube, screen),
                  vec3_scale(vec3_all(to_cube->col[0]), floats_all(pixel_x)),
                  vec3_scale(vec3_all(to_cube->col[1]), floats_all(pixel_y))};
}

LANES_INLINE Vec3 rays_of_block(const Rays *rays, unsigned block)
{
    const unsigned x = block % BLOCKS_ACROSS * BLOCK_WIDTH, y = block / BLOCKS_ACROSS * 2;
    return vec3_add(vec3_add(rays->first, vec3_scale(rays->per_x, floats_all((float)x))),
                    vec3_scale(rays->per_y, floats_all((float)y)));
}

LANES_INLINE void block_fill(Ints *block, Ints color)
{
    *block = ints_select(*block == 0, color, *block);
}

/* Lists the blocks that have a pixel to fill. The last is repeated to make whole groups. */
static int blocks_list(Box box, const Ints *colors, uint16_t *blocks)
{
    int count = 0;
    for (int row = 0; 2 * row <= box.bottom - box.top; row++) {
        for (int column = 0; column * BLOCK_WIDTH <= box.right - box.left; column++) {
            const int block = row * BLOCKS_ACROSS + column;
            blocks[count] = (uint16_t)block;
            count += mask_bits(colors[block] == 0) != 0;
        }
    }
    for (; count % GROUP_VECTORS; count++)
        blocks[count] = blocks[count - 1];
    return count;
}

void background_shade(const Job *job, Box box, Ints colors[TILE_BLOCKS])
{
    if (job->frame->plain_background) {
        const Ints plain = pixel_of(vec3_all(job->frame->background_color));
        for (int i = 0; i < TILE_BLOCKS; i++)
            block_fill(&colors[i], plain);
        return;
    }
    const Rays rays = rays_through(job, box);
    uint16_t blocks[TILE_BLOCKS];
    const int total = blocks_list(box, colors, blocks);
    for (int done = 0; done < total; done += BATCH_VECTORS) {
        const int count = int_min(total - done, BATCH_VECTORS);
        Vec3 directions[BATCH_VECTORS], seen[BATCH_VECTORS];
        for (int i = 0; i < count; i++)
            directions[i] = rays_of_block(&rays, blocks[done + i]);
        if (job->hook.background)
            job->hook.background(job->hook.context, directions, count, seen);
        else
            sample_cube(&job->frame->sampler, job->environment, directions, count, seen);
        for (int i = 0; i < count; i++)
            block_fill(&colors[blocks[done + i]], pixel_of(seen[i]));
    }
}
