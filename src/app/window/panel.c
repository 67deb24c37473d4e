/* Each section is a title with its rows below. As many sections are unfolded as the window has room
 * for, and a click on a title unfolds that one. */
#include "app/window/panel.h"

#include <math.h>
#include <string.h>

#include "texture/lettering.h"

/* In letters. A narrow panel leaves out the column of keys. */
enum { COLUMNS = 30, KEY_COLUMNS = 6, LEAST_FOR_KEYS = 26, FOOTER_LINES = 2, LINE_LIMIT = 96 };

static const Ink ground = {{20, 22, 28}}, title_ground = {{31, 34, 43}}, lit = {{52, 58, 74}};
static const Ink white = {{226, 228, 233}}, grey = {{146, 152, 166}};
static const Ink gold = {{240, 196, 110}}, blue = {{150, 210, 255}};

typedef struct {
    const Section *section;
    const Binding *row; /* NULL: the line is the section's title */
} Line;

typedef struct {
    int letter, line_height; /* in pixels */
    int left, columns;       /* the columns are those between the two margins */
    Line lines[LINE_LIMIT];
    int count;
} Layout;

int panel_letter_width(void)
{
    return (int)fminf(fmaxf(roundf(LETTER_WIDTH * window_scale()), LETTER_WIDTH),
                      LETTER_WIDTH_LIMIT);
}

/* The panel never takes more than half of the window. */
static int panel_width(const Panel *panel)
{
    const int wanted = COLUMNS * panel_letter_width(), half = panel->window[0] / 2;
    return !panel->open ? 0 : wanted < half ? wanted : half;
}

static int row_count(const Section *section)
{
    return choices_count((Choices){section->rows, sizeof(Binding)});
}

static Layout layout_of(const Panel *panel)
{
    const int letter = panel_letter_width(), width = panel_width(panel);
    Layout layout = {.letter = letter,
                     .line_height = letter * 20 / LETTER_WIDTH,
                     .left = panel->window[0] - width,
                     .columns = width / letter - 1};
    const Section *picked = &panel->controls.sections[panel->picked];
    int room = panel->window[1] / layout.line_height - FOOTER_LINES - row_count(picked) -
               choices_count((Choices){panel->controls.sections, sizeof(Section)});
    for (const Section *section = panel->controls.sections; section->title; section++) {
        layout.lines[layout.count++] = (Line){section, NULL};
        room -= section == picked ? 0 : row_count(section);
        for (const Binding *row = section->rows; row->label && (section == picked || room >= 0);
             row++)
            layout.lines[layout.count++] = (Line){section, row};
    }
    return layout;
}

int panel_place(Panel *panel, int width, int height)
{
    panel->window[0] = width;
    panel->window[1] = height;
    return width - panel_width(panel);
}

bool panel_covers(const Panel *panel, int x)
{
    return panel->open && x >= panel->window[0] - panel_width(panel) && x < panel->window[0];
}

static Line line_at(const Panel *panel, int x, int y)
{
    const Layout layout = layout_of(panel);
    const int index = y / layout.line_height;
    return panel_covers(panel, x) && y >= 0 && index < layout.count ? layout.lines[index]
                                                                    : (Line){0};
}

static const void *line_identity(Line line)
{
    return line.row ? (const void *)line.row : line.section;
}

bool panel_point(Panel *panel, int x, int y)
{
    const void *before = panel->pointed;
    panel->pointed = line_identity(line_at(panel, x, y));
    return panel->pointed != before;
}

void panel_press(Panel *panel, Button button, int x, int y)
{
    const Line line = line_at(panel, x, y);
    const bool wheel = button == WHEEL_UP || button == WHEEL_DOWN;
    const bool back = button == BUTTON_RIGHT || button == WHEEL_DOWN || window_shift_is_down();
    if (line.section && !line.row && !wheel)
        panel->picked = (int)(line.section - panel->controls.sections);
    panel_point(panel, x, y);

    /* The wheel changes settings only. It never runs a command, such as quit. */
    if (line.row && (binding_is_setting(line.row) || !wheel))
        binding_step(&panel->controls, line.row, back ? -1 : 1);
}

/* Draws from `column` to the margin, and cuts off what does not fit. */
static void text_draw(Image *image, const Layout *layout, int column, int top, const char *text,
                      Ink ink)
{
    if (column < layout->columns)
        lettering_draw_sized(image, column * layout->letter + layout->letter / 2, top,
                             layout->letter, text, (size_t)(layout->columns - column), ink);
}

static void row_draw(Image *image, const Panel *panel, const Layout *layout, const Binding *row,
                     int top)
{
    const bool keys_shown = layout->columns >= LEAST_FOR_KEYS;
    const bool acts = row->command || binding_is_setting(row);
    const int label_column = keys_shown && acts ? KEY_COLUMNS : 0;
    const Caption caption = binding_step(&panel->controls, row, 0);
    const char *value = acts ? caption.text : row->input;
    if (label_column && row->input) {
        char key[KEY_COLUMNS]; /* "Esc, Q" shows as "Esc", and ". ," stays whole */
        const char *more = strstr(row->input, ", ");
        snprintf(key, sizeof key, "%.*s", more ? (int)(more - row->input) : KEY_COLUMNS - 1,
                 row->input);
        text_draw(image, layout, 0, top, key, gold);
    }
    text_draw(image, layout, label_column, top, row->label, white);
    const int first_free = label_column + (int)strlen(row->label) + 1;
    const int flush_right = layout->columns - (int)strlen(value);
    text_draw(image, layout, flush_right > first_free ? flush_right : first_free, top, value,
              acts ? blue : gold);
}

/* At the foot of the panel, in as many lines as are free. */
static void footer_draw(Image *image, const Layout *layout, const char *text)
{
    const int room = image->height / layout->line_height - layout->count;
    int lines = 0;
    for (const char *rest = text; *rest && lines < room; lines++)
        rest += lettering_line_length(rest, layout->columns);
    for (; lines > 0; lines--) {
        const int length = lettering_line_length(text, layout->columns);
        lettering_draw_sized(image, layout->letter / 2, image->height - lines * layout->line_height,
                             layout->letter, text, (size_t)length, grey);
        text += length;
    }
}

void panel_draw(const Panel *panel)
{
    const Layout layout = layout_of(panel);
    Image image;
    if (!panel->open ||
        !image_alloc(&image, panel_width(panel), panel->window[1], 4, SAMPLE_U8, &(Error){0}))
        return;
    memset(image.data, 255, image_row_size(&image)); /* for alpha */
    lettering_fill(&image, 0, 0, image.width, image.height, ground, 255);
    const char *footer = panel->footer;
    for (int i = 0; i < layout.count; i++) {
        const Line line = layout.lines[i];
        const bool pointed = line_identity(line) == panel->pointed;
        const int top = i * layout.line_height, text_top = top + layout.letter / LETTER_WIDTH;
        if (pointed || !line.row)
            lettering_fill(&image, 0, top, image.width, layout.line_height,
                           pointed ? lit : title_ground, 255);
        if (line.row) {
            row_draw(&image, panel, &layout, line.row, text_top);
            footer = pointed ? line.row->meaning : footer;
        } else {
            const bool folded = i + 1 == layout.count || !layout.lines[i + 1].row;
            text_draw(&image, &layout, 0, text_top, line.section->title, grey);
            if (folded && layout.columns > 0)
                text_draw(&image, &layout, layout.columns - 1, text_top, "+", grey);
        }
    }
    if (layout.columns > 0)
        footer_draw(&image, &layout, footer);
    window_write(&image, layout.left, 0);
    image_free(&image);
}
