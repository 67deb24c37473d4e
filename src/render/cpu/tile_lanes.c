/* One tile from start to end: find what each pixel shows, shade the quads that show, and store the
 * colours in the picture. */
#include "render/cpu/batch.h"
#include "render/cpu/tally.h"

typedef struct {
    const Job *job;
    Box box;
    int sample;
    Ints colors[TILE_BLOCKS]; /* of this sample */
    Tally tallies[TILE_BLOCKS];
    Batch batch;
    Raster raster;
    int32_t visible[TILE_PIXELS + LANES]; /* the places of the quads in which one owner shows */
} Tile;

/* ---- What shows ---- */

/* Appends the quads of a block that have an owned pixel, and returns the new count. */
LANES_INLINE int visible_add(Tile *tile, int count, int place, Ints owned)
{
    const Ints places = place + (block_y() * TILE_WIDTH + block_x());
    return count + quads_keep(&tile->visible[count], places | (~owned & PLACE_HELPER), owned);
}

/* The pixels of a block that a facet owns and that need shading. A settled pixel (see
 * FIRST_SAMPLES) needs no shading while it shows the same triangle as when it settled. Any other
 * triangle, however thin, is shaded. */
LANES_INLINE Ints block_to_shade(Tile *tile, int place, int owner, int triangle)
{
    const unsigned block = quad_slot((unsigned)place) / LANES;
    const Ints owned = tile->raster.owners[block] == owner;
    if (tile->sample < FIRST_SAMPLES - 1)
        return owned;

    Tally *tally = &tile->tallies[block];
    if (tile->sample == FIRST_SAMPLES - 1) {
        tally->triangle = ints_select(owned, ints_all(triangle), tally->triangle);
        return owned;
    }
    const Ints settled = owned & (tally->triangle == triangle);
    tile->colors[block] = ints_select(settled, tally->first, tile->colors[block]);
    return owned & ~settled;
}

LANES_INLINE void vertices_prefetch(const Mesh *mesh, const Facet *facet)
{
    const uint32_t *three = mesh->indices + 3 * (size_t)facet->source.triangle;
    __builtin_prefetch(&mesh->vertices[three[0]].tangent);
    __builtin_prefetch(&mesh->vertices[three[1]].tangent);
    __builtin_prefetch(&mesh->vertices[three[2]].tangent);
}

static void facets_shade(Tile *tile)
{
    Raster *raster = &tile->raster;
    for (int i = 0, touched = 0; i < raster->facet_count; i++) {
        if (i + PREFETCH_AHEAD < raster->facet_count)
            vertices_prefetch(tile->job->frame->mesh, &raster->facets[i + PREFETCH_AHEAD]);
        const Facet *facet = &raster->facets[i];
        const int owner = raster->first_owner + i;
        int count = 0;
        for (const int end = facet->touched_end; touched < end; touched++) {
            const int place = raster->touched[touched];
            count = visible_add(tile, count, place,
                                block_to_shade(tile, place, owner, (int)facet->source.triangle));
        }
        if (count > 0)
            batch_add_facet(&tile->batch, facet, tile->visible, count);
    }
    batch_flush(&tile->batch);
    raster_forget_facets(raster);
}

/* If a tile has more facets than its lists hold, those so far are shaded to make room. */
static void sample_draw(Tile *tile, int column, int row)
{
    const Job *job = tile->job;
    raster_begin(&tile->raster, job->frame, tile->box, job->samples[tile->sample]);
    batch_aim(&tile->batch, tile->box, job->samples[tile->sample]);
    for (int slice = 0; slice < job->bins->slices; slice++) {
        const Bin *bin = bins_at(job->bins, slice, column, row);
        for (uint32_t done = 0; done < bin->count;) {
            done += raster_add(&tile->raster, job, bin->items + done, bin->count - done);
            if (done < bin->count)
                facets_shade(tile);
        }
    }
    facets_shade(tile);
}

