/* Once the program has worked for a second, a long stage shows how far it is, if standard error is
 * a terminal. */
#ifndef EMBM_BASE_PROGRESS_H
#define EMBM_BASE_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *label;
    size_t done, total;
    double next_time; /* of the next line */
    bool watched, shown;
} Progress;

/* `label` outlives the work: "making normals". */
Progress progress_begin(const char *label, size_t total);

/* Counts finished steps. Several threads may call it at once. */
void progress_add(Progress *progress, size_t steps);

/* Wipes the line, if there is one. */
void progress_end(Progress *progress);

#endif
