#include "files/image/exr_rgba.h"

#include <stdlib.h>

#include <ImfCRgbaFile.h>

#include "files/image/rows.h"
#include "texture/blocks/bits.h"

enum { DWAB_ROWS = 256 };

/* The file may have been replaced since its header was judged. */
static bool has_window(const ImfInputFile *file, int left, int top, const Image *image)
{
    int window[4];
    ImfHeaderDataWindow(ImfInputHeader(file), &window[0], &window[1], &window[2], &window[3]);
    return window[0] == left && window[1] == top && window[2] == left + (image->width - 1) &&
           window[3] == top + (image->height - 1);
}

/* Fills the rows that OpenMP gives to this thread. */
static bool share_read(const char *path, int left, int top, Image *image, Error *error)
{
    ImfRgba *row = memory_alloc((size_t)image->width, sizeof *row, error);
    ImfInputFile *file = row ? ImfOpenInputFile(path) : NULL;
    /* The library adds each texel's x to this address, which may lie outside the row. */
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    ImfRgba *origin = (ImfRgba *)((uintptr_t)row - (uintptr_t)left * sizeof *row);
    bool ok =
        file && has_window(file, left, top, image) && ImfInputSetFrameBuffer(file, origin, 1, 0);
#pragma omp for schedule(static, DWAB_ROWS)
    for (int y = 0; y < image->height; y++) {
        ok = ok && ImfInputReadPixels(file, top + y, top + y);
        float *texel = image_row(image, y);
        for (int x = 0; ok && x < image->width; x++) {
            const ImfHalf halves[4] = {row[x].r, row[x].g, row[x].b, row[x].a};
            for (int c = 0; c < image->channels; c++)
                *texel++ = half_to_float(halves[c]);
        }
    }
    if (row && !ok)
        error_set(error, EXR_DAMAGED, "its picture does not decompress");
    if (file)
        ImfCloseInputFile(file);
    free(row);
    return ok;
}

bool exr_rgba_read(const char *path, int left, int top, Image *image, Error *error)
{
    bool ok = true;
#pragma omp parallel if (worth_threads(image->width, image->height))
    {
        Error own;
        if (!share_read(path, left, top, image, &own))
            thread_fail(&own, &ok, error);
    }
    return ok;
}
