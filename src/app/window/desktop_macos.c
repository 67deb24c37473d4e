/* Nothing but what every GLUT has. macOS scales the window itself. */
#include "app/window/desktop.h"

#include "app/window/glut.h"

float desktop_connect(void)
{
    return 1;
}

const char *desktop_explain(const char *message)
{
    return message;
}

bool desktop_window_is_gone(void)
{
    return false;
}

int desktop_key_code(int key)
{
    (void)key;
    return 0;
}

/* Without key codes, repeats cannot be told from presses, so there must be none. */
void desktop_repeat_presses_only(void)
{
    glutIgnoreKeyRepeat(1);
}

bool desktop_keys_are_up(void)
{
    return false;
}

bool desktop_caps_lock_is_on(void)
{
    return false;
}
