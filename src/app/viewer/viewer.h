/* The demo's window. viewer.c keeps its state, input.c takes the keys and the mouse, controls.h has
 * what they do, and display.c draws. */
#ifndef EMBM_APP_VIEWER_VIEWER_H
#define EMBM_APP_VIEWER_VIEWER_H

#include "app/arguments.h"
#include "app/viewer/motion.h"
#include "app/viewer/refine.h"
#include "app/viewer/shelf.h"
#include "app/window/overlay.h"
#include "files/scene/scene.h"
#include "render/split.h"

/* In place of a renderer's kind: the one that makes the mistakes that --mistake names. */
enum { RENDERER_MISTAKEN = RENDERER_COUNT };

typedef enum { DRAG_NONE, DRAG_OBJECT, DRAG_PAN, DRAG_ROOM, DRAG_LIGHT, DRAG_DIVIDER } Drag;

typedef struct {
    const Arguments *given; /* on the command line */
    Settings home;          /* the scene's first settings, which Home restores */
    Parsed scene_names;     /* owns the strings of a built-in scene that a key has picked */
    Arguments now;          /* as the user has changed them; its renderer is the one on show */
    Shelf shelves[SHELF_COUNT];
    Scene scene;

    Renderer *renderers[RENDERER_COUNT]; /* each is opened when it is first wanted */
    Watch shader_files[RENDERER_COUNT];
    int right_kind;     /* the renderer to the right of the divider, or -1 */
    Renderer *mistaken; /* NULL without --mistake */
    char mistake_names[64];
    Split split;

    Motion motion;
    Drag drag;
    vec2s pointer, pressed_at;
    bool dragged; /* the pointer has left the place of the press */
    Overlay overlay;
    char title[256];

    bool stale;   /* the scene may need loading */
    bool changed; /* the picture on screen is out of date */
    bool overlay_changed;
    Display display;
} Viewer;

extern const Section viewer_sections[];

/* What is on show, in a few words, for the title. */
void viewer_describe(const Viewer *viewer, char *text, size_t size);

/* The map that is picked from a shelf, as the user would call it. */
const char *viewer_shelf_name(const Viewer *viewer, ShelfKind kind);

/* Marks the picture as out of date, and asks for a redraw. */
void viewer_change(Viewer *viewer);

/* Opens and returns the next renderer that works, or `kind` again if there is no other. */
int viewer_next_renderer(Viewer *viewer, int kind, int step);

/* After a frame has failed: changes to the CPU renderer, unless the user has named another. */
bool viewer_hand_over(Viewer *viewer, const Error *error);

/* Loads the user's shaders again if a file has changed, or `always`. */
void viewer_load_shaders(Viewer *viewer, bool always);

/* Starts a scene afresh with these settings, but keeps the window's size. */
void viewer_begin_scene(Viewer *viewer, const Settings *settings);

/* The settings on show, with each default spelled out. */
Settings viewer_settings(const Viewer *viewer);

void viewer_resize(Viewer *viewer, int width, int height);

/* Loads what the settings now call for. A failure is shown on the overlay. */
void viewer_refresh(Viewer *viewer);

/* The renderer on show, which may be a split between two. */
Renderer *viewer_renderer(Viewer *viewer);

/* What the left or the right side of a split shows. */
const char *viewer_side_name(const Viewer *viewer, bool right);

/* Notches of the wheel; positive is closer. */
void viewer_zoom(Viewer *viewer, int notches);

/* The functions of a WindowClient. */
void viewer_draw(void *state, int width, int height);
void viewer_take_key(void *state, int key, bool down);
void viewer_take_button(void *state, Button button, bool down, int x, int y);
void viewer_take_move(void *state, int x, int y);

#endif
