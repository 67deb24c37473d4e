#include "check/cells.h"

#include "base/memory.h"
#include "base/threads.h"
#include "mistakes/shader.h"

enum { RECORDING_LIMIT = (1 << 24) / BATCH_PIXELS - 1 }; /* a fragment's number has 24 bits */

typedef struct Recording {
    Varyings varyings;
    const Part *part;
    int vectors;
    int shown_count; /* the fragments that ended up in the picture */
    struct {
        unsigned fragment;
        int pixel, cell;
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
    frame.background_color = (vec3s){{0, 0, 0}};
    surface->count = 0;
    cpu_renderer_hook(cpu, (ShaderHook){.surface = batch_record, .context = surface});
    const Image *numbers = renderer_draw_and_read(cpu, &frame, error);
    if (!numbers || surface->out_of_memory)
        return numbers ? FAIL(error, "the scene has too many triangles in view to check") : false;

    const float weight = 1.0f / (float)(lattice.side * lattice.side);
    memset(cells, 0, (size_t)lattice.count * sizeof *cells);
    for (int y = 0; y < lattice.height; y++) {
        const uint32_t *row = image_row(numbers, uniforms->flip.y < 0 ? lattice.height - 1 - y : y);
        for (int x = 0; x < lattice.width; x++) {
            const unsigned number =
                row[uniforms->flip.x < 0 ? lattice.width - 1 - x : x] & 0xffffff;
            if (number == 0)
                continue;
            Recording *recording = surface->recordings[number / BATCH_PIXELS - 1];
            const int i = recording->shown_count++, cell = lattice_cell_at(lattice, x, y);
            recording->shown[i].fragment = number % BATCH_PIXELS;
            recording->shown[i].pixel = y * lattice.width + x;
            recording->shown[i].cell = cell;
            cells[cell].cover += weight;
        }
    }
    return true;
}

LANES_INLINE Vector lane_of(Vec3 vector, unsigned fragment)
{
    return (Vector){vector.x[fragment % LANES], vector.y[fragment % LANES],
                    vector.z[fragment % LANES]};
}

LANES_INLINE Fragment fragment_of(const Frame *frame, const Recording *recording, unsigned at,
                                  Vector bump)
{
    const Varyings *in = &recording->varyings;
    const Stage stage =
        frame_stage(frame, recording->part, frame->view == VIEW_UV ? STAGE_COLOR : STAGE_BUMPS);
    const Varying *uv = stage.coords == COORDS_UV2 ? in->uv2 : in->uv;
    const int v = (int)(at / LANES);
    const Vector st =
        lane_of(vec3_transform(&stage.to_map, (Vec3){uv[0][v], uv[1][v], floats_all(1)}), at);
    return (Fragment){.basis = {unit(lane_of(varying_at(&in->tangent, v), at)),
                                unit(lane_of(varying_at(&in->bitangent, v), at)),
                                unit(lane_of(varying_at(&in->normal, v), at))},
                      .bump = frame->technique == TECHNIQUE_DUDV ? (Vector){0, 0, 1} : bump,
                      .position = lane_of(varying_at(&in->position, v), at),
                      .uv = {st[0], 1 - st[1], 1}};
}

static void surface_shade(const Surface *surface, const Uniforms *uniforms, Lattice lattice,
                          bool with_matte, Cell *cells, Fragment *pixels)
{
    const float weight = 255.0f / (float)(lattice.side * lattice.side);
    for (int i = 0; i < lattice.count; i++)
        cells[i].color = cells[i].matte = (Vector){0};
    for (int k = 0; k < surface->count; k++) {
        const Recording *recording = surface->recordings[k];
        Vec3 colors[BATCH_VECTORS], aside[BATCH_VECTORS];
        port_shade_surface(uniforms, recording->part, uniforms->frame.sampler, &recording->varyings,
                           recording->vectors, colors, with_matte || pixels ? aside : NULL);
        for (int i = 0; i < recording->shown_count; i++) {
            const unsigned at = recording->shown[i].fragment;
            Cell *cell = &cells[recording->shown[i].cell];
            cell->color += weight * lane_of(colors[at / LANES], at);
            if (with_matte)
                cell->matte += weight * lane_of(aside[at / LANES], at);
            if (pixels)
                pixels[recording->shown[i].pixel] =
                    fragment_of(&uniforms->frame, recording, at, lane_of(aside[at / LANES], at));
        }
    }
}

/* Quads of the background on their way to the shader. */
typedef struct {
    Floats x[BATCH_VECTORS], y[BATCH_VECTORS]; /* on the screen, from -1 to 1 */
    Cell *cells[BATCH_PIXELS / 4];
    int count;
} Quads;

static void quads_flush(Quads *quads, const Uniforms *uniforms, float weight)
{
    const int group = GROUP_VECTORS * LANES / 4;
    const int vectors = (quads->count + group - 1) / group * GROUP_VECTORS;
    Vec3 directions[BATCH_VECTORS], colors[BATCH_VECTORS];
    if (vectors == 0)
        return;
    for (int i = 0; i < vectors; i++)
        directions[i] = vec3_transform(&uniforms->screen_to_cube,
                                       (Vec3){quads->x[i], quads->y[i], floats_all(1)});
    port_shade_background(uniforms, directions, vectors, colors);
    for (unsigned i = 0; i < 4 * (unsigned)quads->count; i++)
        quads->cells[i / 4]->color += weight * lane_of(colors[i / LANES], i);
    quads->count = 0;
}

static void room_shade(const Uniforms *uniforms, Lattice lattice, const bool *wanted, Cell *cells)
{
    typedef float Four __attribute__((vector_size(16), may_alias));
    const Vector right = {0.5f, 1.5f, 0.5f, 1.5f}, down = {0.5f, 0.5f, 1.5f, 1.5f};
    const float per_x = 2 / (float)lattice.width, per_y = 2 / (float)lattice.height;
    const int side = lattice.side;
    const float weight = 255.0f / (float)(side * side);

    Quads quads = {.count = 0};
    for (int i = 0; i < lattice.count; i++) {
        if (wanted && !wanted[i])
            continue;
        const int left = i % lattice.columns * side, top = i / lattice.columns * side;
        cells[i].color = (Vector){0};
        for (int y = top; y < top + side; y += 2) {
            for (int x = left; x < left + side; x += 2) {
                ((Four *)quads.x)[quads.count] = per_x * ((float)x + right) - 1;
                ((Four *)quads.y)[quads.count] = 1 - per_y * ((float)y + down);
                quads.cells[quads.count] = &cells[i];
                if (++quads.count == BATCH_PIXELS / 4)
                    quads_flush(&quads, uniforms, weight);
            }
        }
    }
    quads_flush(&quads, uniforms, weight);
}

const CellKernels LANES_NAME(cell_kernels) = {surface_record, surface_shade, room_shade};
