#include "texture/seams.h"

#include <math.h>

#include "texture/cube.h"

enum { SAMPLES = 64, STRETCHES = SAMPLES / 4 }; /* along an edge */

/* A gap is the difference in colour along two edges. One gap is clearly smaller than another if it
 * is under this fraction of the other. */
#define CLEARLY 0.6f

/* A face's edges in clockwise order. Each edge also runs clockwise, so two edges that meet run in
 * opposite directions. */
enum { TOP = 0, RIGHT = 1, BOTTOM = 2, LEFT = 3, EDGES = 4 };

static const struct {
    int face, edge, other_face, other_edge;
} seams[] = {
    {FACE_PZ, RIGHT, FACE_PX, LEFT},    {FACE_PX, RIGHT, FACE_NZ, LEFT},
    {FACE_NZ, RIGHT, FACE_NX, LEFT},    {FACE_NX, RIGHT, FACE_PZ, LEFT},
    {FACE_PY, BOTTOM, FACE_PZ, TOP},    {FACE_PY, RIGHT, FACE_PX, TOP},
    {FACE_PY, TOP, FACE_NZ, TOP},       {FACE_PY, LEFT, FACE_NX, TOP},
    {FACE_NY, TOP, FACE_PZ, BOTTOM},    {FACE_NY, RIGHT, FACE_PX, BOTTOM},
    {FACE_NY, BOTTOM, FACE_NZ, BOTTOM}, {FACE_NY, LEFT, FACE_NX, BOTTOM},
};

/* seams[] holds three rings of four seams: between the walls, round the top face, and round the
 * bottom face. */
enum { TOP_SEAMS = 4, BOTTOM_SEAMS = 8, ALL_SEAMS = 12 };

/* The texel at (x, y), from 0 to 1. Light is compressed, or the sun would outvote the rest. */
static void color_at(const Patch *patch, float x, float y, float color[3])
{
    const Image *image = patch->image;
    void *texel = patch_texel(patch, (int)(x * ((float)patch->width - 0.01f)),
                              (int)(y * ((float)patch->height - 0.01f)));
    image_get_span(&(Image){1, 1, image->channels, image->type, texel}, 0, 0, 1, 3, color);
    for (int c = 0; c < 3; c++)
        color[c] = color[c] > 0 ? 1 - 1 / (1 + sqrtf(color[c])) : 0;
}

/* An edge, or with an inset the line that lies so far inside it. */
typedef struct {
    const Patch *patch;
    int edge;
    float inset;
} Line;

static void line_color(Line line, float at, float color[3])
{
    const float in = line.inset;
    const float x[EDGES] = {at, 1 - in, 1 - at, in}, y[EDGES] = {in, at, 1 - in, 1 - at};
    color_at(line.patch, x[line.edge], y[line.edge], color);
}

/* The size of the difference between two edges that meet, or an edge and a line inside it, along
 * one stretch. The sum of four samples lets fine detail cancel. */
static float stretch_gap(Line a, Line b, int stretch)
{
    float sums[3] = {0};
    for (int i = 4 * stretch; i < 4 * stretch + 4; i++) {
        const float along = ((float)i + 0.5f) / SAMPLES;
        float a_color[3], b_color[3];
        line_color(a, along, a_color);
        line_color(b, b.inset > 0 ? along : 1 - along, b_color);
        for (int c = 0; c < 3; c++)
            sums[c] += a_color[c] - b_color[c];
    }
    return fabsf(sums[0]) + fabsf(sums[1]) + fabsf(sums[2]);
}

static float lines_gap(Line a, Line b)
{
    float gap = 0;
    for (int i = 0; i < STRETCHES; i++)
        gap += stretch_gap(a, b, i);
    return gap;
}

/* The gap along one stretch, where stretches are numbered through all the seams. The seam's first
 * face is turned clockwise by `turns` quarter turns. */
static float seam_stretch_gap(const Patch *faces, int stretch, int turns)
{
    const int i = stretch / STRETCHES;
    return stretch_gap((Line){&faces[seams[i].face], (seams[i].edge + EDGES - turns) % EDGES, 0},
                       (Line){&faces[seams[i].other_face], seams[i].other_edge, 0},
                       stretch % STRETCHES);
}

static float seams_gap(const Patch *faces, int first, int end, int turns)
{
    float gap = 0;
    for (int i = first * STRETCHES; i < end * STRETCHES; i++)
        gap += seam_stretch_gap(faces, i, turns);
    return gap;
}

float seams_mismatch(const Patch faces[CUBE_FACES])
{
    const float turned = seams_gap(faces, 0, ALL_SEAMS, 1) + seams_gap(faces, 0, ALL_SEAMS, 3);
    return turned > 0 ? 2 * seams_gap(faces, 0, ALL_SEAMS, 0) / turned : 1;
}

