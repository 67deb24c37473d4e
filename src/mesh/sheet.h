/* The built-in shapes are made of sheets: grids of vertices over (s, t) from 0 to 1, on which s
 * runs right and t runs up as seen from outside. */
#ifndef EMBM_MESH_SHEET_H
#define EMBM_MESH_SHEET_H

#include "mesh/mesh.h"

/* Counts cells. There is one more vertex each way. */
typedef struct {
    int columns, rows;
} Grid;

/* Makes room for a sheet, and returns its vertices for the caller to fill in, row by row. */
Vertex *sheet_begin(Mesh *mesh, Grid grid, Error *error);

/* Adds the sheet's vertices to the mesh, and joins them with triangles. */
void sheet_end(Mesh *mesh, Grid grid);

bool teapot_add_sheets(Mesh *mesh, Error *error);

#endif
