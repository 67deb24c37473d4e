/* Draws a port into cells: the mean colours of small squares of pixels, in which the differences
 * between drivers mostly cancel. Colours in the check run from 0 to 255. */
#ifndef EMBM_CHECK_CELLS_H
#define EMBM_CHECK_CELLS_H

#include "base/vectorize.h"
#include "mistakes/port.h"
#include "render/cpu/cpu.h"

/* Three numbers, and a fourth that stays 0, with the arithmetic of GLSL's vec3. */
typedef float Vector __attribute__((vector_size(16)));

static inline float dot(Vector a, Vector b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float length(Vector v)
{
    return sqrtf(dot(v, v));
}

static inline Vector unit(Vector v)
{
    return v / (length(v) + 1e-20f);
}

/* A picture of width x height pixels, in `count` cells of side x side. The side is even. */
typedef struct {
    int width, height, side;
    int columns, rows, count;
} Lattice;

static inline int lattice_cell_at(Lattice lattice, int x, int y)
{
    return y / lattice.side * lattice.columns + x / lattice.side;
}

typedef struct {
    Vector color;
    Vector matte; /* the object's colour without the reflection */
    float cover;  /* the share of the cell that the object covers */
} Cell;

/* What the reference shader has at one pixel, in eye space. */
typedef struct {
    Vector basis[3]; /* t, b and n */
    Vector bump, position;
    Vector uv; /* tiled, with v up, and 1 */
} Fragment;

/* What the rasteriser hands to the shader, kept so that many ports with one pose can be shaded
 * without rasterising again. All zeros is empty. */
typedef struct {
    struct Recording **recordings; /* each is one batch of fragments */
    int count, capacity;
    bool out_of_memory;
} Surface;

typedef struct {
    /* Rasterises the frame into `surface`, and sets each cell's cover. */
    bool (*surface_record)(Surface *surface, Renderer *cpu, const Uniforms *uniforms,
                           Lattice lattice, Cell *cells, Error *error);

    /* Sets each cell's colour, and if asked its matte colour. In a step's view, also sets those of
     * `pixels` that the object covers, unless that is NULL. */
    void (*surface_shade)(const Surface *surface, const Uniforms *uniforms, Lattice lattice,
                          bool with_matte, Cell *cells, Fragment *pixels);

    /* Sets the colours of the `wanted` cells, or with NULL of all, as if there were no object. */
    void (*room_shade)(const Uniforms *uniforms, Lattice lattice, const bool *wanted, Cell *cells);
} CellKernels;

extern const CellKernels LANES_COPIES(cell_kernels);

#endif
