/* A GL context, and the objects in it that both the renderers and the shader player draw with. */
#ifndef EMBM_RENDER_GL_DEVICE_H
#define EMBM_RENDER_GL_DEVICE_H

#include "render/gl/context.h"
#include "render/gl/target.h"
#include "render/gl/textures.h"

/* Where a frame is. The surface is a window's back buffer, or a pbuffer. */
typedef enum { PLACE_SURFACE, PLACE_TARGET, PLACE_MEMORY } Place;

typedef struct {
    Context *context;
    Profile profile;
    Driver driver;
    TextureCache textures;
    GLuint vertex_array;    /* 0 in a compatibility context, which needs none */
    GLuint screen_triangle; /* a buffer of three corners (x, y) that covers the viewport */
    int surface_width, surface_height;

    int width, height; /* of the last frame */
    Place place;       /* of the last frame */
    Target target;
    Image picture; /* for PLACE_MEMORY */
} Device;

/* Takes the context over, also on failure. Fails if the context does not serve the profile. */
bool device_open(Device *device, Context *context, Profile profile, Error *error);

/* Makes the context current. */
bool device_bind(Device *device, Error *error);

/* Makes the context current, and directs drawing to the target if `off_screen` or if the context
 * lacks a surface. Otherwise, and on a driver without framebuffer objects, drawing goes to the
 * surface. */
bool device_begin_frame(Device *device, int width, int height, bool off_screen, Error *error);

/* Runs the current program over the whole viewport. */
void device_cover_screen(const Device *device);

/* Unbinds the program and the framebuffer, so that a window can draw its overlay, and deletes the
 * textures that the frame did not use. Returns `drawn`, unless GL has met an error. */
bool device_end_frame(Device *device, bool drawn, Error *error);

/* The last frame, as Renderer.read gives it. The frame is in PLACE_MEMORY afterwards. */
Image *device_read(Device *device, Error *error);

/* The context must be current. In debug mode, reports GL objects that were left behind. */
void device_close(Device *device);

#endif
