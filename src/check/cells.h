/* Draws a port into cells: the mean colours of small squares of pixels, in which the differences
 * between drivers mostly cancel. Colours in the check run from 0 to 255. */
#ifndef EMBM_CHECK_CELLS_H
#define EMBM_CHECK_CELLS_H

#include "base/vectorize.h"
#include "mistakes/port.h"
#include "render/cpu/cpu.h"

/* A picture of width x height pixels, in cells of side x side. The side is even. Pixels that are
 * left over at the right and the bottom belong to no cell. */
typedef struct {
    int width, height, side;
    int columns, rows;
} Lattice;

static inline int lattice_cells(Lattice lattice)
{
    return lattice.columns * lattice.rows;
}

static inline int lattice_cell_at(Lattice lattice, int x, int y)
{
    return y / lattice.side * lattice.columns + x / lattice.side;
}

typedef struct {
    vec3s color;
    vec3s matte; /* the object's colour without the reflection */
    float cover; /* the share of the cell that the object covers */
} Cell;

/* What the reference shader has at one pixel, in eye space. */
typedef struct {
    vec3s position;
    mat3s basis; /* t, b and n */
    vec3s bump;
    vec2s uv; /* tiled, with v up */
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

    /* Sets each cell's colour, and if asked its matte colour. */
    void (*surface_shade)(const Surface *surface, const Uniforms *uniforms, Lattice lattice,
                          bool with_matte, Cell *cells);

    /* Sets those of the lattice's pixels that the object covers. */
    void (*surface_sample)(const Surface *surface, const Uniforms *uniforms, Fragment *pixels);

    /* Sets the colours of the cells that are `wanted`, as if no object were in the way. */
    void (*room_shade)(const Uniforms *uniforms, Lattice lattice, const bool *wanted, Cell *cells);
} CellKernels;

extern const CellKernels LANES_COPIES(cell_kernels);

static inline const CellKernels *cell_kernels(void)
{
    return LANES_PICK(&cell_kernels, lanes_widest());
}

#endif
