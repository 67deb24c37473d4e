/* What the page's worker and the C code call in each other. worker/program.js is the other side.
 *
 * The worker runs main() with a command line. `embm` without a command changes the scene on show
 * and returns; the functions below then act on that scene. They report as the programs do: JSON on
 * standard output, and notices and errors on standard error. */
#ifndef EMBM_WEB_WEB_H
#define EMBM_WEB_WEB_H

#include "app/commands.h"
#include "app/viewer/motion.h"
#include "app/viewer/refine.h"

#define EXPORTED __attribute__((used))

typedef struct {
    Arguments given; /* by the last command line that succeeded */
    Parsed parsed;   /* owns the paths in `given` */
    Settings now;    /* as the pointer, the keys and the clock have changed them */
    Scene scene;
    Motion motion;

    Renderer *renderer; /* opened when it is first wanted */
    int kind;           /* of the renderer: RENDERER_ES or RENDERER_CPU */
    Display display;
    bool changed; /* the picture on the screen is out of date */
} Page;

/* The scene on show. The worker's calls have no other way to reach it. */
extern Page page;

/* Prints the error if there was one, as main() would. Returns `ok`. */
bool page_report(bool ok, const Error *error);

/* page.now with every default filled in. */
Settings page_settings(void);

/* ---- Called by the worker: view.c ---- */

/* When web_draw() wants to be called again. */
typedef enum { NEXT_NEVER, NEXT_FRAME, NEXT_AFTER_REST, NEXT_AT_ONCE } Next;

/* Draws a moving frame, or some steps of the better picture at rest. */
EXPORTED Next web_draw(void);

/* For a lost context. The next picture opens another renderer. */
EXPORTED void web_close_renderer(void);

/* Saves the finished picture, as `embm render` would draw it. */
EXPORTED bool web_screenshot(const char *path);

/* The option that suits a file, as in `embm FILE`, or NULL. */
EXPORTED const char *web_file_option(const char *path);

/* What a file's name alone says. */
typedef enum { NAMED_OTHERWISE, NAMED_AS_IMAGE, NAMED_AS_MESH } Naming;
EXPORTED Naming web_file_naming(const char *path);

/* ---- input.c. Points are pixels from the top left; times are the events' own, in seconds. ---- */

EXPORTED void web_grab(double time);
EXPORTED void web_turn(float from_x, float from_y, float to_x, float to_y, double time);
EXPORTED void web_release(double time);
EXPORTED void web_look(float from_x, float from_y, float to_x, float to_y);
EXPORTED void web_pan(float from_x, float from_y, float to_x, float to_y);
EXPORTED void web_zoom(float notches);
EXPORTED void web_arrow(int arrow, bool down);
EXPORTED void web_spin(bool on);
EXPORTED void web_pause(bool on);

/* ---- describe.c. types.d.ts says what the JSON holds. ---- */

EXPORTED void web_describe_options(void);
EXPORTED void web_describe_scene(void);
EXPORTED void web_describe_shaders(void);

/* ---- thumbnails.c ---- */

/* Gives js_image() a small picture of each map that has changed since the last call. */
EXPORTED void web_send_thumbnails(void);

/* ---- embedded.c ---- */

/* Writes data/NAME.raw to `path`, since embm-tex knows no built-in names. */
EXPORTED bool web_save_built_in(const char *name, const char *path);

/* ---- Provided by the worker, through library.js ---- */

/* Hands over rows of RGBA, under the name "picture" or that of a map. A map that the scene no
 * longer has is 0 x 0. */
void js_image(const char *name, const void *texels, int width, int height);

/* Puts the WebGL canvas on the screen. */
void js_present(void);

/* Makes a new WebGL 2 context current. Returns whether there is one. */
bool js_context_create(void);
void js_context_resize(int width, int height);
void js_context_destroy(void);

#endif
