#include "render/gl/pixels.h"

void pixels_read(Image *image, int left, int bottom)
{
    glReadPixels(left, bottom, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, image->data);
    image_flip(image); /* GL gives the bottom row first */
}

static void pixels_draw(const Image *image, int left, int bottom)
{
    /* glWindowPos came with 1.4. Without it, set any valid raster position, and move from there by
     * drawing an empty bitmap. */
    glViewport(0, 0, 2, 2);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glRasterPos2i(0, 0);
    glBitmap(0, 0, 0, 0, (float)(left - 1), (float)(bottom + image->height - 1), NULL);

    glDisable(GL_DEPTH_TEST);
    glDisable(GL_DITHER);
    glPixelZoom(1, -1);
    glDrawPixels(image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, image->data);
}

static void pixels_blit(const Image *image, int left, int bottom)
{
    GLuint texture = 0, framebuffer = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image->data);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glBlitFramebuffer(0, 0, image->width, image->height, left, bottom + image->height,
                      left + image->width, bottom, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &texture);
}

void pixels_write(const Driver *driver, const Image *image, int left, int bottom)
{
    if (driver->version >= 30)
        pixels_blit(image, left, bottom);
    else
        pixels_draw(image, left, bottom);
}
