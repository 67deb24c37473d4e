#include "app/window/window.h"

#include <ctype.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/window/desktop.h"
#include "render/gl/pixels.h"
#include "system/system.h"

#include "app/window/glut.h"

enum { POLL_MS = 100, POLLS_A_SECOND = 1000 / POLL_MS, SCALE_LIMIT = 8 };

/* GLUT's callbacks carry no pointer of ours. */
static struct {
    WindowClient client;
    int id, width, height;
    float scale;
    bool shift;
    int redraw_ticket;        /* only the latest request's timer counts */
    Context *context;         /* the one that GLUT made */
    Driver driver;            /* of that context */
    int held[KEY_CODE_COUNT]; /* by key code: the key that was pressed, or 0 while it is up */
    bool redraw_is_due;
    bool stirred; /* there has been a draw or input since the last poll */
    jmp_buf open_failed;
    Error glut_error;
} window;

/* Not glutSetWindow(), which does nothing if GLUT believes that its context is still current. */
static void own_context_use(void)
{
    window.context->bind(window.context, window.width, window.height, &(Error){0});
}

Context *window_context(Profile profile, Error *error)
{
    own_context_use();
    return profile.api == API_COMPATIBILITY ? context_of_window(error)
                                            : context_create_beside_window(profile, error);
}

static void on_close(void)
{
    if (window.client.close) /* there is no client before window_run() */
        window.client.close(window.client.state);
}

#ifdef FREEGLUT

/* GLUT's error handler must not return. */
PRINTF_LIKE(1, 0) static void on_glut_error(const char *format, va_list arguments)
{
    vsnprintf(window.glut_error.message, sizeof window.glut_error.message, format, arguments);
    longjmp(window.open_failed, 1);
}

static void glut_start(void)
{
    glutInitErrorFunc(on_glut_error);
    glutInit(&(int){1}, (char *[]){"embm", NULL});
    glutSetOption(GLUT_ACTION_ON_WINDOW_CLOSE, GLUT_ACTION_GLUTMAINLOOP_RETURNS);
}

static void glut_opened(void)
{
    glutInitErrorFunc(NULL);
    glutCloseFunc(on_close);
}

void window_quit(void)
{
    glutLeaveMainLoop();
}

void window_toggle_full_screen(void)
{
    glutFullScreenToggle();
}

#else /* Apple's GLUT. Its main loop never returns, and it would change the working folder. */

static void glut_start(void)
{
    glutInit(&(int){2}, (char *[]){"embm", "-useWorkingDir", NULL});
}

/* Without this function the window's close button is disabled. */
static void glut_opened(void)
{
    glutWMCloseFunc(window_quit);
}

void window_quit(void)
{
    on_close();
    exit(EXIT_SUCCESS);
}

void window_toggle_full_screen(void)
{
    static bool full;
    full = !full;
    if (full)
        glutFullScreen();
    else
        glutReshapeWindow(glutGet(GLUT_INIT_WINDOW_WIDTH), glutGet(GLUT_INIT_WINDOW_HEIGHT));
}

#endif

bool window_open(const char *title, int width, int height, Error *error)
{
    if (setjmp(window.open_failed))
        return FAIL(error, "no window: %s; `embm render -o FILE` and `embm play -o FILE` need none",
                    desktop_explain(window.glut_error.message));
    window.scale = fminf(fmaxf(desktop_connect(), 1), SCALE_LIMIT);
    window.width = (int)lroundf((float)width * window.scale);
    window.height = (int)lroundf((float)height * window.scale);
    glut_start();
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE | GLUT_DEPTH);
    glutInitWindowSize(window.width, window.height);
    window.id = glutCreateWindow(title);
    glut_opened();
    desktop_repeat_presses_only();
    window.context = context_of_window(error);
    return window.context && driver_load(&window.driver, error);
}

float window_scale(void)
{
    return window.scale;
}

bool window_shift_is_down(void)
{
    return window.shift;
}

static void on_display(void)
{
    window.redraw_is_due = false;
    window.stirred = true;
    window.client.draw(window.client.state, window.width, window.height);
}

static void on_reshape(int width, int height)
{
    window.width = width > 1 ? width : 1;
    window.height = height > 1 ? height : 1;
    window_redraw(0);
}

/* GLUT can hide a held key's repeats, but then also loses the second of two quick presses that come
 * during one slow frame. */
static void key_send(int key, bool down)
{
    if (!key)
        return;
    window.stirred = true;
    own_context_use();
    const int code = desktop_key_code(key);
    if (code && down && window.held[code])
        return;
    window.held[code] = down ? key : 0;
    window.client.key(window.client.state, key, down);
}

