/* Every renderer, on each driver that Mesa can stand in for. */
#ifndef EMBM_TESTS_DRIVERS_H
#define EMBM_TESTS_DRIVERS_H

#include "texture/image.h"

/* Put before a command: Mesa as a driver of 2004, or no driver. */
#define DRIVER_2004                                                                                \
    "MESA_GL_VERSION_OVERRIDE=2.1 MESA_GLSL_VERSION_OVERRIDE=120 MESA_EXTENSION_MAX_YEAR=2004 "
#define DRIVER_NONE "DISPLAY= __EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent "

typedef struct {
    const char *name;
    const char *command; /* `embm render` with its environment and renderer */
} TestDriver;

enum { ON_LLVMPIPE, ON_SOFTPIPE, ON_2004, ON_CORE, ON_ES, ON_CPU, DRIVER_COUNT };

extern const TestDriver test_drivers[DRIVER_COUNT];

/* Skips the test in a build that cannot reach GL without a display. */
void need_gl(void);

/* With GPU=1 the machine's own driver stands in for each of Mesa's, and a test that needs their
 * switches or their exact results skips. */
bool on_own_gpu(void);
void need_mesa(void);

/* Renders with these options, and returns the picture as RGB. The caller frees it. */
Image driver_render(int driver, const char *options);

/* Loads a picture in the scratch folder, as RGB. The caller frees it. */
Image picture_load(const char *name);

/* Over all samples, in steps of 1/255. */
double pictures_rms(const Image *a, const Image *b);

static inline const uint8_t *pixel_at(const Image *picture, int x, int y)
{
    return (const uint8_t *)image_row(picture, y) + (size_t)x * 3;
}

#endif