bool seams_image_runs_on(const Image *image, const Patch faces[CUBE_FACES])
{
    const int side = faces[0].width;
    float gap = 0, borders = 0;
    for (int top = 0; top < image->height; top += side) {
        for (int left = 0; left < image->width; left += side) {
            const Patch cell = {image, left, top, side, side, {0}};
            const Patch before = {image, left - side, top, side, side, {0}};
            const Patch above = {image, left, top - side, side, side, {0}};
            gap += left > 0 ? lines_gap((Line){&cell, LEFT, 0}, (Line){&before, RIGHT, 0}) : 0;
            gap += top > 0 ? lines_gap((Line){&cell, TOP, 0}, (Line){&above, BOTTOM, 0}) : 0;
            borders += (float)((left > 0) + (top > 0));
        }
    }
    return gap / borders < CLEARLY * seams_gap(faces, 0, ALL_SEAMS, 0) / ALL_SEAMS;
}

bool seams_patch_is_plain(const Patch *patch)
{
    float middle[3], color[3];
    color_at(patch, 0.5f, 0.5f, middle);
    for (int i = 0; i < SAMPLES; i++) { /* away from the rim, where JPEG bleeds */
        color_at(patch, 0.15f + 0.1f * (float)(i % 8), 0.15f + 0.1f * (float)(i >> 3), color);
        for (int c = 0; c < 3; c++)
            if (color[c] != middle[c])
                return false;
    }
    return true;
}

/* The gap that the face's own detail makes beside an edge. */
static float edge_detail(const Patch *face, int edge)
{
    const float inset = fminf(fmaxf(1.5f / (float)face->width, 1 / 64.0f), 1);
    return lines_gap((Line){face, edge, 0}, (Line){face, edge, inset});
}

/* Whether four seams meet about as well as the faces' own detail allows. */
static bool ring_meets(const Patch *faces, int first, int turns)
{
    float most = 4; /* a mean of about 4 grey levels */
    for (int i = first; i < first + EDGES; i++)
        most += 1.5f * (edge_detail(&faces[seams[i].face], seams[i].edge) +
                        edge_detail(&faces[seams[i].other_face], seams[i].other_edge));
    return seams_gap(faces, first, first + EDGES, turns) < most;
}

/* Whether a ring of seams meets in the arrangement `other`, and clearly better than in `faces`. A
 * few stars can meet by chance, so `other` must also be the better one along many more stretches
 * than `faces` is. */
static bool ring_improves(const Patch *faces, int first, const Patch *other, int turns)
{
    float gap = 0, other_gap = 0;
    int lead = 0;
    for (int i = first * STRETCHES; i < (first + EDGES) * STRETCHES; i++) {
        const float here = seam_stretch_gap(faces, i, 0), there = seam_stretch_gap(other, i, turns);
        gap += here;
        other_gap += there;
        lead += (there < CLEARLY * here) - (here < CLEARLY * there);
    }
    return other_gap < CLEARLY * gap && lead >= STRETCHES && ring_meets(other, first, turns);
}

SeamMending seams_find_mending(const Texture *cube)
{
    Patch named[CUBE_FACES], exchanged[CUBE_FACES];
    for (int face = 0; face < CUBE_FACES; face++) {
        named[face] = patch_of(&cube->images[face][0]);
        exchanged[face <= FACE_NX ? FACE_NX - face : face] = named[face];
    }
    SeamMending mending = {.exchange = ring_improves(named, 0, exchanged, 0)};
    const Patch *faces = mending.exchange ? exchanged : named;
    mending.gaps_stay = !ring_meets(faces, 0, 0) && !seams_patch_is_plain(&faces[FACE_PZ]);
    for (int cap = 0; cap < 2; cap++) {
        const int first = cap ? BOTTOM_SEAMS : TOP_SEAMS, end = first + EDGES;
        int best = 1;
        for (int turns = 2; turns < EDGES; turns++)
            best = seams_gap(faces, first, end, turns) < seams_gap(faces, first, end, best) ? turns
                                                                                            : best;
        mending.turns[cap] = ring_improves(faces, first, faces, best) ? best : 0;

        /* Many skies have a plain bottom that meets nothing. */
        mending.gaps_stay |= !ring_meets(faces, first, mending.turns[cap]) &&
                             !seams_patch_is_plain(&faces[FACE_PY + cap]);
    }
    return mending;
}

/* How much a row differs from itself, shifted by the golden ratio of the width, which matches no
 * tiling. */
static float row_variety(const Patch *patch, float y)
{
    float variety = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float here[3], there[3];
        color_at(patch, fmodf((float)i * 0.618f, 1), y, here);
        color_at(patch, fmodf((float)(i + 1) * 0.618f, 1), y, there);
        for (int c = 0; c < 3; c++)
            variety += fabsf(here[c] - there[c]);
    }
    return variety;
}

bool seams_panorama_closes(const Image *panorama)
{
    const Patch patch = patch_of(panorama);
    const float poles = (row_variety(&patch, 0) + row_variety(&patch, 1)) / 2;
    const float middle =
        (row_variety(&patch, 0.4f) + row_variety(&patch, 0.47f) + row_variety(&patch, 0.56f)) / 3;
    return panorama->channels >= 3 &&
           (panorama->type == SAMPLE_F32 || poles < CLEARLY * CLEARLY * middle);
}
