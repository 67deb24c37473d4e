#include "base/threads.h"
#include "check/cells.h"

#include <stdlib.h>

#include <cglm/struct.h>

#include "base/memory.h"
#include "check/port_shader.h"
#include "render/cpu/raster.h"

enum { RECORDING_LIMIT = (1 << 24) / BATCH_PIXELS - 1 }; /* a fragment's number has 24 bits */

typedef struct Recording {
    Varyings varyings;
    const Part *part;
    int vectors;
    int shown_count; /* the fragments that ended up in the picture */
    struct {
        int fragment, cell;
        float weight;
    } shown[BATCH_PIXELS];
} Recording;

/* Returns the number of the next recording, from 1, or 0 without memory. */
static int recording_add(Surface *surface, Recording **recording)
{
    if (surface->count == surface->capacity) {
        Error ignored;
        Recording **grown = memory_resize(surface->recordings, (size_t)surface->capacity + 1,
                                          sizeof(Recording *), &ignored);
        surface->recordings = grown ? grown : surface->recordings;
        if (!grown || surface->count == RECORDING_LIMIT ||
            !(grown[surface->capacity] = memory_alloc(1, sizeof(Recording), &ignored))) {
            surface->out_of_memory = true;
            return 0;
        }
        surface->capacity++;
    }
    *recording = surface->recordings[surface->count];
    return ++surface->count;
}

/* Stands in for the shader, and paints each fragment with its own number. The finished picture then
 * says which fragment shows at each pixel. */
static void batch_record(void *surface, const Shader *shader, const Varyings *in, int count,
                         void *pixels)
{
    Recording *recording = NULL;
    int number;
    critical_begin();
    number = recording_add(surface, &recording);
    critical_end();
    for (int i = 0; i < count; i++)
        ((Ints *)pixels)[i] = (number * BATCH_PIXELS + i * LANES + ints_ramp()) | ~0xffffff;
    if (recording) {
        recording->varyings = *in;
        recording->part = shader->part;
        recording->vectors = count;
        recording->shown_count = 0;
    }
}

static bool surface_record(Surface *surface, Renderer *cpu, const Uniforms *uniforms,
                           Lattice lattice, Cell *cells, Error *error)
{
    Frame frame = uniforms->frame;
    frame.width = lattice.width;
    frame.height = lattice.height;
    frame.plain_background = true;
    frame.background_color = GLMS_VEC3_ZERO;
    surface->count = 0;
    cpu_renderer_hook(cpu, (ShaderHook){.surface = batch_record, .context = surface});
    const Image *numbers = renderer_draw_and_read(cpu, &frame, error);
    if (!numbers || surface->out_of_memory)
        return numbers ? FAIL(error, "the scene has too many triangles in view to check") : false;

    const bool flipped = uniforms->flaws[SIDE_OBJECT] & FLAW(FLIP_PICTURE);
    memset(cells, 0, (size_t)lattice.columns * lattice.rows * sizeof *cells);
    for (int y = 0; y < lattice.height; y++) {
        const uint32_t *pixels = image_row(numbers, flipped ? lattice.height - 1 - y : y);
        const int row = y / lattice.side;
        for (int x = 0; x < lattice.width; x++) {
            const int number = (int)(pixels[x] & 0xffffff);
            if (number == 0)
                continue;
            const int column = x / lattice.side, cell = row * lattice.columns + column;
            Recording *recording = surface->recordings[number / BATCH_PIXELS - 1];
            const int i = recording->shown_count++;
            recording->shown[i].fragment = number % BATCH_PIXELS;
            recording->shown[i].cell = cell;
            cells[cell].cover += recording->shown[i].weight = lattice_weight(lattice, column, row);
        }
    }
    return true;
}

LANES_INLINE void color_add(vec3s *sum, const Vec3 *colors, unsigned fragment, float weight)
{
    const Vec3 *vector = &colors[fragment / LANES];
    sum->x += weight * vector->x[fragment % LANES];
    sum->y += weight * vector->y[fragment % LANES];
    sum->z += weight * vector->z[fragment % LANES];
}

