/* Listing and making folders. */
#ifndef EMBM_FILES_FOLDER_H
#define EMBM_FILES_FOLDER_H

#include "base/text.h"

/* The names in a folder, sorted, without "." and "..". Free the list even after a failure. */
bool folder_list(const char *path, TextList *names, Error *error);

/* The folder's parent must exist. */
bool folder_make(const char *path, Error *error);

#endif
