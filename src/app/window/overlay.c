#include "app/window/overlay.h"

#include <stdarg.h>
#include <string.h>

#include "app/window/window.h"
#include "files/image/file.h"
#include "system/system.h"
#include "texture/lettering.h"

static const double message_seconds = 2;
static const Ink white = {{240, 240, 240}};
static const Ink dark = {{12, 14, 20}}, dark_red = {{110, 10, 10}};

void overlay_say(Overlay *overlay, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(overlay->message.message, sizeof overlay->message.message, format, arguments);
    va_end(arguments);
    overlay->message_end = system_seconds() + message_seconds;
}

void overlay_press_key(Overlay *overlay, int key)
{
    const Controls *controls = &overlay->panel.controls;
    const Binding *row = keys_press(controls, key);
    if (row && binding_is_setting(row))
        overlay_say(overlay, "%s: %s", row->label, binding_step(controls, row, 0).text);
}

void overlay_say_saved(Overlay *overlay, bool ok, const char *name, const Error *error)
{
    if (!ok)
        notice("%s", error->message);
    overlay_say(overlay, "%s%s", ok ? "saved " : "", ok ? name : error->message);
}

void overlay_save_picture(Overlay *overlay, bool drawn, Image *picture, Error *error)
{
    const Caption name = name_not_taken("png");
    overlay_say_saved(overlay, drawn && image_save(name.text, picture, error), name.text, error);
    image_free(picture);
}

void overlay_complain(Overlay *overlay, Problem kind, const Error *error)
{
    Error *problem = &overlay->problems[kind];
    if (error && strcmp(error->message, problem->message) != 0)
        fprintf(stderr, "embm: %s\n", error->message);
    *problem = error ? *error : (Error){0};
}

bool overlay_poll(Overlay *overlay)
{
    const bool expired = *overlay->message.message && system_seconds() > overlay->message_end;
    if (expired)
        *overlay->message.message = '\0';
    return expired;
}

void overlay_toggle_panel(Overlay *overlay)
{
    overlay->panel.open = !overlay->panel.open;
    overlay->panel.pointed = NULL;
    *overlay->message.message = '\0';
    if (overlay->panel.open)
        overlay_say(overlay, "Click a row, or use the wheel");
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* A piece of the back buffer is taken out, shaded, written on and put back. It is cut to fit a
 * picture of `size`. The text has a margin of one letter at each side, and half of that above. */
static void plate_draw(const char *text, int columns, int rows, Ink shade, int left, int top,
                       const int size[2])
{
    const int letter = panel_letter_width();
    Image plate;
    if (left < 0 || top < 0 ||
        !image_alloc(&plate, least((columns + 2) * letter, size[0] - left),
                     least((2 * rows + 1) * letter, size[1] - top), 4, SAMPLE_U8, &(Error){0}))
        return;
    window_read(&plate, left, top);
    lettering_fill(&plate, 0, 0, plate.width, plate.height, shade, 205);
    for (int row = 0; row < rows; row++) {
        const int length = lettering_line_length(text, columns);
        lettering_draw_sized(&plate, letter, 2 * row * letter + letter / 2, letter, text,
                             (size_t)length, white);
        text += length;
    }
    window_write(&plate, left, top);
    image_free(&plate);
}

void overlay_label(const char *text, int x, bool right, int width, int height)
{
    const int letter = panel_letter_width();
    const int columns = least((int)strlen(text), (right ? width - x : x) / letter - 3);
    if (columns > 0)
        plate_draw(text, columns, 1, dark, right ? x + letter : x - (columns + 3) * letter, letter,
                   (const int[]){width, height});
}

/* Wrapped text, centred, that ends at `bottom`. Returns `bottom` for the next banner above. */
static int banner_draw(const char *text, Ink shade, int bottom, const int size[2])
{
    const int letter = panel_letter_width();
    const int columns = least((int)strlen(text), size[0] / letter - 4);
    if (columns < 1)
        return bottom;
    int rows = 0;
    for (const char *line = text; *line && (2 * rows + 3) * letter <= bottom; rows++)
        line += lettering_line_length(line, columns);
    const int top = bottom - (2 * rows + 1) * letter;
    plate_draw(text, columns, rows, shade, (size[0] - (columns + 2) * letter) / 2, top, size);
    return top - letter / 2;
}

void overlay_draw(const Overlay *overlay, int width, int height)
{
    const int size[2] = {width, height};
    panel_draw(&overlay->panel);
    int bottom = height - 3 * panel_letter_width();
    bottom = banner_draw(overlay->hint ? overlay->hint : "", dark, bottom, size);
    bottom = banner_draw(overlay->message.message, dark, bottom, size);
    for (Problem kind = 0; kind < PROBLEM_COUNT; kind++)
        bottom = banner_draw(overlay->problems[kind].message, dark_red, bottom, size);
}
