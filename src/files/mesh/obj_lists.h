/* The lists that an OBJ file holds, as they stand in it. */
#ifndef EMBM_FILES_MESH_OBJ_LISTS_H
#define EMBM_FILES_MESH_OBJ_LISTS_H

#include "files/mesh/import.h"

enum { OBJ_POSITION, OBJ_UV, OBJ_NORMAL, OBJ_ATTRIBUTES };

typedef struct {
    uint32_t at[OBJ_ATTRIBUTES]; /* from 0; a uv or normal may be NO_INDEX */
} ObjCorner;

typedef enum { OBJ_GROUP, OBJ_MATERIAL, OBJ_LIBRARY } ObjMarkKind;

/* A line `o` or `g`, `usemtl` or `mtllib`. */
typedef struct {
    ObjMarkKind kind;
    size_t face; /* the next one */
    char *name;  /* NULL for a group */
} ObjMark;

typedef struct {
    size_t values[OBJ_ATTRIBUTES], faces, corners, marks;
    size_t colors; /* positions that have one */
    size_t lines;  /* statements `l` and `p`, which are not read */
} ObjCounts;

/* All zeros is empty. */
typedef struct {
    ObjCounts count;
    vec3s *values[OBJ_ATTRIBUTES];
    vec3s *colors; /* for each position; NULL if none has a colour */
    ObjCorner *corners;
    uint32_t *starts; /* each face's first corner, and then their number; a face has 3 or more */
    ObjMark *marks;
} ObjLists;

/* The caller frees the lists even after a failure. Errors leave the file's name to the caller. */
bool obj_lists_read(const Source *source, ObjLists *lists, Error *error);
void obj_lists_free(ObjLists *lists);

#endif
