#include "check/painter.h"

#include <stdlib.h>

#include "base/memory.h"
#include "check/catalogue.h"
#include "render/supersample.h"

enum { KEPT_TEXELS = 32 << 20 }; /* in the first levels of edited textures, between pictures */

struct EditedTexture {
    EditedTexture *older;
    const Texture *source;
    unsigned edits;
    Texture texture;
};

static int64_t level_texels(const Texture *texture, int level)
{
    const Image *image = &texture->images[0][level];
    return (int64_t)texture->faces * image->width * image->height;
}

/* Keeps the newest, up to so many texels. */
static void textures_trim(Painter *painter, int64_t texels)
{
    for (EditedTexture **link = &painter->textures; *link;) {
        EditedTexture *edited = *link;
        texels -= level_texels(&edited->texture, 0);
        if (texels > 0) {
            link = &edited->older;
            continue;
        }
        *link = edited->older;
        texture_free(&edited->texture);
        free(edited);
    }
}

/* Points `*texture`, which may be NULL or empty, at its edited copy. */
static bool texture_replace(Painter *painter, const Texture **texture, unsigned edits, Error *error)
{
    const Texture *source = *texture;
    if (!source || !source->faces)
        return true;
    int first = 0;
    while (painter->texel_limit && first + 1 < source->levels &&
           level_texels(source, first) > painter->texel_limit)
        first++;
    if (!edits && !first)
        return true;

    EditedTexture *edited = painter->textures;
    while (edited && (edited->source != source || edited->edits != edits))
        edited = edited->older;
    if (!edited) {
        edited = memory_alloc(1, sizeof *edited, error);
        if (!edited)
            return false;
        *edited = (EditedTexture){.older = painter->textures, .source = source, .edits = edits};
        if (!texture_edited(source, first, edits, &edited->texture, error)) {
            texture_free(&edited->texture);
            free(edited);
            return false;
        }
        painter->textures = edited;
    }
    *texture = &edited->texture;
    return true;
}

static bool textures_replace(Painter *painter, Change change, Frame *frame, Part *parts,
                             Error *error)
{
    textures_trim(painter, KEPT_TEXELS);
    const bool dudv = frame->technique == TECHNIQUE_DUDV;
    bool ok = texture_replace(painter, &frame->environment, change.cube, error) &&
              texture_replace(painter, &frame->dudv.map, change.dudv, error) &&
              texture_replace(painter, &frame->dudv.picture, change.env2d, error);
    for (int i = 0; ok && i < frame->mesh->part_count; i++) {
        parts[i] = frame->parts[i];
        ok = (dudv || texture_replace(painter, &parts[i].normal_map, change.normals, error)) &&
             texture_replace(painter, &parts[i].color_map, change.colors, error);
    }
    frame->parts = parts;
    return ok;
}

/* The copy owns its vertices, and borrows the rest. */
static bool mesh_replace(Painter *painter, unsigned edits, Frame *frame, Error *error)
{
    if (!edits)
        return true;
    Mesh *mesh = &painter->meshes[edits];
    if (!mesh->vertices) {
        *mesh = *frame->mesh;
        mesh->vertices = vertices_edited(frame, edits, error);
        mesh->serial = serial_next();
    }
    frame->mesh = mesh;
    return mesh->vertices != NULL;
}

bool painter_draw(Painter *painter, Change change, int samples, Image *picture, Error *error)
{
    if (change.object && !painter_mask(painter, error))
        return false;
    Frame frame = painter->frame;
    const Quirks quirks = quirks_of(&frame, change.frame);
    const bool hooked = change_needs_quirks(change, frame.technique);
    if (hooked)
        cpu_renderer_hook(painter->renderer, (FragmentHook){quirks_apply, &quirks});
    frame_edit(&frame, change.frame);
    Part *parts = memory_alloc((size_t)frame.mesh->part_count, sizeof *parts, error);
    const bool ok = parts && textures_replace(painter, change, &frame, parts, error) &&
                    mesh_replace(painter, change.mesh, &frame, error) &&
                    picture_render(painter->renderer, &frame, samples, picture, error);
    free(parts);
    if (hooked)
        cpu_renderer_hook(painter->renderer, (FragmentHook){0});
    if (ok) {
        image_edit(picture, change.object, &painter->mask);
        image_edit(picture, change.picture, NULL);
    }
    return ok;
}

const Image *painter_mask(Painter *painter, Error *error)
{
    if (painter->mask.data)
        return &painter->mask;

    /* No unit vector shows as black. */
    Frame frame = painter->frame;
    frame.view = VIEW_TANGENT;
    frame.plain_background = true;
    frame.background_color = (vec3s){{0, 0, 0}};
    const Image *drawn = renderer_draw_and_read(painter->renderer, &frame, error);
    if (!drawn || !image_alloc(&painter->mask, frame.width, frame.height, 1, SAMPLE_U8, error))
        return NULL;
    const uint8_t *pixel = drawn->data;
    uint8_t *covered = painter->mask.data;
    for (size_t i = 0; i < (size_t)frame.width * frame.height; i++, pixel += 4)
        covered[i] = pixel[0] || pixel[1] || pixel[2] ? 255 : 0;
    return &painter->mask;
}

void painter_free(Painter *painter)
{
    textures_trim(painter, 0);
    for (int i = 0; i < MESH_EDIT_COMBINATIONS; i++)
        free(painter->meshes[i].vertices);
    image_free(&painter->mask);
    *painter = (Painter){0};
}

typedef struct {
    Renderer base, *cpu;
    Change change;
    Image picture;
} Mistaken;

static bool mistaken_draw_steps(Renderer *renderer, const Frame *frame, Steps steps, Error *error)
{
    Mistaken *mistaken = (Mistaken *)renderer;
    if (steps.end < steps.count)
        return true;
    Painter painter = {.renderer = mistaken->cpu, .frame = *frame};
    Image drawn = {0};
    image_free(&mistaken->picture);
    const bool ok = painter_draw(&painter, mistaken->change, steps.count, &drawn, error) &&
                    image_convert(&drawn, 4, SAMPLE_U8, &mistaken->picture, error);
    image_free(&drawn);
    painter_free(&painter);
    return ok;
}

static bool mistaken_draw(Renderer *renderer, const Frame *frame, Error *error)
{
    return mistaken_draw_steps(renderer, frame, (Steps){1, 0, 1}, error);
}

static void mistaken_finish(Renderer *renderer)
{
    (void)renderer;
}

static Image *mistaken_read(Renderer *renderer, Error *error)
{
    (void)error;
    return &((Mistaken *)renderer)->picture;
}

static void mistaken_destroy(Renderer *renderer)
{
    Mistaken *mistaken = (Mistaken *)renderer;
    mistaken->cpu->destroy(mistaken->cpu);
    image_free(&mistaken->picture);
    free(mistaken);
}

Renderer *mistaken_renderer_create(uint64_t mistakes, Error *error)
{
    Mistaken *mistaken = memory_zeroed(1, sizeof *mistaken, error);
    if (!mistaken || !(mistaken->cpu = cpu_renderer_create(0, error))) {
        free(mistaken);
        return NULL;
    }
    mistaken->base = (Renderer){.draw = mistaken_draw,
                                .draw_steps = mistaken_draw_steps,
                                .finish = mistaken_finish,
                                .read = mistaken_read,
                                .destroy = mistaken_destroy,
                                .description = "CPU, with mistakes"};
    for (int row = 0; row < MISTAKE_COUNT; row++)
        if (mistakes >> row & 1)
            mistaken->change = change_join(mistaken->change, catalogue[row].variants[0].change);
    return &mistaken->base;
}
