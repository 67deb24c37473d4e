/* The parts of the reader for every mesh format but OBJ. assimp_read() in import.h is its door. */
#ifndef EMBM_FILES_MESH_ASSIMP_H
#define EMBM_FILES_MESH_ASSIMP_H

#include <assimp/cfileio.h>

#include "files/mesh/check.h"
#include "files/mesh/import.h"

/* The files that Assimp is given. */
typedef struct {
    const char *path; /* the mesh's own, */
    Extent extent;    /* and its content */
    FILE *opened;     /* gets the path of each other file that is asked for, and a NUL after it */
    uint64_t bytes;   /* of the largest so far */
} AssimpFiles;

/* assimp_files.c */
struct aiFileIO assimp_callbacks(AssimpFiles *files);

/* assimp_scene.c. Assimp's own memory is never freed, so only a child process parses. */
bool assimp_parse(AssimpFiles *files, Import *import, Error *error);

#endif