static void surface_shade(const Surface *surface, const Uniforms *uniforms, Lattice lattice,
                          bool with_matte, Cell *cells)
{
    for (int i = 0; i < lattice.columns * lattice.rows; i++)
        cells[i].color = cells[i].matte = GLMS_VEC3_ZERO;
    for (int k = 0; k < surface->count; k++) {
        const Recording *recording = surface->recordings[k];
        Vec3 colors[BATCH_VECTORS], matte[BATCH_VECTORS];
        port_shade_surface(uniforms, recording->part, uniforms->frame.sampler, &recording->varyings,
                           recording->vectors, colors, with_matte ? matte : NULL);
        for (int i = 0; i < recording->shown_count; i++) {
            const unsigned fragment = (unsigned)recording->shown[i].fragment;
            Cell *cell = &cells[recording->shown[i].cell];
            color_add(&cell->color, colors, fragment, recording->shown[i].weight);
            if (with_matte)
                color_add(&cell->matte, matte, fragment, recording->shown[i].weight);
        }
    }
}

/* Quads of the background on their way to the shader. */
typedef struct {
    Floats x[BATCH_VECTORS], y[BATCH_VECTORS]; /* of the ray, where its z is -1 */
    Cell *cells[BATCH_PIXELS / 4];
    float weights[BATCH_PIXELS / 4][4]; /* 0 beyond the picture */
    int count;
} Quads;

static void quads_flush(Quads *quads, const Uniforms *uniforms)
{
    const int group = GROUP_VECTORS * LANES / 4;
    const int vectors = (quads->count + group - 1) / group * GROUP_VECTORS;
    Vec3 directions[BATCH_VECTORS], colors[BATCH_VECTORS];
    if (vectors == 0)
        return;
    for (int i = 0; i < vectors; i++)
        directions[i] = vec3_transform(&uniforms->frame.background_to_cube,
                                       (Vec3){quads->x[i], quads->y[i], floats_all(-1)});
    port_shade_background(uniforms, directions, vectors, colors);
    for (int i = 0; i < quads->count; i++) {
        vec3s sum = GLMS_VEC3_ZERO;
        for (int k = 0; k < 4; k++)
            color_add(&sum, colors, (unsigned)(4 * i + k), quads->weights[i][k]);
        quads->cells[i]->color = glms_vec3_add(quads->cells[i]->color, sum);
    }
    quads->count = 0;
}

static void room_shade(const Uniforms *uniforms, Lattice lattice, const bool *wanted, Cell *cells)
{
    typedef float Four __attribute__((vector_size(16), may_alias));
    const FrameMatrix *p = &uniforms->frame.projection;
    const float up = uniforms->flaws[SIDE_BACKGROUND] & FLAW(FLIP_PICTURE) ? -1 : 1;
    const Four right = {0.5f, 1.5f, 0.5f, 1.5f}, down = {0.5f, 0.5f, 1.5f, 1.5f};
    const float per_x = 2 / (float)lattice.width / p->m00, first_x = (p->m20 - 1) / p->m00;
    const float per_y = -2 * up / (float)lattice.height / p->m11, first_y = (p->m21 + up) / p->m11;

    Quads quads = {.count = 0};
    for (int i = 0; i < lattice.columns * lattice.rows; i++) {
        if (!wanted[i])
            continue;
        const int column = i % lattice.columns, row = i / lattice.columns, side = lattice.side;
        const float weight = lattice_weight(lattice, column, row);
        cells[i].color = GLMS_VEC3_ZERO;
        for (int y = row * side; y < int_min((row + 1) * side, lattice.height); y += 2) {
            for (int x = column * side; x < int_min((column + 1) * side, lattice.width); x += 2) {
                ((Four *)quads.x)[quads.count] = first_x + per_x * ((float)x + right);
                ((Four *)quads.y)[quads.count] = first_y + per_y * ((float)y + down);
                quads.cells[quads.count] = &cells[i];
                for (int k = 0; k < 4; k++)
                    quads.weights[quads.count][k] =
                        x + k % 2 < lattice.width && y + k / 2 < lattice.height ? weight : 0;
                if (++quads.count == BATCH_PIXELS / 4)
                    quads_flush(&quads, uniforms);
            }
        }
    }
    quads_flush(&quads, uniforms);
}

static void surface_paint(void *uniforms, const Shader *shader, const Varyings *in, int count,
                          void *pixels)
{
    Vec3 colors[BATCH_VECTORS];
    port_shade_surface(uniforms, shader->part, shader->sampler, in, count, colors, NULL);
    for (int i = 0; i < count; i++)
        ((Ints *)pixels)[i] = pixel_of(colors[i]);
}

static void background_paint(void *uniforms, void *directions, int count, void *colors)
{
    port_shade_background(uniforms, directions, count, colors);
}

const CellKernels LANES_NAME(cell_kernels) = {
    surface_record, surface_shade, room_shade, {surface_paint, background_paint, NULL}};
