#include "app/window/keys.h"

#include <math.h>

#include "app/window/window.h"
#include "system/system.h"

const Binding *keys_press(const Section *sections, void *state, int key)
{
    const bool shifted = key >= 'A' && key <= 'Z';
    const int plain = shifted ? key - 'A' + 'a' : key == '=' ? '+' : key == KEY_F1 ? '?' : key;
    for (const Section *section = sections; section->title; section++) {
        for (const Binding *row = section->rows; row->label; row++) {
            if (row->act && (plain == row->keys[0] || plain == row->keys[1])) {
                row->act(state, (plain == row->keys[0]) != shifted ? 1 : -1);
                return row;
            }
        }
    }
    return NULL;
}

void keys_list(const Section *sections, void (*entry)(const char *key, const char *meaning))
{
    for (const Section *section = sections; section->title; section++)
        for (const Binding *row = section->rows; row->label; row++)
            if (row->input)
                entry(row->input, row->meaning);
}

int choices_step(Choices choices, int index, int step)
{
    const int count = choices_count(choices);
    return (index + step + count) % count;
}

void anisotropy_step(int *anisotropy, int step)
{
    *anisotropy = 1 << (ilogb(*anisotropy) + step + 5) % 5;
}

void act_quit(void *state, int step)
{
    (void)state, (void)step;
    window_quit();
}

void act_full_screen(void *state, int step)
{
    (void)state, (void)step;
    window_toggle_full_screen();
}

void name_not_taken(const char *extension, char *name, size_t size)
{
    int number = 0;
    do
        snprintf(name, size, "embm-%03d.%s", ++number, extension);
    while (system_status(name).kind != FILE_MISSING);
}
