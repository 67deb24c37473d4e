/* What the four renderers have in common. They read no files and open no windows. */
#ifndef EMBM_RENDER_RENDERER_H
#define EMBM_RENDER_RENDERER_H

#include "scene/frame.h"

typedef struct Renderer Renderer;

/* A picture of `count` samples a pixel takes `count` equal steps of work, so that a window can look
 * at its input between them. This names the steps from `first` up to, but not including, `end`. */
typedef struct {
    int count, first, end;
} Steps;

/* Each renderer's own state begins with this. */
struct Renderer {
    /* Draws one sample a pixel. Keeps no pointer into the frame: anything derived from a texture or
     * a mesh is cached under the serial number of that texture or mesh. A GL renderer draws into
     * its back buffer. */
    bool (*draw)(Renderer *renderer, const Frame *frame, Error *error);

    /* Does some steps of a picture of several samples a pixel. The calls come in order, from step
     * 0, with the same frame. When the last step is done, the picture counts as the last frame. It
     * is drawn off screen, so another window on top cannot spoil it. */
    bool (*draw_steps)(Renderer *renderer, const Frame *frame, Steps steps, Error *error);

    /* Copies the picture of draw_steps() into the back buffer, as often as a window needs it. NULL
     * in a renderer that has no GL context: a window then uses read(). */
    bool (*show)(Renderer *renderer, Error *error);

    /* Returns when the last frame is complete. */
    void (*finish)(Renderer *renderer);

    /* The last frame, as four channels of SAMPLE_U8 whose alpha means nothing. The renderer owns
     * it; the caller may change it, and may use it until the next draw. */
    Image *(*read)(Renderer *renderer, Error *error);

    void (*destroy)(Renderer *renderer);

    char description[160]; /* what does the drawing: the driver, or lanes and threads */
};

static inline Image *renderer_draw_and_read(Renderer *renderer, const Frame *frame, Error *error)
{
    return renderer->draw(renderer, frame, error) ? renderer->read(renderer, error) : NULL;
}

#endif
