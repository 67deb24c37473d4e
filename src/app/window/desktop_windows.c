#include "app/window/desktop.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "app/window/window.h"

float desktop_connect(void)
{
    SetProcessDPIAware(); /* or Windows would stretch a small picture, and blur it */
    HDC screen = GetDC(NULL);
    const float scale = (float)GetDeviceCaps(screen, LOGPIXELSX) / USER_DEFAULT_SCREEN_DPI;
    ReleaseDC(NULL, screen);
    return scale;
}

const char *desktop_explain(const char *message)
{
    return message;
}

/* Windows lets no program destroy the window of another. */
bool desktop_window_is_gone(void)
{
    return false;
}

int desktop_key_code(int key)
{
    static const int special[] = {VK_LEFT, VK_UP, VK_RIGHT, VK_DOWN, VK_HOME, VK_F1, VK_F11};
    const int code = key >= KEY_LEFT ? special[key - KEY_LEFT] : VkKeyScanA((char)key);
    return code == -1 ? 0 : LOBYTE(code);
}

/* Windows sends no release while a key is held. */
void desktop_repeat_presses_only(void)
{
}

/* The keyboard's state is that of the last message read. The codes below VK_BACK are the mouse. */
bool desktop_keys_are_up(void)
{
    BYTE state[KEY_CODE_COUNT];
    if (GetFocus() && GetKeyboardState(state))
        for (int code = VK_BACK; code < KEY_CODE_COUNT; code++)
            if (state[code] & 0x80)
                return false;
    return true;
}

bool desktop_caps_lock_is_on(void)
{
    return GetKeyState(VK_CAPITAL) & 1;
}
