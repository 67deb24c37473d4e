/* The state of one check, and the measures of how far a port's drawing is from the picture. */
#ifndef EMBM_CHECK_COMPARISON_H
#define EMBM_CHECK_COMPARISON_H

#include "check/cells.h"
#include "check/check.h"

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

/* A cell's mask has its shares that are on or beside the object, under an overlay, and seen to
 * differ from the background. */
enum { MASK_OBJECT, MASK_OVERLAY, MASK_SILHOUETTE };

/* Every array has an item for each cell. */
typedef struct {
    Lattice lattice;
    Vector *picture, *masks;
    Cell *cells[SIDE_COUNT]; /* these three are of the last drawing */
    bool *compared;          /* an object's cell only if the object fills it */
    Vector *residuals;
    Surface surface;
    Port posed; /* the port that the surface was recorded for */
} Grid;

/* The colours that a correct driver may give one cell at LEVEL_FINE. */
typedef struct {
    Vector centre, radius; /* in each channel */
    float slack;           /* beyond the radius */
    bool compared;
} ColorRange;

/* A failure is kept, and every error after it is infinite, so that a search need not check. */
typedef struct {
    const CheckParams *params;
    Report *report;
    SideReport *room, *object; /* the report's sides */
    Frame scene;               /* with the viewport's size, and any plain background as found */
    Image pixels;              /* the viewport at LEVEL_FINE */
    Grid grids[LEVEL_COUNT], *fine;
    ColorRange *ranges[SIDE_COUNT];

    bool has_background; /* most of the background was found */
    bool has_silhouette, outline_fits;
    bool room_shows;        /* the background is the room, and its pattern is explained */
    bool is_solved;         /* a finding explains the object, but no port draws that */
    bool hides_fov;         /* the picture is cropped at an unknown scale */
    bool was_srgb;          /* a step's picture had passed through the sRGB curve */
    bool is_strict;         /* STRICT_VALUES may move the picture by STRICT_PIXELS at most */
    FaultSet shared_faults; /* the background's, while the object is sought */

    /* After METRIC_GAINS or METRIC_PATTERN: the share of the picture's variance that the light
     * explains, and the share of the rest that the reflection explains. */
    float light_share, reflection_share;

    Renderer *cpu;
    Uniforms uniforms;
    Error *error;
    bool failed;
} Check;

/* What a fit minimises. */
typedef struct {
    Check *check;
    Side side;
    Level level;
    Metric metric;
} Objective;

#define ON_ROOM(check, level, metric) ((Objective){check, SIDE_BACKGROUND, level, metric})
#define ON_OBJECT(check, level, metric) ((Objective){check, SIDE_OBJECT, level, metric})

#define ERROR_FLOOR 0.7f /* smaller errors of colour are rounding, which a fit must not chase */

/* The size of a difference of colours: the root of the mean square of its channels. */
#define COLOR_LENGTH(color) (length(color) * 0.57735f)

/* ---- comparison.c ---- */

float object_pixels(const Frame *scene); /* about how many lie across the object */

/* Prepares the grids for a picture of the scene's size. comparison_end() follows, also on failure.
 */
bool comparison_begin(Check *check, const Image *picture);
void comparison_end(Check *check);

/* Zeroed memory. Without any, returns NULL and marks the check as failed. */
void *check_alloc(Check *check, int count, size_t size);

/* Carries a change of `pixels`, or of the masks at LEVEL_FINE, to all grids. */
void grids_update(Check *check, bool pixels_changed);

/* Fills the grid's cells and `compared`. At LEVEL_FINE, the background is drawn in every cell. */
void objective_draw(Objective objective, const Port *port);

/* Draws the port, fills the grid's residuals too, and returns the error. */
float objective_error(Objective objective, const Port *port);

/* ---- tolerance.c ---- */

/* Sets one side's ranges and tests the picture. The port gets the filtering that suits best. */
Residue port_test(Check *check, Side side, Port *port);

/* Centres each range on the colour that the side's cell at LEVEL_FINE now has. */
void ranges_move(Check *check, Side side, float slack_factor);

/* Tests the picture against the side's ranges; or with `drawn`, the last drawing at LEVEL_FINE. */
Residue ranges_test(const Check *check, Side side, bool drawn);

bool range_holds(const ColorRange *range, Vector color);

#endif