/* Moves a sample's colours into the tallies. */
static void sample_tally(Tile *tile)
{
    const int sample = tile->sample;
    const bool may_settle = tile->job->sample_count > FIRST_SAMPLES;
    const uint8_t tolerance = tally_tolerance(tile->job->sample_count);
    for (int i = 0; i < TILE_BLOCKS; i++) {
        Tally *tally = &tile->tallies[i];
        const Ints colors = tile->colors[i];
        tile->colors[i] = ints_all(0);
        if (sample == 0)
            *tally = (Tally){.first = colors, .triangle = ints_all(NO_TRIANGLE)};
        tally_add(tally, colors);
        if (may_settle && sample < FIRST_SAMPLES)
            tally_compare(tally, colors, tolerance);
        if (may_settle && sample == FIRST_SAMPLES - 1)
            tally_settle(tally);
    }
}

/* The background is drawn once, behind the pixels that some sample left uncovered. */
static void samples_resolve(Tile *tile)
{
    const int count = tile->job->sample_count;
    for (int i = 0; i < TILE_BLOCKS; i++)
        tile->colors[i] = tally_uncovered(&tile->tallies[i], count) == 0;
    background_shade(tile->job, tile->box, tile->colors);
    for (int i = 0; i < TILE_BLOCKS; i++)
        tile->colors[i] = tally_mean(&tile->tallies[i], count, tile->colors[i]);
}

/* ---- The picture ---- */

LANES_INLINE void pixels_store(Image *picture, Box box, int x, int y, Ints pixels)
{
    int32_t *to = (int32_t *)picture->data + (size_t)y * picture->width + x;
    if (x + LANES - 1 <= box.right)
        ints_store(to, pixels);
    else
        for (int i = 0; x + i <= box.right; i++)
            to[i] = pixels[i];
}

static void picture_fill(Image picture, Box box, Ints color)
{
    for (int y = box.top; y <= box.bottom; y++)
        for (int x = box.left; x <= box.right; x += LANES)
            pixels_store(&picture, box, x, y, color);
}

static void picture_store(Image picture, Box box, const Ints *colors)
{
    for (int y = box.top; y <= box.bottom; y += 2) {
        const Ints *blocks = colors + (y - box.top) * TILE_WIDTH / LANES;
        for (int x = box.left; x <= box.right; x += LANES, blocks += 2) {
            Ints upper, lower;
            quads_unzip(blocks[0], blocks[1], &upper, &lower);
            pixels_store(&picture, box, x, y, upper);
            if (y < box.bottom)
                pixels_store(&picture, box, x, y + 1, lower);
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

/* The pixels of the tiles from `column` to just before `end`. */
static Box tiles_box(const Frame *frame, int column, int end, int row)
{
    return (Box){column * TILE_WIDTH, row * TILE_HEIGHT,
                 int_min(end * TILE_WIDTH, frame->width) - 1,
                 int_min((row + 1) * TILE_HEIGHT, frame->height) - 1};
}

/* Memory is written faster in long runs, so the first of a run of empty tiles fills them all. */
static void empty_tiles_fill(const Job *job, int column, int row, Ints color)
{
    if (column > 0 && tile_is_empty(job->bins, column - 1, row))
        return;
    int end = column + 1;
    while (end < job->bins->columns && tile_is_empty(job->bins, end, row))
        end++;
    picture_fill(*job->picture, tiles_box(job->frame, column, end, row), color);
}

void LANES_NAME(tile_draw)(const Job *job, int column, int row)
{
    const Frame *frame = job->frame;
    const bool empty = tile_is_empty(job->bins, column, row);
    if (empty && frame->plain_background) {
        empty_tiles_fill(job, column, row, pixel_of(vec3_all(frame->background_color)));
        return;
    }

    Tile tile; /* an initialiser would clear its arrays */
    tile.job = job;
    tile.box = tiles_box(frame, column, column + 1, row);
    memset(tile.colors, 0, sizeof tile.colors);
    if (!empty)
        batch_begin(&tile.batch, job, tile.colors);

    const int samples = empty ? 0 : job->sample_count;
    for (tile.sample = 0; tile.sample < samples; tile.sample++) {
        sample_draw(&tile, column, row);
        if (samples > 1)
            sample_tally(&tile);
    }
    if (samples > 1)
        samples_resolve(&tile);
    else
        background_shade(job, tile.box, tile.colors);
    picture_store(*job->picture, tile.box, tile.colors);
}
