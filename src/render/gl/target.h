/* A picture off screen: a framebuffer object that draws into a texture. */
#ifndef EMBM_RENDER_GL_TARGET_H
#define EMBM_RENDER_GL_TARGET_H

#include "render/gl/driver.h"

/* All zeros is a target that has no storage yet. */
typedef struct {
    int width, height;
    GLuint framebuffer; /* 0 if the driver refused this size */
    GLuint color, depth;
} Target;

typedef enum {
    TARGET_PICTURE, /* 8 bits a channel, with a depth buffer */
    TARGET_SUM,     /* 16 bits a channel */
} TargetKind;

/* Gives the target this size. Returns false if the driver cannot draw into such a target. */
bool target_prepare(Target *target, const Driver *driver, TargetKind kind, int width, int height);

void target_free(Target *target);

#endif
