#include "app/window/desktop.h"

#include <stdlib.h>
#include <string.h>

#include <GL/glx.h>
#include <X11/XKBlib.h>
#include <X11/keysym.h>

#include "app/window/window.h"

static int error_ignore(Display *display, XErrorEvent *event)
{
    (void)display, (void)event;
    return 0;
}

float desktop_connect(void)
{
    /* Xlib's own handler would print the error and exit. Callers check each call's result. */
    XSetErrorHandler(error_ignore);

    /* This connection stays open. A server whose last client leaves starts again, as under
     * xvfb-run, and would meanwhile refuse GLUT. */
    static Display *display;
    if (!display)
        display = XOpenDisplay(NULL);
    const char *dots_an_inch = display ? XGetDefault(display, "Xft", "dpi") : NULL;
    return dots_an_inch ? strtof(dots_an_inch, NULL) / 96 : 0;
}

const char *desktop_explain(const char *message)
{
    return getenv("WAYLAND_DISPLAY") && strstr(message, "open display")
               ? "this Wayland session has no X display, so install or enable XWayland"
               : message;
}

/* There is no display if GLUT was built for Wayland. */

bool desktop_window_is_gone(void)
{
    Display *display = glXGetCurrentDisplay();
    return display &&
           !XGetWindowAttributes(display, glXGetCurrentDrawable(), &(XWindowAttributes){0});
}

int desktop_key_code(int key)
{
    static const KeySym special[] = {XK_Left, XK_Up, XK_Right, XK_Down, XK_Home, XK_F1, XK_F11};

    /* A Latin-1 character is its own symbol, and a control key's is its code plus 0xFF00. */
    const KeySym symbol =
        key >= KEY_LEFT ? special[key - KEY_LEFT] : (KeySym)(key < ' ' ? 0xFF00 + key : key);
    Display *display = glXGetCurrentDisplay();
    return display ? XKeysymToKeycode(display, symbol) : 0;
}

/* By default X repeats a held key as a release and a press, which look like real ones. */
void desktop_repeat_presses_only(void)
{
    Display *display = glXGetCurrentDisplay();
    if (display)
        XkbSetDetectableAutoRepeat(display, True, NULL);
}

/* Once the server has answered, every earlier key event is in the queue. */
bool desktop_keys_are_up(void)
{
    static const char none[KEY_CODE_COUNT / 8];
    char bits[sizeof none];
    Display *display = glXGetCurrentDisplay();
    if (!display)
        return false;
    XQueryKeymap(display, bits);
    return memcmp(bits, none, sizeof bits) == 0 && XQLength(display) == 0;
}

bool desktop_caps_lock_is_on(void)
{
    XkbStateRec state = {0};
    Display *display = glXGetCurrentDisplay();
    if (display)
        XkbGetState(display, XkbUseCoreKbd, &state);
    return state.locked_mods & LockMask;
}
