/* The folder that a kit goes into. A kit's files appear together or not at all, and they replace
 * only files that an earlier kit wrote and that nobody has changed since. */
#ifndef EMBM_KIT_KIT_FOLDER_H
#define EMBM_KIT_KIT_FOLDER_H

#include "base/text.h"
#include "files/image/file.h"

#define KIT_MANIFEST "scene.json"
#define KIT_OPTIONS "scene.options"
#define KIT_CHECKSUMS "checksums.txt"

enum { KIT_NAME_SIZE = 64 };

typedef struct {
    const char *path;
    Outputs outputs;
    TextList names;         /* of this kit's files so far */
    TextList sums, earlier; /* the lines of KIT_CHECKSUMS, for this kit and for the one before it */
    TextList made;          /* the paths of the folders that were not there before */
} KitFolder;

/* Accepts a folder that is missing, is empty, or holds an unchanged kit. Writes nothing. The caller
 * calls kit_folder_finish() even after a failure. */
bool kit_folder_begin(KitFolder *folder, const char *path, Error *error);

/* Starts a file, whose name is relative to the folder. Only one is open at a time: write to the
 * stream, and then call kit_folder_close(). */
FILE *kit_folder_open(KitFolder *folder, const char *name, Error *error);
bool kit_folder_close(KitFolder *folder, Error *error);

/* As texture_write(). `dds_format` may be NULL. */
bool kit_folder_add_texture(KitFolder *folder, const char *name, const Texture *texture,
                            const char *dds_format, Error *error);

/* If `ok`, puts the files in place and removes what is left of an earlier kit. Otherwise leaves the
 * disk as it was. Returns whether the kit is in place. */
bool kit_folder_finish(KitFolder *folder, bool ok, Error *error);

#endif
