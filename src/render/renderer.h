/* What the four renderers have in common. They read no files and open no windows. */
#ifndef EMBM_RENDER_RENDERER_H
#define EMBM_RENDER_RENDERER_H

#include "scene/frame.h"

typedef struct Renderer Renderer;

/* Each renderer's own state begins with this. */
struct Renderer {
    /* Draws one sample a pixel. Keeps no pointer into the frame: what it derives from a texture or
     * mesh, it caches under that one's serial. */
    bool (*draw)(Renderer *renderer, const Frame *frame, Error *error);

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
