/* Draws a port into cells: the mean colours of small squares of pixels, in which the differences
 * between drivers mostly cancel. */
#ifndef EMBM_CHECK_CELLS_H
#define EMBM_CHECK_CELLS_H

#include "base/vectorize.h"
#include "check/uniforms.h"
#include "render/cpu/cpu.h"

/* A picture of width x height pixels, in cells of side x side. The side is even, and the last cells
 * may be smaller. */
typedef struct {
    int width, height, side;
    int columns, rows;
} Lattice;

/* What one pixel of cell (column, row) adds to its mean. */
static inline float lattice_weight(Lattice lattice, int column, int row)
{
    const int right = lattice.width - column * lattice.side, side = lattice.side;
    const int below = lattice.height - row * lattice.side;
    return 1.0f / (float)((right < side ? right : side) * (below < side ? below : side));
}

/* Each is the sum over a cell's pixels, divided by the number of pixels in the whole cell. */
typedef struct {
    vec3s color;
    vec3s matte; /* the colour without the reflection */
    float cover; /* the share of the cell that the object covers */
} Cell;

/* What the rasteriser hands to the shader, kept so that many ports with one pose can be shaded
 * without it. All zeros is empty. */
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

    /* Sets the colours of the cells that are `wanted`, as if no object were in the way. */
    void (*room_shade)(const Uniforms *uniforms, Lattice lattice, const bool *wanted, Cell *cells);

    ShaderHook painting; /* draws pixels, once it has a Uniforms as its context */
} CellKernels;

extern const CellKernels LANES_COPIES(cell_kernels);

static inline const CellKernels *cell_kernels(void)
{
    return LANES_PICK(&cell_kernels, lanes_widest());
}

#endif
