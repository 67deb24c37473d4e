/* The folder that a kit goes into. Its files appear together, or not at all. */
#ifndef EMBM_KIT_KIT_FOLDER_H
#define EMBM_KIT_KIT_FOLDER_H

#include "base/text.h"
#include "files/image/file.h"

/* The file that describes a kit and lists the others, and the words that it begins with. */
#define KIT_MANIFEST "scene.json"
#define KIT_SIGNATURE "\"format\": \"embm-kit\""

/* Names are relative to the folder, and at most one folder deep. */
typedef struct {
    const char *path;
    Outputs outputs;
    TextList names;   /* written so far */
    TextList earlier; /* the files of a kit that is being replaced */
    TextList made;    /* the paths of the folders that were not there before */
} KitFolder;

/* Takes a folder that is missing, is empty, or holds a kit and nothing else. Writes nothing. The
 * caller calls kit_folder_finish() even after a failure. */
bool kit_folder_begin(KitFolder *folder, const char *path, Error *error);

/* As outputs_open(). */
FILE *kit_folder_open(KitFolder *folder, const char *name, Error *error);

/* As texture_write(). `dds_format` may be NULL. */
bool kit_folder_add_texture(KitFolder *folder, const char *name, const Texture *texture,
                            const char *dds_format, Error *error);

/* If `ok`, puts the files in place and removes what is left of an earlier kit. Otherwise leaves the
 * disk as it was. Returns whether the kit is in place. */
bool kit_folder_finish(KitFolder *folder, bool ok, Error *error);

#endif
