#include "scene/backdrop.h"

#include <cglm/struct.h>

#include "texture/cube.h"
#include "texture/prepare.h"
#include "texture/regions.h"

typedef struct {
    const Texture *cube;
    int level;
    mat3s screen_to_cube;
    Image image;
} BackdropJob;

static void region_draw(const void *context, Region region)
{
    const BackdropJob *job = context;
    for (int y = region.top; y < region.bottom; y++) {
        Directions directions;
        for (int i = 0; i < region.width; i++) {
            const vec3s place = {{cube_coordinate(region.x + i, job->image.width),
                                  -cube_coordinate(y, job->image.height), 1}};
            const vec3s direction = glms_mat3_mulv(job->screen_to_cube, place);
            directions.x[i] = direction.x;
            directions.y[i] = direction.y;
            directions.z[i] = direction.z;
        }
        cube_sample(job->cube, job->level, &directions, region.width,
                    image_texel(&job->image, region.x, y));
    }
}

bool backdrop_make(const Texture *cube, mat3s screen_to_cube, const int size[2], Texture *picture,
                   Error *error)
{
    const float texels_a_pixel =
        glms_vec3_norm(screen_to_cube.col[1]) * (float)cube->images[0][0].width / (float)size[1];
    const float level = glm_clamp(roundf(log2f(texels_a_pixel)), 0, (float)cube->levels - 1);
    BackdropJob job = {cube, (int)level, screen_to_cube, {0}};
    if (!image_alloc(&job.image, size[0], size[1], 4, SAMPLE_U8, error))
        return false;
    regions_run(&job.image, "drawing the room", region_draw, &job);
    *picture = texture_of_image(job.image);
    return prepare_color(picture, error);
}