/* When the focus moves, a key's release goes to another window. Asking after that key alone would
 * not do: GLUT does not say whether it was the one on the keypad. */
static void lost_releases_send(void)
{
    for (int code = 1; code < KEY_CODE_COUNT; code++)
        if (window.held[code] && desktop_keys_are_up())
            key_send(window.held[code], false);
}

static int special_key(int key)
{
    return key >= GLUT_KEY_LEFT && key <= GLUT_KEY_DOWN ? KEY_LEFT + key - GLUT_KEY_LEFT
           : key == GLUT_KEY_HOME                       ? KEY_HOME
           : key == GLUT_KEY_F1                         ? KEY_F1
           : key == GLUT_KEY_F11                        ? KEY_F11
                                                        : 0;
}

static void on_key(unsigned char key, int x, int y)
{
    (void)x, (void)y;
    const bool inverted = isalpha(key) && desktop_caps_lock_is_on();
    key_send(!inverted ? key : islower(key) ? toupper(key) : tolower(key), true);
}

static void on_key_up(unsigned char key, int x, int y)
{
    (void)x, (void)y;
    key_send(key, false);
}

static void on_special_key(int key, int x, int y)
{
    (void)x, (void)y;
    key_send(special_key(key), true);
}

static void on_special_key_up(int key, int x, int y)
{
    (void)x, (void)y;
    key_send(special_key(key), false);
}

static void on_button(int button, int state, int x, int y)
{
    window.stirred = true;
    window.shift = glutGetModifiers() & GLUT_ACTIVE_SHIFT;
    if (window.client.button && button <= WHEEL_DOWN)
        window.client.button(window.client.state, (Button)button, state == GLUT_DOWN, x, y);
}

static void on_move(int x, int y)
{
    window.stirred = true;
    window.client.move(window.client.state, x, y);
}

/* For tests: the file that EMBM_TRACE names gets '.' if the window is at rest, and else '*'. */
static void rest_trace(void)
{
    const char *path = getenv("EMBM_TRACE");
    FILE *trace = path ? system_open(path, "ab") : NULL;
    if (trace) {
        fputc(window.stirred || window.redraw_is_due ? '*' : '.', trace);
        fclose(trace);
    }
    window.stirred = false;
}

static void on_poll(int count)
{
    own_context_use();
    if (count == 0 && desktop_window_is_gone())
        window_quit();
    lost_releases_send();
    window.client.poll(window.client.state);
    rest_trace();
    glutTimerFunc(POLL_MS, on_poll, (count + 1) % POLLS_A_SECOND);
}

static void on_redraw_timer(int ticket)
{
    if (ticket == window.redraw_ticket)
        glutPostWindowRedisplay(window.id);
}

void window_run(const WindowClient *client)
{
    window.client = *client;
    window.redraw_is_due = true;
    own_context_use();
    glutDisplayFunc(on_display);
    glutReshapeFunc(on_reshape);
    glutKeyboardFunc(on_key);
    glutKeyboardUpFunc(on_key_up);
    glutSpecialFunc(on_special_key);
    glutSpecialUpFunc(on_special_key_up);
    glutMouseFunc(on_button);
    glutMotionFunc(on_move);
    glutPassiveMotionFunc(on_move);
    glutTimerFunc(POLL_MS, on_poll, 0);
    glutMainLoop();
    window.context->destroy(window.context);
}

void window_set_title(const char *title)
{
    glutSetWindowTitle(title);
}

void window_redraw(double delay)
{
    window.redraw_is_due = true;
    window.redraw_ticket = (window.redraw_ticket + 1) & 0xFFFFFF;
    if (delay >= 0.001)
        glutTimerFunc((unsigned)(delay * 1000), on_redraw_timer, window.redraw_ticket);
    else
        glutPostWindowRedisplay(window.id);
}

void window_read(Image *image, int left, int top)
{
    own_context_use();
    pixels_read(image, left, window.height - top - image->height);
}

void window_write(const Image *image, int left, int top)
{
    own_context_use();
    pixels_write(&window.driver, image, left, window.height - top - image->height);
}

/* glFinish() would not do: after a swap, a driver may wait for the display only once something
 * touches the back buffer. While the window shrinks, only GL's pixel (0, 0) is sure to exist. */
void window_wait(void)
{
    uint8_t pixel[4];
    own_context_use();
    pixels_read(&(Image){1, 1, 4, SAMPLE_U8, pixel}, 0, 0);
}

void window_swap(void)
{
    own_context_use();
    glutSwapBuffers();
}
