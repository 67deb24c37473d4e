#include "render/gl/target.h"

static GLuint texture_attach(const Target *target, GLenum attachment, GLint format, GLenum channels,
                             GLenum type)
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, format, target->width, target->height, 0, channels, type, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static bool storage_make(Target *target, TargetKind kind)
{
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (kind == TARGET_SUM) {
        target->color =
            texture_attach(target, GL_COLOR_ATTACHMENT0, GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT);
    } else {
        target->color =
            texture_attach(target, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
        target->depth = texture_attach(target, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24,
                                       GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
    }
    const bool complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return glGetError() == GL_NO_ERROR && complete;
}

bool target_prepare(Target *target, const Driver *driver, TargetKind kind, int width, int height)
{
    if (width != target->width || height != target->height) {
        target_free(target);
        target->width = width;
        target->height = height;
        /* Older cards can draw into 16 bits a channel, but they skip blending there and report no
         * error. */
        const bool can_sum = driver->norm16 && driver->shader_model_4;
        if (driver->framebuffers && (kind != TARGET_SUM || can_sum) &&
            width <= driver->texture_limit && height <= driver->texture_limit &&
            !storage_make(target, kind))
            target_free(target);
    }
    return target->framebuffer != 0;
}

void target_free(Target *target)
{
    if (!target->framebuffer)
        return;
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->color);
    glDeleteTextures(1, &target->depth);
    target->framebuffer = target->color = target->depth = 0;
}
