/* Sets a renderer's picture against the oracle's. Files go to the scratch folder. */
#ifndef EMBM_TESTS_ORACLE_SCORE_H
#define EMBM_TESTS_ORACLE_SCORE_H

#include "oracle.h"

/* Rounds the texels to 8 bits, and writes them as raw RGB. */
void rgb_save(const char *name, const Grid2d *grid);

/* Writes texels that are whole multiples of 1/127, with a luminance of 1/255, as a DDS file in
 * V8U8, or with the luminance in X8L8V8U8. */
void dudv_save(const char *name, const Grid2d *grid, bool luminance);

/* Rounds the first channel to 16 bits, and writes it as raw heights. */
void heights_save(const char *name, const Grid2d *grid);

/* Gives the scene a smooth sky, which is saved as sky_px.raw and five more faces. */
void sky_give(OracleScene *scene);

typedef struct {
    double psnr, worst; /* in decibels, and in steps of 1/255 */
} Score;

/* Draws one sample a pixel on one of test_drivers. The scene's size, shape, camera, tiles and named
 * modes become options. `more` must give the rest. */
Score oracle_score(int driver, const OracleScene *scene, const char *more);

#endif
