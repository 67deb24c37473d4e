/* A context together with what anything that draws through it needs. */
#ifndef EMBM_RENDER_GL_DEVICE_H
#define EMBM_RENDER_GL_DEVICE_H

#include "render/gl/textures.h"

typedef struct {
    Context *context;
    Profile profile;
    Driver driver;
    TextureCache textures;
    GLuint screen_triangle; /* a buffer of three corners (x, y) that covers the viewport */
    int width, height;      /* of the last frame */
    Image picture;
} Device;

/* Takes the context over, also on failure. Fails if it does not serve the profile. */
bool device_open(Device *device, Context *context, Profile profile, Error *error);

/* Makes the context current, as it was for the last frame. */
bool device_bind(Device *device, Error *error);

/* Binds, and sets the viewport. Fails if the driver cannot draw this size or this wrap mode. */
bool device_begin_frame(Device *device, int width, int height, Wrap wrap, Error *error);

/* Lets go of textures that the frame did not use, and fails if GL met an error. */
bool device_end_frame(Device *device, Error *error);

/* The last frame, as Renderer.read gives it. */
Image *device_read(Device *device, Error *error);

/* The context must be current. In debug mode, reports GL objects that were left behind. */
void device_close(Device *device);

#endif
