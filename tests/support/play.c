#include "play.h"

#include <stdlib.h>
#include <string.h>

#include "drivers.h"
#include "files/image/file.h"
#include "support.h"
#include "texels.h"

void shader_save(const char *text)
{
    write_file(scratch("s.new"), text, strlen(text));
    assert_int_equal(rename(scratch("s.new"), scratch("s.frag")), 0);
}

void scratch_image_save(const char *name, const Image *image)
{
    Error error;
    assert_ok(image_save(scratch("image.new.png"), image, &error));
    assert_int_equal(rename(scratch("image.new.png"), scratch(name)), 0);
}

Image play_image(const char *arguments)
{
    need_gl();
    assert_runs("embm play %s -o played.png", arguments);
    return scratch_image("played.png");
}

void assert_pixel(const Image *image, int x, int y, int red, int green, int blue)
{
    const int r = texel_byte(image, x, y, 0), g = texel_byte(image, x, y, 1);
    const int b = texel_byte(image, x, y, 2);
    assert_that(abs(r - red) <= 1 && abs(g - green) <= 1 && abs(b - blue) <= 1,
                "pixel %d, %d is (%d, %d, %d), not (%d, %d, %d)", x, y, r, g, b, red, green, blue);
}
