/* Writes the frames of a moving picture: as numbered files, as an animated WebP, or one after the
 * other as PNG to standard output. Files appear all together or not at all. */
#ifndef EMBM_FILES_SEQUENCE_H
#define EMBM_FILES_SEQUENCE_H

#include "files/image/animation.h"
#include "files/output.h"

typedef struct {
    const char *path;
    Animation *animation; /* NULL for separate pictures */
    FILE *stream;         /* of the animation */
    Outputs outputs;
    int count;
} Sequence;

/* Fails unless `path` holds %d or %03d, which counts from 0; or ends in .webp; or is "-". */
bool sequence_can_write(const char *path, Error *error);

/* `path` has passed sequence_can_write(). Call sequence_finish() even after a failure. */
bool sequence_begin(Sequence *sequence, const char *path, const int size[2], double frames_a_second,
                    Error *error);

bool sequence_add(Sequence *sequence, const Image *frame, Error *error);

/* Puts the files in place if `ok`, and otherwise removes them: see outputs_finish(). */
bool sequence_finish(Sequence *sequence, bool ok, Error *error);

#endif
