/* The demo's window. viewer.c takes the input, bindings.c has the keys, and display.c draws. */
#ifndef EMBM_APP_VIEWER_VIEWER_H
#define EMBM_APP_VIEWER_VIEWER_H

#include "app/arguments.h"
#include "app/viewer/display.h"
#include "app/viewer/motion.h"
#include "app/viewer/shelf.h"
#include "app/window/overlay.h"
#include "files/scene/scene.h"
#include "render/split.h"

typedef enum { DRAG_NONE, DRAG_OBJECT, DRAG_ROOM, DRAG_DIVIDER } Drag;

typedef struct {
    const Arguments *given; /* for Home */
    Arguments now;          /* as the user has changed them; its renderer is the one on show */
    Shelf shelves[SHELF_COUNT];
    Scene scene;

    Renderer *renderers[RENDERER_COUNT]; /* each is opened when it is first wanted */
    Watch shader_files[RENDERER_COUNT];
    int right_kind; /* the renderer to the right of the divider, or -1 */
    Split split;

    Motion motion;
    Drag drag;
    vec2s pointer;
    Overlay overlay;

    bool stale;   /* the scene may need loading */
    bool changed; /* the picture on screen is out of date */
    bool overlay_changed;
    Display display;
} Viewer;

extern const Binding viewer_bindings[];

/* Something that the picture depends on is different. */
void viewer_change(Viewer *viewer);

/* The next renderer after `kind` that works, opened; `kind` again if there is no other. */
int viewer_next_renderer(Viewer *viewer, int kind, int step);

/* Loads the user's shaders again if a file has changed, or `always`. */
void viewer_load_shaders(Viewer *viewer, bool always);

/* Moves the object and the clock on to `now`. Returns whether anything is moving. */
bool viewer_advance(Viewer *viewer, double now);

void viewer_resize(Viewer *viewer, int width, int height);

/* Loads what the settings now call for. A failure is shown on the overlay. */
void viewer_refresh(Viewer *viewer);

/* The renderer on show, which may be a split between two. */
Renderer *viewer_renderer(Viewer *viewer);

/* What the left or the right side of a split shows. */
const char *viewer_side_name(const Viewer *viewer, bool right);

void viewer_draw(void *state, int width, int height);

/* The finished picture, as `embm render` would draw it. */
bool viewer_picture(Viewer *viewer, Image *picture, Error *error);

#endif
