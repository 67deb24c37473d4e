/* Rays against triangles, through a tree of bounding boxes with four children to a node. */
#include "room.h"

#include <assert.h>
#include <stdlib.h>

enum { WAYS = 4, LEAF_SIZE = 4, SPLIT_STEPS = 8, STACK_SIZE = 128 };

static const float FAR = 1e4F;

typedef struct {
    Vec low, high;
} Bounds;

/* A run of triangles. In a node, a count of -1 means that first is another node's number. */
typedef struct {
    int first, count;
} Run;

typedef struct {
    float low[3][WAYS], high[3][WAYS];
    Run child[WAYS];
} Node;

struct Tree {
    Triangle *triangles;
    int node_count;
    Node nodes[];
};

typedef struct {
    Vec from, direction;
    float reach;              /* shrinks to the nearest hit so far */
    const Triangle *triangle; /* that hit, and the weights of its second and third corners */
    float u, v;
} Ray;

static Bounds bounds_empty(void)
{
    return (Bounds){vec(FAR, FAR, FAR), vec(-FAR, -FAR, -FAR)};
}

static void bounds_add(Bounds *bounds, const Triangle *triangle)
{
    for (int i = 0; i < 3; i++) {
        for (int axis = 0; axis < 4; axis++) {
            bounds->low[axis] = min_of(bounds->low[axis], triangle->corner[i][axis] - 1e-4F);
            bounds->high[axis] = max_of(bounds->high[axis], triangle->corner[i][axis] + 1e-4F);
        }
    }
}

static Bounds run_bounds(const Tree *tree, Run run)
{
    Bounds bounds = bounds_empty();
    for (int i = 0; i < run.count; i++)
        bounds_add(&bounds, &tree->triangles[run.first + i]);
    return bounds;
}

/* The surface area heuristic: a ray meets a box about as often as the box is large. */
static float bounds_area(Bounds bounds)
{
    Vec size = bounds.high - bounds.low;
    return vec_dot(size, vec(size[1], size[2], size[0]));
}

static bool triangle_is_below(const Triangle *triangle, int axis, float level)
{
    return (triangle->corner[0] + triangle->corner[1] + triangle->corner[2])[axis] < 3 * level;
}

static float split_cost(const Tree *tree, Run run, int axis, float level)
{
    Bounds bounds[2] = {bounds_empty(), bounds_empty()};
    float counts[2] = {0, 0};
    for (int i = 0; i < run.count; i++) {
        const Triangle *triangle = &tree->triangles[run.first + i];
        bool side = triangle_is_below(triangle, axis, level);
        bounds_add(&bounds[side], triangle);
        counts[side]++;
    }
    return counts[0] * bounds_area(bounds[0]) + counts[1] * bounds_area(bounds[1]);
}

/* Parts a run at the cheapest of a few planes, or in the middle when that separates nothing. */
static void run_split(Tree *tree, Run run, Run halves[2])
{
    Bounds bounds = run_bounds(tree, run);
    float best_cost = INFINITY;
    float best_level = 0;
    int best_axis = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (int step = 1; step < SPLIT_STEPS; step++) {
            float level = vec_mix(bounds.low, bounds.high, (float)step / SPLIT_STEPS)[axis];
            float cost = split_cost(tree, run, axis, level);
            if (cost < best_cost) {
                best_cost = cost;
                best_level = level;
                best_axis = axis;
            }
        }
    }
    Triangle *triangles = &tree->triangles[run.first];
    int below = 0;
    for (int i = 0; i < run.count; i++) {
        Triangle triangle = triangles[i];
        if (triangle_is_below(&triangle, best_axis, best_level)) {
            triangles[i] = triangles[below];
            triangles[below++] = triangle;
        }
    }
    if (below == 0 || below == run.count)
        below = run.count / 2;
    halves[0] = (Run){run.first, below};
    halves[1] = (Run){run.first + below, run.count - below};
}

/* Until it is divided, a node keeps its whole run as its first child. */
static void node_divide(Tree *tree, Node *node)
{
    Run halves[2];
    run_split(tree, node->child[0], halves);
    run_split(tree, halves[0], &node->child[0]);
    run_split(tree, halves[1], &node->child[2]);
    for (int way = 0; way < WAYS; way++) {
        Bounds bounds = run_bounds(tree, node->child[way]);
        for (int axis = 0; axis < 3; axis++) {
            node->low[axis][way] = bounds.low[axis];
            node->high[axis][way] = bounds.high[axis];
        }
        if (node->child[way].count > LEAF_SIZE) {
            tree->nodes[tree->node_count].child[0] = node->child[way];
            node->child[way] = (Run){tree->node_count++, -1};
        }
    }
}

