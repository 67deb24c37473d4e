/* The colour and normal maps that a mesh's file names. */
#ifndef EMBM_FILES_MESH_MAPS_H
#define EMBM_FILES_MESH_MAPS_H

#include "files/mesh/import.h"

#include "files/mesh/load.h"

/* Loads each map that a piece uses into mesh->textures, once, and points the pieces at them. A
 * missing file is only a notice. The error begins with the name of the file at fault. */
bool mesh_maps_load(const char *path, const MeshParams *params, Import *import, Mesh *mesh,
                    Error *error);

#endif
