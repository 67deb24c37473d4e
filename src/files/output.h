/* Writing files so that they appear whole or not at all, one or many together. */
#ifndef EMBM_FILES_OUTPUT_H
#define EMBM_FILES_OUTPUT_H

#include <stdio.h>

#include "base/error.h"

typedef struct OutputFile OutputFile;

/* All zeros is an empty set. */
typedef struct {
    OutputFile *files;
    size_t count;
} Outputs;

/* Starts a file that will replace `path`, unless that is one of the program's inputs. The path "-"
 * is standard output. Write to the stream without checking each call, and do not close it:
 * outputs_finish() finds any failure. */
FILE *outputs_open(Outputs *outputs, const char *path, Error *error);

/* The temporary path of the file that was opened last; NULL for a pipe or a device. */
const char *outputs_last_hidden(const Outputs *outputs);

/* Closes the stream that was opened last, since the system limits the number of open files. */
bool outputs_close_last(Outputs *outputs, Error *error);

/* If `ok` and every write succeeded, puts all the files in place. Otherwise removes the new files,
 * and the old ones stay. Empties the set, and returns whether the files are in place. */
bool outputs_finish(Outputs *outputs, bool ok, Error *error);

#endif