Tree *tree_create(Mesh *mesh)
{
    Tree *tree = calloc(1, sizeof *tree + (size_t)mesh->triangle_count * sizeof(Node));
    if (!tree)
        return NULL;
    tree->triangles = mesh->triangles;
    tree->nodes[tree->node_count++].child[0] = (Run){0, mesh->triangle_count};
    for (int i = 0; i < tree->node_count; i++)
        node_divide(tree, &tree->nodes[i]);
    return tree;
}

/* Solves from + t * direction = corner + u * edge_u + v * edge_v by Cramer's rule. */
static void ray_meet(Ray *ray, const Triangle *triangle)
{
    const float slack = 1e-5F; /* closes the cracks that rounding leaves between triangles */
    Vec edge_u = triangle->corner[1] - triangle->corner[0];
    Vec edge_v = triangle->corner[2] - triangle->corner[0];
    Vec offset = ray->from - triangle->corner[0];
    Vec p = vec_cross(ray->direction, edge_v);
    Vec q = vec_cross(offset, edge_u);
    float scale = 1 / vec_dot(edge_u, p);
    float u = vec_dot(offset, p) * scale;
    float v = vec_dot(ray->direction, q) * scale;
    float t = vec_dot(edge_v, q) * scale;
    if (min_of(min_of(u, v), 1 - u - v) > -slack && t > 0 && t < ray->reach) {
        ray->reach = t;
        ray->triangle = triangle;
        ray->u = u;
        ray->v = v;
    }
}

static void ray_cast(Ray *ray, const Tree *tree, bool any_will_do)
{
    Vec inverse = 1 / (ray->direction + 1e-20F);
    Run stack[STACK_SIZE];
    int depth = 0;
    stack[depth++] = (Run){0, -1};
    while (depth > 0 && !(any_will_do && ray->triangle)) {
        Run run = stack[--depth];
        for (int i = 0; i < run.count; i++)
            ray_meet(ray, &tree->triangles[run.first + i]);
        if (run.count >= 0)
            continue;
        const Node *node = &tree->nodes[run.first];
        float overlap[WAYS];
        for (int way = 0; way < WAYS; way++) {
            float enter = 0;
            float leave = ray->reach;
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                float low = (node->low[axis][way] - ray->from[axis]) * inverse[axis];
                float high = (node->high[axis][way] - ray->from[axis]) * inverse[axis];
                enter = max_of(enter, min_of(low, high));
                leave = min_of(leave, max_of(high, low));
            }
            overlap[way] = leave - enter;
        }
        assert(depth + WAYS <= STACK_SIZE);
        for (int way = 0; way < WAYS; way++) {
            stack[depth] = node->child[way];
            depth += overlap[way] >= 0;
        }
    }
}

static Vec ray_blend(const Ray *ray, const Vec value[3])
{
    return value[0] * (1 - ray->u - ray->v) + value[1] * ray->u + value[2] * ray->v;
}

bool tree_hit(const Tree *tree, Vec from, Vec direction, Hit *hit)
{
    Ray ray = {.from = from, .direction = direction, .reach = FAR};
    ray_cast(&ray, tree, false);
    if (!ray.triangle)
        return false;
    const Vec *corner = ray.triangle->corner;
    Vec facing = vec_unit(vec_cross(corner[1] - corner[0], corner[2] - corner[0]));
    facing *= copysignf(1, -vec_dot(facing, direction));
    Vec normal = vec_unit(ray_blend(&ray, ray.triangle->normal));
    *hit = (Hit){
        .point = from + direction * ray.reach + facing * 1e-3F, /* clear of its own surface */
        .normal = normal * copysignf(1, vec_dot(normal, facing)),
        .spot = ray_blend(&ray, ray.triangle->spot),
        .material = material_get(ray.triangle->material),
    };
    return true;
}

bool tree_blocks(const Tree *tree, Vec from, Vec direction, float reach)
{
    Ray ray = {.from = from, .direction = direction, .reach = reach};
    ray_cast(&ray, tree, true);
    return ray.triangle != NULL;
}
