#include "texture/panorama.h"

#include <math.h>

#include "texture/bilinear.h"
#include "texture/cube.h"
#include "texture/regions.h"

#define PI 3.14159265358979323846

/* atan2(y, x) in whole turns. The ratio is brought within tan(pi / 8) by
 * atan(r) = pi / 4 + atan((r - 1) / (r + 1)), where seven terms of Taylor's series are exact to
 * a float. Unlike the library's function, this vectorises. */
static ALWAYS_INLINE float turns(float y, float x)
{
    float across = fabsf(x), up = fabsf(y);
    float low = up < across ? up : across, high = up < across ? across : up;
    float shifted = low > 0.41421356f * high ? 1 : 0;
    float r = (low - shifted * high) / (high + shifted * low + 1e-30f), rr = r * r;
    float series = 1 / 9.0f - rr * (1 / 11.0f - rr * (1 / 13.0f));
    series = 1 - rr * (1 / 3.0f - rr * (1 / 5.0f - rr * (1 / 7.0f - rr * series)));
    float angle = r * series * (float)(0.5 / PI) + shifted / 8;
    angle = 0.125f + copysignf(0.125f - angle, up - across);
    angle = 0.25f - copysignf(0.25f - angle, x);
    return copysignf(angle, y);
}

/* Where the texels of a span lie in the panorama. The four walls share their rows and differ by
 * quarter turns, and ny mirrors py, so three arctangents serve six texels. */
typedef struct {
    float x[CUBE_FACES][SPAN_TEXELS];
    float wall_y[SPAN_TEXELS], top_y[SPAN_TEXELS], bottom_y[SPAN_TEXELS];
} Places;

typedef struct {
    const Image *panorama;
    Texture *cube;
} CubeJob;

static void places_of_columns(const CubeJob *job, int x, int count, Places *places)
{
    float width = (float)job->panorama->width;
    int side = job->cube->images[0][0].width;
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float longitude = turns(cube_coordinate(x + i, side), 1);
        places->x[FACE_NX][i] = (0.25f + longitude) * width;
        places->x[FACE_PZ][i] = (0.5f + longitude) * width;
        places->x[FACE_PX][i] = (0.75f + longitude) * width;
        places->x[FACE_NZ][i] = ((longitude < 0 ? 1.0f : 0.0f) + longitude) * width;
    }
}

/* At (s, t), pz looks along (s, -t, 1), py along (s, 1, t) and ny along (s, -1, -t). */
static void places_of_row(const CubeJob *job, int x, int y, int count, Places *places)
{
    float width = (float)job->panorama->width, height = (float)job->panorama->height;
    int side = job->cube->images[0][0].width;
    float t = cube_coordinate(y, side);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float s = cube_coordinate(x + i, side);
        float longitude = turns(s, t), from_pole = 2 * turns(sqrtf(s * s + t * t), 1);
        places->wall_y[i] = (0.5f + 2 * turns(t, sqrtf(s * s + 1))) * height;
        places->x[FACE_PY][i] = (0.5f + longitude) * width;
        places->x[FACE_NY][i] = (0.5f + copysignf(0.5f, longitude) - longitude) * width;
        places->top_y[i] = from_pole * height;
        places->bottom_y[i] = (1 - from_pole) * height;
    }
}

static void faces_of_region(const void *context, Region region)
{
    const CubeJob *job = context;
    Places places;
    const float *rows[CUBE_FACES] = {places.wall_y,   places.wall_y, places.top_y,
                                     places.bottom_y, places.wall_y, places.wall_y};
    places_of_columns(job, region.x, region.width, &places);
    for (int y = region.top; y < region.bottom; y++) {
        places_of_row(job, region.x, y, region.width, &places);
        for (int face = 0; face < CUBE_FACES; face++)
            bilinear_sample(job->panorama, true, places.x[face], rows[face], region.width,
                            image_texel(&job->cube->images[face][0], region.x, y));
    }
}

bool panorama_to_cube(const Image *panorama, int side, Texture *cube, Error *error)
{
    if (!texture_alloc_cube(cube, side, panorama->channels, panorama->type, error))
        return false;
    regions_run(&cube->images[0][0], "making the cube", faces_of_region,
                &(CubeJob){panorama, cube});
    return true;
}

typedef struct {
    const Texture *cube;
    Image *panorama;
} PanoramaJob;

static void panorama_of_region(const void *context, Region region)
{
    const PanoramaJob *job = context;
    Directions directions;
    for (int i = 0; i < region.width; i++) {
        float longitude = (float)(PI * cube_coordinate(region.x + i, job->panorama->width));
        directions.x[i] = sinf(longitude);
        directions.z[i] = cosf(longitude);
    }
    for (int y = region.top; y < region.bottom; y++) {
        float rise = (float)tan(-PI / 2 * cube_coordinate(y, job->panorama->height));
        for (int i = 0; i < SPAN_TEXELS; i++)
            directions.y[i] = rise;
        cube_sample(job->cube, 0, &directions, region.width,
                    image_texel(job->panorama, region.x, y));
    }
}

bool panorama_from_cube(const Texture *cube, Image *panorama, Error *error)
{
    const Image *face = &cube->images[0][0];
    if (!image_alloc(panorama, 4 * face->width, 2 * face->width, face->channels, face->type, error))
        return false;
    regions_run(panorama, "making the panorama", panorama_of_region,
                &(PanoramaJob){cube, panorama});
    return true;
}
