#include "render/gl/device.h"

#include "render/gl/pixels.h"
#include "render/gl/shader.h"

bool device_open(Device *device, Context *context, Profile profile, Error *error)
{
    *device =
        (Device){.context = context, .profile = profile, .surface_width = 1, .surface_height = 1};
    bool ok = device_bind(device, error) && driver_load(&device->driver, error);
    if (ok && (device->driver.api != profile.api || device->driver.version < profile.version)) {
        driver_explain_lack(profile, error);
        ok = false;
    }
    if (!ok) {
        context->destroy(context);
        return false;
    }
    if (profile.debug && device->driver.debug_output) {
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
        glDebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, NULL,
                              GL_FALSE); /* those reach the user through the shader's log */
        driver_check(&device->driver, true,
                     &(Error){0}); /* discards what GLEW's start has logged */
    }
    glDisable(GL_DITHER);
    if (device->driver.srgb_switch) /* ES converts by default, if the window is capable of sRGB */
        glDisable(GL_FRAMEBUFFER_SRGB);
    if (profile.api != API_ES && device->driver.seamless_cubes)
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS); /* ES always filters across a cube's edges */
    if (profile.api != API_COMPATIBILITY) {
        glGenVertexArrays(1, &device->vertex_array);
        glBindVertexArray(device->vertex_array);
    }

    static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    glGenBuffers(1, &device->screen_triangle);
    glBindBuffer(GL_ARRAY_BUFFER, device->screen_triangle);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    return true;
}

bool device_bind(Device *device, Error *error)
{
    return device->context->bind(device->context, device->surface_width, device->surface_height,
                                 error);
}

static void framebuffer_bind(const Device *device, GLuint framebuffer)
{
    if (device->driver.framebuffers)
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

bool device_begin_frame(Device *device, int width, int height, bool off_screen, Error *error)
{
    const int limit = device->driver.picture_limit;
    if (width > limit || height > limit)
        return FAIL(error, "--size: the driver draws at most %d pixels a side; try --renderer cpu",
                    limit);
    off_screen = off_screen || device->context->lacks_surface;
    if (off_screen && !device_bind(device, error))
        return false;
    device->width = width;
    device->height = height;
    if (off_screen &&
        target_prepare(&device->target, &device->driver, TARGET_PICTURE, width, height)) {
        device->place = PLACE_TARGET;
        framebuffer_bind(device, device->target.framebuffer);
    } else {
        device->place = PLACE_SURFACE;
        device->surface_width = width;
        device->surface_height = height;
        if (!device_bind(device, error))
            return false;
    }
    glViewport(0, 0, width, height);
    return true;
}

void device_cover_screen(const Device *device)
{
    glBindBuffer(GL_ARRAY_BUFFER, device->screen_triangle);
    glVertexAttribPointer(ATTRIBUTE_POSITION, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(ATTRIBUTE_POSITION);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

bool device_end_frame(Device *device, bool drawn, Error *error)
{
    glUseProgram(0);
    framebuffer_bind(device, 0);
    texture_cache_sweep(&device->textures);
    return driver_check(&device->driver, device->profile.debug, drawn ? error : &(Error){0}) &&
           drawn;
}

Image *device_read(Device *device, Error *error)
{
    Image *picture = &device->picture;
    if (device->place == PLACE_MEMORY)
        return picture;
    if (!image_resize_rgba(picture, device->width, device->height, error) ||
        !device_bind(device, error))
        return NULL;
    framebuffer_bind(device, device->place == PLACE_TARGET ? device->target.framebuffer : 0);
    pixels_read(picture, 0, 0);
    framebuffer_bind(device, 0);
    device->place = PLACE_MEMORY;
    return driver_check(&device->driver, device->profile.debug, error) ? picture : NULL;
}

void device_close(Device *device)
{
    texture_cache_free(&device->textures);
    target_free(&device->target);
    glDeleteBuffers(1, &device->screen_triangle);
    if (device->vertex_array)
        glDeleteVertexArrays(1, &device->vertex_array);
    const int leaked = device->profile.debug ? driver_count_objects(&device->driver) : 0;
    if (leaked)
        notice("%d GL objects were never deleted", leaked);
    image_free(&device->picture);
    device->context->destroy(device->context);
}
