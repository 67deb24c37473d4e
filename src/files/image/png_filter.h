/* PNG's filters (section 9 of its specification), which store each byte as its difference from a
 * prediction. */
#ifndef EMBM_FILES_IMAGE_PNG_FILTER_H
#define EMBM_FILES_IMAGE_PNG_FILTER_H

#include <stddef.h>
#include <stdint.h>

typedef enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } PngFilter;

/* Bytes in a file's order. Above the first row lies a row of zeros. */
typedef struct {
    uint8_t *row, *above;
    size_t size, texel_size;
} RowPair;

/* Stores rows.size differences. */
void png_filter_apply(PngFilter filter, RowPair rows, uint8_t *differences);

/* Turns the differences in rows.row back into the row. */
void png_filter_undo(PngFilter filter, RowPair rows);

#endif
