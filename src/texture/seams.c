#include "texture/seams.h"

#include <math.h>

#include "texture/cube.h"

enum { SAMPLES = 64 }; /* along an edge */

/* A gap is clearly smaller than another at this fraction of it. */
#define CLEARLY 0.6f

/* Along four seams, this gap is a mean of about 4 grey levels. */
#define VISIBLE_GAP 4.0f

/* Clockwise. Each edge runs clockwise too, so two edges that meet run against each other. */
enum { TOP, RIGHT, BOTTOM, LEFT, EDGES };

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

/* Where the seams round the top and round the bottom begin in seams[], and where all end. */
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

/* One side of a seam, or a line that lies so far inside it. */
typedef struct {
    const Patch *patch;
    int edge;
    bool backwards;
    float inset;
} Line;

static void line_color(Line line, float along, float color[3])
{
    const float at = line.backwards ? 1 - along : along, in = line.inset;
    const float x[EDGES] = {at, 1 - in, 1 - at, in}, y[EDGES] = {in, at, 1 - in, 1 - at};
    color_at(line.patch, x[line.edge], y[line.edge], color);
}

/* The size of the difference between two lines. Sums of four samples let fine detail cancel. */
static float lines_gap(Line a, Line b)
{
    float gap = 0, sums[3] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        float a_color[3], b_color[3];
        line_color(a, ((float)i + 0.5f) / SAMPLES, a_color);
        line_color(b, ((float)i + 0.5f) / SAMPLES, b_color);
        for (int c = 0; c < 3; c++) {
            sums[c] = (i % 4 ? sums[c] : 0) + a_color[c] - b_color[c];
            gap += i % 4 == 3 ? fabsf(sums[c]) : 0;
        }
    }
    return gap;
}

static float edges_gap(const Patch *a, int a_edge, const Patch *b, int b_edge)
{
    return lines_gap((Line){a, a_edge, false, 0}, (Line){b, b_edge, true, 0});
}

/* The gap that the face's own detail makes beside an edge. */
static float edge_detail(const Patch *face, int edge)
{
    const float inset = fmaxf(1.5f / (float)face->width, 1 / 64.0f);
    return lines_gap((Line){face, edge, false, 0}, (Line){face, edge, false, fminf(inset, 1)});
}

/* The gap along some seams, if the first face of each seam were turned clockwise by quarters. */
static float seams_gap(const Patch *faces, int first, int end, int turns)
{
    float gap = 0;
    for (int i = first; i < end; i++)
        gap += edges_gap(&faces[seams[i].face], (seams[i].edge + EDGES - turns) % EDGES,
                         &faces[seams[i].other_face], seams[i].other_edge);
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
            if (left > 0)
                gap += edges_gap(&cell, LEFT, &(Patch){image, left - side, top, side, side, {0}},
                                 RIGHT);
            if (top > 0)
                gap += edges_gap(&cell, TOP, &(Patch){image, left, top - side, side, side, {0}},
                                 BOTTOM);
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

/* Which of some ways to lay four seams is right, given the gap of each. The first way stands unless
 * another closes most of its gap. Stars and other detail can meet by chance, so the gap that closes
 * must be large for the faces' own detail, and the gap that is left must be small for it. */
static int way_choose(const Patch *faces, int first, const float *gaps, int count, bool *gaps_stay)
{
    float detail = 0;
    for (int i = first; i < first + EDGES; i++)
        detail += edge_detail(&faces[seams[i].face], seams[i].edge) +
                  edge_detail(&faces[seams[i].other_face], seams[i].other_edge);
    int best = 0;
    for (int way = 1; way < count; way++)
        best = gaps[way] < gaps[best] ? way : best;
    const float most = 1.5f * detail + VISIBLE_GAP;
    if (gaps[best] < most && gaps[best] < 0.45f * gaps[0] &&
        gaps[0] - gaps[best] > 0.4f * detail + VISIBLE_GAP)
        return best;
    /* Many skies have a plain bottom that meets nothing. */
    *gaps_stay |= gaps[0] > most && !seams_patch_is_plain(&faces[seams[first].face]);
    return 0;
}

SeamMending seams_find_mending(const Texture *cube)
{
    SeamMending mending = {0};
    Patch as_named[CUBE_FACES], exchanged[CUBE_FACES];
    for (int face = 0; face < CUBE_FACES; face++)
        exchanged[face <= FACE_NX ? FACE_NX - face : face] = as_named[face] =
            patch_of(&cube->images[face][0]);
    float gaps[EDGES] = {seams_gap(as_named, 0, TOP_SEAMS, 0),
                         seams_gap(exchanged, 0, TOP_SEAMS, 0)};
    mending.exchange = way_choose(as_named, 0, gaps, 2, &mending.gaps_stay);
    const Patch *faces = mending.exchange ? exchanged : as_named;
    for (int cap = 0; cap < 2; cap++) {
        const int first = cap ? BOTTOM_SEAMS : TOP_SEAMS;
        for (int turns = 0; turns < EDGES; turns++)
            gaps[turns] = seams_gap(faces, first, first + EDGES, turns);
        mending.turns[cap] = way_choose(faces, first, gaps, EDGES, &mending.gaps_stay);
    }
    return mending;
}

/* How much a row differs from itself, shifted by a part of the width that no tiling repeats in. */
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
