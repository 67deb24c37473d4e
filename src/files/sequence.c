#include "files/sequence.h"

#include <stdlib.h>
#include <string.h>

#include "files/image/file.h"

#ifndef HAVE_WEBP /* then texture_can_write() refuses the path, and no animation begins */
#define animation_begin(width, height, rate, error) ((void)(width), (void)(rate), NULL)
#define animation_add(...) false
#define animation_finish(...) false
#endif

/* Where a name has its frame number. The user's text is never given to printf as a format. */
typedef struct {
    const char *start, *end; /* NULL if there is no %d */
    int digits;
} Slot;

/* Finds %d or %01d to %09d in the last component of the path. My%20docs has no frame number. */
static Slot slot_find(const char *path)
{
    for (const char *at = path_name(path); (at = strchr(at, '%')); at++) {
        const bool padded = at[1] == '0' && at[2] >= '1' && at[2] <= '9';
        if (at[padded ? 3 : 1] == 'd')
            return (Slot){at, at + (padded ? 4 : 2), padded ? at[2] - '0' : 0};
    }
    return (Slot){0};
}

static bool is_separate_pictures(const char *path)
{
    return slot_find(path).start || strcmp(path, "-") == 0;
}

bool sequence_can_write(const char *path, Error *error)
{
    return is_separate_pictures(path) || text_same(path_extension(path), "webp") ||
           FAIL(error,
                "%s: for --frames, name a .webp file, numbered files such as frame%%03d.png, or - "
                "for a stream that ffmpeg turns into any other format",
                path);
}

bool sequence_begin(Sequence *sequence, const char *path, const int size[2], double frames_a_second,
                    Error *error)
{
    *sequence = (Sequence){.path = path};
    if (is_separate_pictures(path))
        return true;
    if (!texture_can_write(path, error) ||
        !(sequence->stream = outputs_open(&sequence->outputs, path, error)))
        return false;
    sequence->animation = animation_begin(size[0], size[1], frames_a_second, error);
    return sequence->animation || FAIL_IN(error, path);
}

bool sequence_add(Sequence *sequence, const Image *frame, Error *error)
{
    const char *path = sequence->path;
    if (sequence->animation)
        return animation_add(sequence->animation, frame, error) || FAIL_IN(error, path);
    const Slot slot = slot_find(path);
    char *name = slot.start ? text_format(error, "%.*s%0*d%s", (int)(slot.start - path), path,
                                          slot.digits, sequence->count++, slot.end)
                            : text_format(error, "%s", path);
    const Texture borrowed = texture_of_image(*frame);
    const bool ok = name && texture_write(&sequence->outputs, name, &borrowed, NULL, error);
    free(name);
    return ok;
}

bool sequence_finish(Sequence *sequence, bool ok, Error *error)
{
    if (sequence->animation && !animation_finish(sequence->animation, ok, sequence->stream, error))
        ok = ok && FAIL_IN(error, sequence->path);
    return outputs_finish(&sequence->outputs, ok, error);
}
