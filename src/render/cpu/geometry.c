#include "render/cpu/geometry.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/threads.h"

enum { VERTICES_WORTH_A_THREAD = 4096 };

/* A point in clip space, where everything about a triangle is still linear. Depth is left out,
 * since 1 / w serves as well. */
typedef struct {
    double x, y, w;
    double weights[2];
} ClipPoint;

static inline double row_times(const double row[4], vec3s position)
{
    return row[0] * position.x + row[1] * position.y + row[2] * position.z + row[3];
}

static inline ClipPoint clip_point_of(const Geometry *geometry, uint32_t vertex)
{
    const vec3s position = geometry->mesh->vertices[vertex].position;
    return (ClipPoint){
        .x = row_times(geometry->to_clip[0], position),
        .y = row_times(geometry->to_clip[1], position),
        .w = row_times(geometry->to_clip[2], position),
    };
}

/* How far a point is inside a clip plane: the near one, then left, right, top and bottom. */
static inline double plane_distance(const Geometry *geometry, int plane, const ClipPoint *p)
{
    if (plane == 0)
        return p->w - geometry->near;
    const double across = plane <= 2 ? p->x : p->y;
    return GUARD_BAND * p->w + (plane % 2 ? across : -across);
}

/* Rounds to the nearest subpixel. Adding the guard band's width makes the number positive, so the
 * cast rounds down. */
static inline int32_t snap(double centre, double offset)
{
    const int32_t band = 2 * GUARD_BAND * SUBPIXELS;
    return (int32_t)((centre + offset) * SUBPIXELS + (band + 0.5)) - band;
}

static inline bool is_within(const ClipPoint *p, double pixels)
{
    return fabs(p->x) < pixels * p->w && fabs(p->y) < pixels * p->w;
}

static inline Point point_of(const Geometry *geometry, const ClipPoint *p)
{
    const double inverse_w = 1 / p->w;
    return (Point){
        .x = snap(geometry->centre[0], p->x * inverse_w),
        .y = snap(geometry->centre[1], p->y * inverse_w),
        .inverse_w = (float)inverse_w,
    };
}

static inline Point vertex_project(const Geometry *geometry, uint32_t vertex)
{
    const ClipPoint p = clip_point_of(geometry, vertex);
    if (p.w > geometry->near && is_within(&p, GUARD_BAND))
        return point_of(geometry, &p);

    uint32_t outside = 0;
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        outside |= (uint32_t) !(plane_distance(geometry, plane, &p) > 0) << plane;
    return (Point){.outside = outside};
}

static void camera_set(Geometry *geometry, const Frame *frame)
{
    const FrameMatrix *projection = &frame->projection;
    const int rows[3] = {0, 1, 3};
    const double scales[3] = {frame->width / 2.0, -frame->height / 2.0, 1};
    for (int i = 0; i < 3; i++) {
        for (int column = 0; column < 4; column++) {
            double sum = 0;
            for (int k = 0; k < 4; k++)
                sum += (double)projection->raw[k][rows[i]] * frame->model_view.raw[column][k];
            geometry->to_clip[i][column] = sum * scales[i];
        }
    }
    geometry->centre[0] = (frame->width - 1) / 2.0;
    geometry->centre[1] = (frame->height - 1) / 2.0;
    geometry->near = projection->m32 / (projection->m22 - 1.0); /* the w at which z = -w */
}

static void vertices_project(void *job, int first, int end)
{
    const Geometry *geometry = job;
    for (int i = first; i < end; i++)
        geometry->points[i] = vertex_project(geometry, (uint32_t)i);
}

bool geometry_project(Geometry *geometry, const Frame *frame, Error *error)
{
    const uint32_t count = frame->mesh->vertex_count;
    if (count > geometry->capacity) {
        geometry_free(geometry);
        geometry->points = memory_alloc(count, sizeof *geometry->points, error);
        if (!geometry->points)
            return false;
        geometry->capacity = count;
    }
    geometry->mesh = frame->mesh;
    camera_set(geometry, frame);
    parallel_ranges((int)count, VERTICES_WORTH_A_THREAD, vertices_project, geometry);
    return true;
}

void geometry_free(Geometry *geometry)
{
    free(geometry->points);
    *geometry = (Geometry){0};
}

/* Where an edge meets a plane. It is always measured from the end inside, so that the rounding is
 * the same whichever way a triangle runs along the edge. */
static ClipPoint edge_cut(const Geometry *geometry, int plane, const ClipPoint *in,
                          const ClipPoint *out)
{
    const double depth = plane_distance(geometry, plane, in);
    const double t = depth / (depth - plane_distance(geometry, plane, out));
    return (ClipPoint){
        .x = in->x + t * (out->x - in->x),
        .y = in->y + t * (out->y - in->y),
        .w = in->w + t * (out->w - in->w),
        .weights = {in->weights[0] + t * (out->weights[0] - in->weights[0]),
                    in->weights[1] + t * (out->weights[1] - in->weights[1])},
    };
}

/* One step of Sutherland and Hodgman's algorithm. Writes up to twice `count` points. */
static int polygon_cut(const Geometry *geometry, int plane, const ClipPoint *from, int count,
                       ClipPoint *to)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const ClipPoint *a = &from[i], *b = &from[(i + 1) % count];
        const bool a_inside = plane_distance(geometry, plane, a) > 0;
        const bool b_inside = plane_distance(geometry, plane, b) > 0;
        if (a_inside)
            to[kept++] = *a;
        if (a_inside != b_inside)
            to[kept++] = edge_cut(geometry, plane, a_inside ? a : b, a_inside ? b : a);
    }
    return kept;
}

void geometry_clip(const Geometry *geometry, uint32_t triangle, Polygon *polygon)
{
    ClipPoint buffers[2][2 * COUNT_OF(polygon->corners)];
    for (int i = 0; i < 3; i++) {
        buffers[0][i] = clip_point_of(geometry, geometry->mesh->indices[3 * triangle + i]);
        buffers[0][i].weights[0] = i == 1;
        buffers[0][i].weights[1] = i == 2;
    }

    /* Only rounding, or a matrix that is not finite, can break the limits that are checked here. */
    int count = 3;
    for (int plane = 0; plane < CLIP_PLANES; plane++) {
        count = polygon_cut(geometry, plane, buffers[plane % 2], count, buffers[(plane + 1) % 2]);
        count = int_min(count, COUNT_OF(polygon->corners));
    }
    polygon->count = 0;
    for (int i = 0; i < count; i++) {
        const ClipPoint *p = &buffers[CLIP_PLANES % 2][i];
        if (is_within(p, GUARD_BAND + 1))
            polygon->corners[polygon->count++] =
                (Corner){point_of(geometry, p), {(float)p->weights[0], (float)p->weights[1]}};
    }
}
