/* One tile from start to end: find what each pixel shows, gather the quads of each triangle into
 * batches, interpolate and shade them, and store the colours in the picture. */
#include "base/lanes_quads.h"
#include "render/cpu/raster.h"
#include "render/cpu/shader.h"

#include <cglm/struct/mat3.h>
#include <cglm/struct/mat4.h>

/* Marks the place of a pixel that is shaded only for the differences within its quad. */
#define HELPER INT32_MIN

typedef struct {
    const Job *job;
    Box box;
    mat3s rotation;
    Plane ray_x, ray_y; /* a pixel sees the points (ray_x, ray_y, -1) times w */

    /* The batch that is being gathered. */
    const Maps *maps; /* NULL for the background */
    int count;
    int32_t places[BATCH_PIXELS + LANES];
    Varyings varyings;

    int32_t visible[TILE_PIXELS + LANES]; /* the places of one piece's quads */
    Ints colors[TILE_BLOCKS];
    Raster raster;
} Tile;

/* ---- Batches ---- */

static void batch_shade(Tile *tile)
{
    const int count = tile->count;
    if (count == 0)
        return;
    Ints pixels[BATCH_VECTORS];
    const int vectors = (count + LANES - 1) / LANES;
    if (tile->maps)
        shade_surface(tile->job, tile->maps, &tile->varyings, vectors, pixels);
    else
        shade_background(tile->job, &tile->varyings, vectors, pixels);

    for (int i = 0; i < count; i += 4) {
        Quad *to = (Quad *)tile->colors + quad_slot(tile->places[i] & ~HELPER) / 4;
        Quad places;
        memcpy(&places, &tile->places[i], sizeof places);
        const Quad helpers = places >> 31;
        *to = (*to & helpers) | (((const Quad *)pixels)[i / 4] & ~helpers);
    }
    tile->count = 0;
}

/* A batch may mix triangles, but not maps. */
static void batch_use_maps(Tile *tile, const Maps *maps)
{
    if (maps != tile->maps)
        batch_shade(tile);
    tile->maps = maps;
}

/* Takes in up to a vector of the `remaining` pixels whose varyings were just stored, and returns
 * how many. */
LANES_INLINE int batch_accept(Tile *tile, Ints places, int remaining)
{
    const int taken = int_min(int_min(remaining, LANES), BATCH_PIXELS - tile->count);
    ints_store(&tile->places[tile->count], places);
    tile->count += taken;
    if (tile->count == BATCH_PIXELS)
        batch_shade(tile);
    return taken;
}

LANES_INLINE void varying_store(Varying varying, int pixel, Floats value)
{
    ints_store((float *)varying + pixel, (Ints)value);
}

LANES_INLINE void varying3_store(Varying3 *varying, int pixel, Vec3 value)
{
    varying_store(varying->x, pixel, value.x);
    varying_store(varying->y, pixel, value.y);
    varying_store(varying->z, pixel, value.z);
}

/* ---- Interpolation ---- */

/* What the vertex shader makes of a vertex. Only the triangles that show ever need it. */
typedef struct {
    vec3s tangent, bitangent, normal;
    float s, t;
} Attributes;

LANES_INLINE Attributes attributes_of(const Tile *tile, uint32_t index)
{
    const Frame *frame = tile->job->frame;
    const Vertex *vertex = &frame->mesh->vertices[index];
    const vec3s tangent = glms_mat3_mulv(tile->rotation, vertex->tangent);
    const vec3s normal = glms_mat3_mulv(tile->rotation, vertex->normal);

    /* Multiplying by w here, and dividing by it in each pixel, undoes perspective correction. */
    const float w = frame->affine ? -glms_mat4_mulv3(frame->model_view, vertex->position, 1).z : 1;
    return (Attributes){
        .tangent = tangent,
        .bitangent = glms_vec3_scale(glms_vec3_cross(normal, tangent), vertex->handedness),
        .normal = normal,
        .s = vertex->uv.x * frame->tiles.x * w,
        .t = (1 - vertex->uv.y * frame->tiles.y) * w,
    };
}

LANES_INLINE Floats mix(const Floats weights[2], float a, float b, float c)
{
    return a + weights[0] * (b - a) + weights[1] * (c - a);
}

