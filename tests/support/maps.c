#include "maps.h"

#include <string.h>

#include "base/text.h"

void scratch_save(const char *name, Image image)
{
    Error error;
    /* The product refuses to replace a file that it has read. */
    const char *fresh = scratch(format("fresh.%s", path_extension(name)));
    assert_ok(image_save(fresh, &image, &error));
    assert_int_equal(rename(fresh, scratch(name)), 0);
    image_free(&image);
}

double files_apart(const char *first, const char *second, int channels)
{
    Image a = scratch_image(first), b = scratch_image(second);
    const double apart = images_apart(&a, &b, channels);
    image_free(&a);
    image_free(&b);
    return apart;
}

void run_said(const char *file, int line, const char *words, const char *command)
{
    const Run result = run("%s", command);
    if (result.status != 0 || (*words ? !strstr(result.err, words) : *result.err))
        test_fail(file, line, "%s: status %d, and in place of '%s': %s", command, result.status,
                  words, result.err);
}
