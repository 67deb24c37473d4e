/* What the page's worker and the C code call in each other. worker/program.js is the other side.
 *
 * web_run() of `embm` without a command changes the scene on show and returns; the other functions
 * then act on that scene. Results are JSON on standard output, and types.d.ts has their members.
 * Errors, notices and progress go to js_report(). */
#ifndef EMBM_WEB_WEB_H
#define EMBM_WEB_WEB_H

#include "app/commands.h"
#include "app/viewer/motion.h"
#include "app/viewer/refine.h"

#define EXPORTED __attribute__((used))

/* The steps of the effect that the picture can show. In technique dudv, STEP_MAP is the du/dv map
 * and STEP_NORMAL the reflection before its shift. */
typedef enum { STEP_HEIGHTS, STEP_MAP, STEP_NORMAL, STEP_REFLECTION, STEP_RESULT } EffectStep;

typedef struct {
    Arguments given; /* by the last command line that succeeded */
    Parsed parsed;   /* owns the paths in `given` */
    Settings now;    /* as the pointer, the keys and the clock have changed them */
    Scene scene;
    Motion motion;
    EffectStep step;

    Renderer *renderer; /* opened when it is first wanted */
    int kind;           /* of the renderer: RENDERER_ES or RENDERER_CPU */
    Display display;
    bool changed; /* the picture on the screen is out of date */
} Page;

/* The scene on show. The worker's calls have no other way to reach it. */
extern Page page;

/* The option that names each map's file. */
extern const char *const map_option_names[MAP_COUNT];

/* Reports the error if there was one, as main() would. Returns `ok`. */
bool page_report(bool ok, const Error *error);

/* page.now with every default filled in. */
Settings page_settings(void);

/* The heights that the bumps on show are made from, or NULL. */
const Texture *page_heights(void);

/* The normal map on show. Of a mesh's own maps, it is the first. */
const Texture *page_normals(void);

/* Brings the scene up to date, and sets its parts and `settings` so that they draw this step. */
bool step_prepare(EffectStep step, Settings *settings, Error *error);

/* Runs embm or embm-tex. The words of the command line come one a line. */
EXPORTED void web_run(char *lines);

/* ---- view.c ---- */

/* Opens the renderer that the scene wants, unless it is open. Returns page.kind. */
EXPORTED int web_open_renderer(void);

/* Draws with the shaders in this folder, as --shaders does, or with NULL with the built-in ones. */
EXPORTED void web_use_shaders(const char *folder);

EXPORTED void web_present(EffectStep step, bool paused);

/* When web_draw() wants to be called again. */
typedef enum { NEXT_NEVER, NEXT_FRAME, NEXT_AFTER_REST, NEXT_AT_ONCE } Next;

/* Draws a moving frame, or some steps of the better picture at rest. */
EXPORTED Next web_draw(void);

/* ---- input.c. Points are pixels from the top left; times are the events' own, in seconds. ---- */

typedef enum { GESTURE_GRAB, GESTURE_TURN, GESTURE_RELEASE, GESTURE_LOOK, GESTURE_PAN } Gesture;

EXPORTED void web_pointer(Gesture gesture, double time, float from_x, float from_y, float to_x,
                          float to_y);
EXPORTED void web_zoom(float notches);
EXPORTED void web_arrow(int arrow, bool down);
EXPORTED void web_spin(bool on);

/* ---- describe.c ---- */

EXPORTED void web_describe_tables(void);
EXPORTED void web_describe_scene(void);

/* ---- files.c ---- */

/* Whether the file begins as no image does that this build reads. */
EXPORTED bool web_is_foreign(const char *path);

/* Prints the option that suits a file, as in `embm FILE`. */
EXPORTED void web_guess_role(const char *path);

/* Saves the finished picture, as `embm render` would draw it. */
EXPORTED void web_save_screenshot(const char *path);

/* Saves page_heights(), or else page_normals(), for embm-tex to make a download from. */
EXPORTED void web_save_bumps(const char *path);

/* ---- thumbnails.c ---- */

/* Gives js_image() a small picture of each step, and of each map under its option's name. */
EXPORTED void web_send_thumbnails(void);

/* ---- Provided by the worker, through library.js ---- */

/* `type` is "error", "notice" or "progress". `parts` and `kind` are as in an Error. */
void js_report(const char *type, const char *parts, ErrorKind kind);

/* Hands over rows of RGBA. Without texels, the picture is on the WebGL canvas. */
void js_image(const char *name, const void *texels, int width, int height);

/* Gives the WebGL canvas this size, and the name "!canvas". */
void js_canvas_prepare(int width, int height);

#endif
