/* Decides whether a drawing explains the picture. The drawing is made with every kind of texture
 * filter, which gives each cell the range of colours that a correct driver may give it. So the test
 * is strict where the scene is smooth, and lenient where it sparkles. */
#ifndef EMBM_CHECK_TOLERANCE_H
#define EMBM_CHECK_TOLERANCE_H

#include "check/comparison.h"
#include "check/viewport.h"

/* What is left between one side of the picture and a drawing. */
typedef struct {
    float mean, tolerance; /* the mean error, and the mean error that a cell may have */
    float outliers;        /* the share of the cells that are out of their ranges */
    Viewport box;          /* around most of those */
    int cells;
    bool explained;
} Residue;

/* Sets one side's ranges. The port gets the filtering that suits the picture best. */
void ranges_draw(Comparison *comparison, Side side, Port *port);

/* Centres each range on the colour that the side's cell at LEVEL_FINE now has. */
void ranges_move(Comparison *comparison, Side side, float slack_factor);

bool range_holds(const ColorRange *range, vec3s color);

/* Tests the picture against the side's ranges; or with `drawn`, the last drawing at LEVEL_FINE. */
Residue ranges_test(const Comparison *comparison, Side side, bool drawn);

/* Both of the above. */
Residue port_test(Comparison *comparison, Side side, Port *port);

#endif
