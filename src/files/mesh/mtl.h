/* The materials of an OBJ file: their colours, colour maps and bump maps. */
#ifndef EMBM_FILES_MESH_MTL_H
#define EMBM_FILES_MESH_MTL_H

#include "files/mesh/obj_lists.h"

/* Fills import->materials from the libraries that the marks name. Gives
 * each mark the index of the material that holds after it. Material 0 is for faces that name none:
 * the libraries' only one, or else one without maps. */
bool mtl_read(const char *obj_path, const ObjLists *lists, Import *import, int *mark_materials,
              Error *error);

#endif
