/* Measures how far a port's drawing is from the picture. */
#ifndef EMBM_CHECK_COMPARISON_H
#define EMBM_CHECK_COMPARISON_H

#include "check/cells.h"

/* The sizes at which a port is drawn. A small one is quick, and forgives a pose that is a little
 * off. LEVEL_FINE is the picture's own size, unless that is very large. */
typedef enum { LEVEL_TINY, LEVEL_COARSE, LEVEL_MEDIUM, LEVEL_FINE, LEVEL_COUNT } Level;

typedef enum {
    METRIC_COLORS,  /* the mean distance between the colours */
    METRIC_GAINS,   /* the share of the picture's contrast that is left when each channel gets the
                       gains and the offset that suit it: for the light and the reflection apart */
    METRIC_PATTERN, /* the same with other gains in each block of cells, so that no tone curve,
                       light or material hides the pattern */
    METRIC_OUTLINE, /* the area between the object's outline and the silhouette, as a share */
} Metric;

/* Each is the share of a cell. */
typedef struct {
    float object;     /* on or beside the object, and so not compared as background */
    float overlay;    /* under a panel, and so not compared at all */
    float silhouette; /* seen to differ from the background */
} Mask;

/* Every array has an item for each cell. */
typedef struct {
    Lattice lattice;
    vec3s *picture;
    Mask *masks;

    /* Of the last drawing. An object's cell is compared only if the object fills it. */
    Cell *cells[SIDE_COUNT];
    bool *compared;
    vec3s *residuals;

    Surface surface;
    Port posed; /* the port that the surface was recorded for */
    bool recorded;
} Grid;

/* The colours that a correct driver may give one cell. */
typedef struct {
    vec3s low, high;
    float slack; /* beyond those */
    bool compared;
} ColorRange;

/* A failure is kept, and every error after it is infinite, so that a search need not check. */
typedef struct {
    Frame scene;  /* with the viewport's size */
    Image pixels; /* the viewport at LEVEL_FINE */
    Grid grids[LEVEL_COUNT];
    ColorRange *ranges[SIDE_COUNT]; /* at LEVEL_FINE; see tolerance.h */
    bool has_silhouette;
    uint64_t room_faults; /* the background's FaultSet, which the object is likely to share */
    Values free_values;   /* those that a crop explains, and that are therefore no fault */

    /* After METRIC_GAINS or METRIC_PATTERN: the share of the picture's variance that the light
     * explains, and the share of the rest that the reflection explains. */
    float light_share, reflection_share;

    Renderer *cpu;
    Uniforms uniforms;
    Error *error;
    bool failed;
} Comparison;

/* What a fit minimises. */
typedef struct {
    Comparison *comparison;
    Side side;
    Level level;
    Metric metric;
} Objective;

/* The picture has three channels of SAMPLE_U8, and the scene's size. Returns NULL on failure. */
Comparison *comparison_create(const Frame *scene, const Image *picture, Error *error);
void comparison_free(Comparison *comparison);

/* Zeroed memory. Without any, returns NULL and marks the comparison as failed. */
void *comparison_alloc(Comparison *comparison, int count, size_t size);

/* Each carries a change to the other levels: of `pixels`, and of the masks at LEVEL_FINE. */
void comparison_spread_pixels(Comparison *comparison);
void comparison_spread_masks(Comparison *comparison);

/* Fills the grid's cells and `compared`. At LEVEL_FINE, the background is drawn in every cell. */
void objective_draw(Objective objective, const Port *port);

/* Draws the port, fills the grid's residuals too, and returns the error. */
float objective_error(Objective objective, const Port *port);

static inline Grid *objective_grid(Objective objective)
{
    return &objective.comparison->grids[objective.level];
}

/* The root of the mean square of the three channels. */
static inline float color_length(vec3s color)
{
    return sqrtf((color.x * color.x + color.y * color.y + color.z * color.z) / 3);
}

#endif
