/* Reading files. Every file is opened here, so that no output can replace an input and the window
 * knows what to watch, however a file was found. Safe to call from several threads. */
#ifndef EMBM_FILES_INPUT_H
#define EMBM_FILES_INPUT_H

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "system/system.h"

/* Opens a regular file and gives its length. The caller closes the stream. */
FILE *input_open(const char *path, uint64_t *size, Error *error);

/* Reads a whole file, and puts a NUL after its last byte. The caller frees bytes->data. */
bool input_read(const char *path, Bytes *bytes, Error *error);

/* Reads a UTF-8 text file of up to 16 MiB into a new string, without its byte order mark. */
char *input_read_text(const char *path, Error *error);

/* Keeps outputs from replacing a file that is named but perhaps not read. "-" is the file
 * behind standard input. */
bool input_protect(const char *path, Error *error);

/* Whether this file was opened or protected, under any name. */
bool input_was_read(const char *path);

/* A list of files, such as those that one load asked for. All zeros is an empty list. */
typedef struct {
    TextList paths;
    FileStatus *statuses; /* of each path, when it was opened */
} Watch;

/* Between these two calls, every path given to input_open() joins the watch, found or not. */
void watch_begin(Watch *watch);
void watch_end(void);

/* Adds a folder to the current watch. A folder changes when an entry is added or removed. */
void watch_add_folder(const char *path);

/* Whether any of the files was changed, created or removed since it joined the watch. */
bool watch_changed(const Watch *watch);
void watch_free(Watch *watch);

#endif