LANES_INLINE Vec3 mix3(const Floats weights[2], vec3s a, vec3s b, vec3s c)
{
    return (Vec3){mix(weights, a.x, b.x, c.x), mix(weights, a.y, b.y, c.y),
                  mix(weights, a.z, b.z, c.z)};
}

LANES_INLINE Floats places_x(Ints places)
{
    return floats_of(places & (TILE_WIDTH - 1));
}

LANES_INLINE Floats places_y(Ints places)
{
    return floats_of(places & (TILE_PIXELS - TILE_WIDTH)) * (1.0f / TILE_WIDTH);
}

LANES_INLINE Vec3 ray_through(const Tile *tile, Floats x, Floats y)
{
    return (Vec3){tile->ray_x.at_origin + tile->ray_x.per_x * x,
                  tile->ray_y.at_origin + tile->ray_y.per_y * y, floats_all(-1)};
}

static void piece_interpolate(Tile *tile, const Piece *piece, int count)
{
    const Frame *frame = tile->job->frame;
    const uint32_t *three = frame->mesh->indices + 3 * (size_t)piece->source.triangle;
    const Attributes a = attributes_of(tile, three[0]), b = attributes_of(tile, three[1]),
                     c = attributes_of(tile, three[2]);
    Varyings *out = &tile->varyings;

    for (int done = 0; done < count;) {
        const Ints places = ints_load(&tile->visible[done]);
        const Floats x = places_x(places), y = places_y(places);
        const Floats inverse_w = plane_at(piece->inverse_w, x, y), w = 1 / inverse_w;
        const Floats weights[2] = {plane_at(piece->weights_over_w[0], x, y) * w,
                                   plane_at(piece->weights_over_w[1], x, y) * w};
        const Floats uv_scale = frame->affine ? inverse_w : floats_all(1);

        const int at = tile->count;
        varying3_store(&out->position, at, vec3_scale(ray_through(tile, x, y), w));
        varying3_store(&out->tangent, at, mix3(weights, a.tangent, b.tangent, c.tangent));
        varying3_store(&out->bitangent, at, mix3(weights, a.bitangent, b.bitangent, c.bitangent));
        varying3_store(&out->normal, at, mix3(weights, a.normal, b.normal, c.normal));
        varying_store(out->s, at, mix(weights, a.s, b.s, c.s) * uv_scale);
        varying_store(out->t, at, mix(weights, a.t, b.t, c.t) * uv_scale);
        varying_store(out->facing, at, floats_all(piece->back ? -1 : 1));
        done += batch_accept(tile, places, count - done);
    }
}

/* ---- Gathering what shows ---- */

/* Appends to tile->visible the quads of a block in which `owner` has a pixel. */
LANES_INLINE int visible_add(Tile *tile, int count, int place, Ints owned)
{
    const Ints places = place + block_y() * TILE_WIDTH + block_x();
    return count + quads_keep(&tile->visible[count], places | (~owned & HELPER), owned);
}

LANES_INLINE Ints block_owned(const Tile *tile, int place, int owner)
{
    return tile->raster.owners[quad_slot((unsigned)place) / LANES] == owner;
}

static void pieces_shade(Tile *tile)
{
    Raster *raster = &tile->raster;
    for (int i = 0, touched = 0; i < raster->piece_count; i++) {
        const Piece *piece = &raster->pieces[i];
        const int owner = raster->first_owner + i;
        int count = 0;
        for (const int end = piece->touched_end; touched < end; touched++) {
            const int place = raster->touched[touched];
            count = visible_add(tile, count, place, block_owned(tile, place, owner));
        }
        if (count > 0) {
            batch_use_maps(tile, &tile->job->maps[piece->source.part]);
            piece_interpolate(tile, piece, count);
        }
    }
    raster_forget_pieces(raster);
}

static void background_shade(Tile *tile, bool everywhere)
{
    int count = 0;
    for (int y = 0; y <= tile->box.top - tile->box.bottom; y += 2) {
        for (int x = 0; x <= tile->box.right - tile->box.left; x += BLOCK_WIDTH) {
            const int place = y * TILE_WIDTH + x;
            const Ints owned =
                everywhere ? ints_all(-1) : block_owned(tile, place, OWNER_BACKGROUND);
            count = visible_add(tile, count, place, owned);
        }
    }

    batch_use_maps(tile, NULL);
    for (int done = 0; done < count;) {
        const Ints places = ints_load(&tile->visible[done]);
        const Vec3 ray = ray_through(tile, places_x(places), places_y(places));
        varying3_store(&tile->varyings.position, tile->count, ray);
        done += batch_accept(tile, places, count - done);
    }
}

