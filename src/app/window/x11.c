#include "app/window/x11.h"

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

void x11_ignore_errors(void)
{
    XSetErrorHandler(error_ignore);
}

float x11_dots_an_inch(void)
{
    Display *display = XOpenDisplay(NULL);
    if (!display)
        return 0;
    const char *text = XGetDefault(display, "Xft", "dpi");
    const float dots = text ? strtof(text, NULL) : 0;
    XCloseDisplay(display);
    return dots;
}

/* There is no display if GLUT was built for Wayland. */

bool x11_window_is_gone(void)
{
    Display *display = glXGetCurrentDisplay();
    return display &&
           !XGetWindowAttributes(display, glXGetCurrentDrawable(), &(XWindowAttributes){0});
}

int x11_key_code(int key)
{
    static const KeySym special[] = {XK_Left, XK_Up, XK_Right, XK_Down, XK_Home, XK_F1, XK_F11};

    /* A Latin-1 character is its own symbol, and a control key's is its code plus 0xFF00. */
    const KeySym symbol =
        key >= KEY_LEFT ? special[key - KEY_LEFT] : (KeySym)(key < ' ' ? 0xFF00 + key : key);
    Display *display = glXGetCurrentDisplay();
    return display ? XKeysymToKeycode(display, symbol) : 0;
}

void x11_repeat_presses_only(void)
{
    Display *display = glXGetCurrentDisplay();
    if (display)
        XkbSetDetectableAutoRepeat(display, True, NULL);
}

/* Every event from before the server's answer is in the queue when the answer has come. */
bool x11_keys_are_up(void)
{
    static const char none[KEY_CODE_COUNT / 8];
    char bits[sizeof none];
    Display *display = glXGetCurrentDisplay();
    if (!display)
        return false;
    XQueryKeymap(display, bits);
    return memcmp(bits, none, sizeof bits) == 0 && XQLength(display) == 0;
}

bool x11_caps_lock_is_on(void)
{
    XkbStateRec state = {0};
    Display *display = glXGetCurrentDisplay();
    if (display)
        XkbGetState(display, XkbUseCoreKbd, &state);
    return state.locked_mods & LockMask;
}
