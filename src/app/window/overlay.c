#include "app/window/overlay.h"

#include <stdarg.h>
#include <string.h>

#include "app/window/window.h"
#include "files/image/file.h"
#include "system/system.h"
#include "texture/lettering.h"

enum { MARGIN = 10, PADDING = 6, NAME_COLUMNS = 11, MEANING_COLUMNS = 17, VALUE_COLUMNS = 22 };

static const double message_seconds = 2;
static const Ink white = {{240, 240, 240}}, gold = {{255, 208, 112}}, blue = {{150, 210, 255}};
static const Ink dark = {{12, 14, 20}}, dark_red = {{110, 10, 10}};

void overlay_say(Overlay *overlay, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(overlay->message.message, sizeof overlay->message.message, format, arguments);
    va_end(arguments);
    overlay->message_end = system_seconds() + message_seconds;
}

void overlay_say_setting(Overlay *overlay, const Binding *row)
{
    if (row && row->describe) {
        char value[256];
        row->describe(overlay->state, value, sizeof value);
        overlay_say(overlay, "%s: %s", row->meaning, value);
    }
}

void overlay_say_saved(Overlay *overlay, bool ok, const char *name, const Error *error)
{
    if (!ok)
        notice("%s", error->message);
    overlay_say(overlay, "%s%s", ok ? "saved " : "", ok ? name : error->message);
}

void overlay_save_picture(Overlay *overlay, bool drawn, Image *picture, Error *error)
{
    char name[32];
    name_not_taken("png", name, sizeof name);
    overlay_say_saved(overlay, drawn && image_save(name, picture, error), name, error);
    image_free(picture);
}

void overlay_complain(Overlay *overlay, Problem kind, const Error *error)
{
    Error *problem = &overlay->problems[kind];
    if (error && strcmp(error->message, problem->message) != 0)
        fprintf(stderr, "embm: %s\n", error->message);
    *problem = error ? *error : (Error){""};
}

bool overlay_poll(Overlay *overlay)
{
    const bool expired = *overlay->message.message && system_seconds() > overlay->message_end;
    if (expired)
        *overlay->message.message = '\0';
    return expired;
}

/* A piece of the back buffer, taken out to be written on. It is cut to fit the window. */
typedef struct {
    Image image;
    int left, top;
} Panel;

static int least(int a, int b)
{
    return a < b ? a : b;
}

static bool panel_begin(Panel *panel, int columns, int rows, Ink shade, int width, int height)
{
    const int panel_width = least(columns * LETTER_WIDTH + 2 * PADDING, width - panel->left);
    const int panel_height = least(rows * LETTER_HEIGHT + 2 * PADDING, height - panel->top);
    if (panel->left < 0 || panel->top < 0 ||
        !image_alloc(&panel->image, panel_width, panel_height, 4, SAMPLE_U8, &(Error){0}))
        return false;
    window_read(&panel->image, panel->left, panel->top);
    lettering_fill(&panel->image, 0, 0, panel_width, panel_height, shade, 205);
    return true;
}

static void panel_text(Panel *panel, int column, int row, const char *text, size_t length, Ink ink)
{
    lettering_draw(&panel->image, PADDING + column * LETTER_WIDTH, PADDING + row * LETTER_HEIGHT,
                   text, length, ink);
}

static void panel_end(Panel *panel)
{
    window_write(&panel->image, panel->left, panel->top);
    image_free(&panel->image);
}

void overlay_label(const char *text, int left, int top, int width, int height)
{
    Panel panel = {.left = left, .top = top};
    if (panel_begin(&panel, (int)strlen(text), 1, dark, width, height)) {
        panel_text(&panel, 0, 0, text, strlen(text), white);
        panel_end(&panel);
    }
}

/* How much of the text goes on a line: whole words, where there are any. */
static int line_length(const char *text, int columns)
{
    if ((int)strlen(text) <= columns)
        return (int)strlen(text);
    int length = columns;
    while (length > 0 && text[length - 1] != ' ')
        length--;
    return length ? length : columns;
}

/* Wrapped text, centred, that ends at `bottom`. Returns the bottom for the next one above. */
static int banner_draw(const char *text, Ink shade, int bottom, int width, int height)
{
    const int columns = least((int)strlen(text), (width - 2 * (MARGIN + PADDING)) / LETTER_WIDTH);
    if (columns < 1)
        return bottom;
    int rows = 0;
    for (const char *line = text; *line && (rows + 1) * LETTER_HEIGHT + 2 * PADDING <= bottom;
         rows++)
        line += line_length(line, columns);

    Panel panel = {.left = (width - columns * LETTER_WIDTH) / 2 - PADDING,
                   .top = bottom - rows * LETTER_HEIGHT - 2 * PADDING};
    if (!panel_begin(&panel, columns, rows, shade, width, height))
        return bottom;
    for (int row = 0; row < rows; row++) {
        const int length = line_length(text, columns);
        panel_text(&panel, 0, row, text, (size_t)length, white);
        text += length;
    }
    panel_end(&panel);
    return panel.top - PADDING;
}

static void help_draw(const Overlay *overlay, int width, int height)
{
    const int rows = choices_count((Choices){overlay->bindings, sizeof(Binding)});
    const int columns = NAME_COLUMNS + MEANING_COLUMNS + VALUE_COLUMNS;
    Panel panel = {.left = MARGIN, .top = MARGIN};
    if (!panel_begin(&panel, columns, rows + 2, dark, width, height))
        return;
    for (int i = 0; i < rows; i++) {
        const Binding *row = &overlay->bindings[i];
        char value[256] = "";
        if (row->describe)
            row->describe(overlay->state, value, sizeof value);
        panel_text(&panel, 0, i, row->name, NAME_COLUMNS, gold);
        panel_text(&panel, NAME_COLUMNS, i, row->meaning, SIZE_MAX, white);
        panel_text(&panel, NAME_COLUMNS + MEANING_COLUMNS, i, value, VALUE_COLUMNS, blue);
    }
    panel_text(&panel, 0, rows + 1, overlay->footer, (size_t)columns, blue);
    panel_end(&panel);
}

void overlay_draw(const Overlay *overlay, int width, int height)
{
    if (overlay->help)
        help_draw(overlay, width, height);
    int bottom = height - MARGIN - LETTER_HEIGHT;
    bottom = banner_draw(overlay->hint ? overlay->hint : "", dark, bottom, width, height);
    bottom = banner_draw(overlay->message.message, dark, bottom, width, height);
    for (Problem kind = 0; kind < PROBLEM_COUNT; kind++)
        bottom = banner_draw(overlay->problems[kind].message, dark_red, bottom, width, height);
}