/* If a tile has more pieces than its lists hold, those so far are shaded to make room. */
static void triangles_draw(Tile *tile, int column, int row)
{
    const Job *job = tile->job;
    raster_begin(&tile->raster, job->frame, tile->box);
    for (int slice = 0; slice < job->bins->slices; slice++) {
        const Bin *bin = bins_at(job->bins, slice, column, row);
        for (uint32_t done = 0; done < bin->count;) {
            done += raster_add(&tile->raster, job, bin->items + done, bin->count - done);
            if (done < bin->count)
                pieces_shade(tile);
        }
    }
    pieces_shade(tile);
}

/* ---- The picture, whose top row comes first ---- */

LANES_INLINE void pixels_store(Image *picture, Box box, int x, int y, Ints pixels)
{
    int32_t *to = (int32_t *)picture->data + (size_t)(picture->height - 1 - y) * picture->width + x;
    if (x + LANES - 1 <= box.right)
        ints_store(to, pixels);
    else
        for (int i = 0; x + i <= box.right; i++)
            to[i] = pixels[i];
}

static void picture_fill(Image picture, Box box, Ints color)
{
    for (int y = box.top; y >= box.bottom; y--)
        for (int x = box.left; x <= box.right; x += LANES)
            pixels_store(&picture, box, x, y, color);
}

static void picture_store(Image picture, Box box, const Ints *colors)
{
    for (int y = box.bottom; y <= box.top; y += 2) {
        const Ints *blocks = colors + (y - box.bottom) * TILE_WIDTH / LANES;
        for (int x = box.left; x <= box.right; x += LANES, blocks += 2) {
            Ints lower, upper;
            quads_unzip(blocks[0], blocks[1], &lower, &upper);
            pixels_store(&picture, box, x, y, lower);
            if (y < box.top)
                pixels_store(&picture, box, x, y + 1, upper);
        }
    }
}

/* ---- The tile ---- */

static bool tile_is_empty(const Bins *bins, int column, int row)
{
    for (int slice = 0; slice < bins->slices; slice++)
        if (bins_at(bins, slice, column, row)->count > 0)
            return false;
    return true;
}

/* The projection, run backwards from the pixel centres: ndc = scale * ray - shift. */
static void tile_begin(Tile *tile, const Job *job, Box box)
{
    const Frame *frame = job->frame;
    const FrameMatrix *projection = &frame->projection;
    const float pixel_x = 2.0f / (float)frame->width, pixel_y = 2.0f / (float)frame->height;
    const float ndc_x = ((float)box.left + 0.5f) * pixel_x - 1;
    const float ndc_y = ((float)box.bottom + 0.5f) * pixel_y - 1;
    tile->ray_x =
        (Plane){(ndc_x + projection->m20) / projection->m00, pixel_x / projection->m00, 0};
    tile->ray_y =
        (Plane){(ndc_y + projection->m21) / projection->m11, 0, pixel_y / projection->m11};
    tile->rotation = glms_mat4_pick3(frame->model_view);
    tile->job = job;
    tile->box = box;
    tile->maps = NULL;
    tile->count = 0;
}

void LANES_NAME(tile_draw)(const Job *job, int column, int row)
{
    const Frame *frame = job->frame;
    const int left = column * TILE_WIDTH, bottom = row * TILE_HEIGHT;
    const Box box = {left, bottom, int_min(left + TILE_WIDTH, frame->width) - 1,
                     int_min(bottom + TILE_HEIGHT, frame->height) - 1};
    const Ints plain = pixel_of(vec3_all(frame->background_color));
    const bool empty = tile_is_empty(job->bins, column, row);
    if (empty && frame->plain_background) {
        picture_fill(*job->picture, box, plain);
        return;
    }

    Tile tile;
    tile_begin(&tile, job, box);
    for (int i = 0; i < TILE_BLOCKS; i++)
        tile.colors[i] = plain;
    if (!empty)
        triangles_draw(&tile, column, row);
    if (!frame->plain_background)
        background_shade(&tile, empty);
    batch_shade(&tile);
    picture_store(*job->picture, box, tile.colors);
}
