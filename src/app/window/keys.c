#include "app/window/keys.h"

#include <math.h>
#include <stdarg.h>

#include "app/window/window.h"
#include "system/system.h"

Caption caption_of(const char *format, ...)
{
    Caption caption;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(caption.text, sizeof caption.text, format, arguments);
    va_end(arguments);
    return caption;
}

Caption binding_step(const Controls *controls, const Binding *row, int step)
{
    void *member = (char *)controls->settings + row->offset;
    if (row->names.rows) {
        int *index = member;
        *index = choices_step(row->names, *index, step);
        return caption_of("%s", choices_name(row->names, *index));
    }
    if (row->stride > 0) {
        float *number = member;
        const double next = (round(*number / row->stride) + step) * row->stride;
        *number = step ? (float)fmin(fmax(next, row->least), row->most) : *number;
        return caption_of("%.3g", *number + 0.0);
    }
    if (row->command && step)
        row->command(controls->state, step);
    return row->change ? row->change(controls, step) : (Caption){""};
}

const Binding *keys_press(const Controls *controls, int key)
{
    const bool shifted = key >= 'A' && key <= 'Z';
    const int plain = shifted ? key - 'A' + 'a' : key == '=' ? '+' : key == KEY_F1 ? '?' : key;
    for (const Section *section = controls->sections; section->title; section++) {
        for (const Binding *row = section->rows; row->label; row++) {
            if (plain == row->keys[0] || plain == row->keys[1]) {
                binding_step(controls, row, (plain == row->keys[0]) != shifted ? 1 : -1);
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

/* Goes round the five powers of two from 1 to 16. */
Caption anisotropy_change(const Controls *controls, int step)
{
    int *anisotropy = &controls->settings->sampler.anisotropy;
    if (step)
        *anisotropy = 1 << (ilogb(*anisotropy) + step + 5) % 5;
    return caption_of("%d", *anisotropy);
}

void quit(void *state, int step)
{
    (void)state, (void)step;
    window_quit();
}

void full_screen_toggle(void *state, int step)
{
    (void)state, (void)step;
    window_toggle_full_screen();
}

Caption name_not_taken(const char *extension)
{
    for (int number = 1;; number++) {
        const Caption name = caption_of("embm-%03d.%s", number, extension);
        if (system_status(name.text).kind == FILE_MISSING)
            return name;
    }
}
