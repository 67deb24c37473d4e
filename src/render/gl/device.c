#include "render/gl/device.h"

#include "render/gl/pixels.h"

bool device_open(Device *device, Context *context, Profile profile, Error *error)
{
    *device = (Device){.context = context, .profile = profile, .width = 1, .height = 1};
    if (!device_bind(device, error) || !driver_load(&device->driver, error) ||
        !driver_require(&device->driver, profile, error)) {
        context->destroy(context);
        return false;
    }
    if (profile.debug && device->driver.debug_output) {
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
        glDebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, NULL,
                              GL_FALSE); /* those reach the user through the shader's log */
        driver_check(&device->driver, true, &(Error){0}); /* empties the log of GLEW's doings */
    }
    glDisable(GL_DITHER);

    static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    glGenBuffers(1, &device->screen_triangle);
    glBindBuffer(GL_ARRAY_BUFFER, device->screen_triangle);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    return true;
}

bool device_bind(Device *device, Error *error)
{
    return device->context->bind(device->context, device->width, device->height, error);
}

bool device_begin_frame(Device *device, int width, int height, Wrap wrap, Error *error)
{
    const int limit = device->driver.picture_limit;
    if (width > limit || height > limit)
        return FAIL(error, "--size: the driver draws at most %d pixels a side; try --renderer cpu",
                    limit);
    if (wrap == WRAP_BORDER && !device->driver.border_wrap)
        return FAIL(error, "--wrap border: OpenGL ES needs version 3.2 or "
                           "GL_EXT_texture_border_clamp for it");
    device->width = width;
    device->height = height;
    if (!device_bind(device, error))
        return false;
    glViewport(0, 0, width, height);
    return true;
}

bool device_end_frame(Device *device, Error *error)
{
    texture_cache_sweep(&device->textures);
    return driver_check(&device->driver, device->profile.debug, error);
}

Image *device_read(Device *device, Error *error)
{
    Image *picture = &device->picture;
    if (picture->width != device->width || picture->height != device->height) {
        image_free(picture);
        if (!image_alloc(picture, device->width, device->height, 4, SAMPLE_U8, error))
            return NULL;
    }
    if (!device_bind(device, error))
        return NULL;
    pixels_read(picture, 0, 0);
    return driver_check(&device->driver, device->profile.debug, error) ? picture : NULL;
}

void device_close(Device *device)
{
    texture_cache_free(&device->textures);
    glDeleteBuffers(1, &device->screen_triangle);
    const int leaked = device->profile.debug ? driver_count_objects(&device->driver) : 0;
    if (leaked)
        notice("%d GL objects were never deleted", leaked);
    image_free(&device->picture);
    device->context->destroy(device->context);
}
