/* embm play in a window, which draws only when an input that the shader reads has changed. */
#include <math.h>

#include "app/play.h"
#include "app/window/overlay.h"
#include "app/window/window.h"

static const double frame_seconds = 1.0 / 60; /* not every driver waits for the display */

typedef struct {
    Play *play;
    Overlay overlay;
    bool paused;
    double time_zero;   /* on the system's clock, when uTime was 0 */
    double frame_start; /* when the last frame began */
} PlayWindow;

static Play *play_of(const void *state)
{
    return ((const PlayWindow *)state)->play;
}

static void redraw_soon(const PlayWindow *window)
{
    window_redraw(window->frame_start + frame_seconds - system_seconds());
}

static void time_advance(PlayWindow *window)
{
    if (!window->paused)
        window->play->time = (float)(system_seconds() - window->time_zero);
}

static void maps_refresh(PlayWindow *window)
{
    Error error;
    const bool ok = play_load_maps(window->play, &error);
    overlay_complain(&window->overlay, PROBLEM_FILES, ok ? NULL : &error);
    redraw_soon(window);
}

static void shaders_reload(void *state, int step)
{
    (void)step;
    PlayWindow *window = state;
    Error error;
    const bool ok = play_load_shader(window->play, window_context, &error);
    overlay_complain(&window->overlay, PROBLEM_SHADER, ok ? NULL : &error);
    if (ok)
        overlay_say(&window->overlay, "shader reloaded");
    maps_refresh(window); /* the new shader may read other maps */
}

static Caption pause_change(const Controls *controls, int step)
{
    PlayWindow *window = controls->state;
    if (step) {
        time_advance(window);
        window->paused = !window->paused;
        window->time_zero = system_seconds() - window->play->time;
    }
    return window->paused ? caption_of("paused at %.3f s", window->play->time)
                          : caption_of("running");
}

static Caption texture_change(const Controls *controls, int step)
{
    Play *play = play_of(controls->state);
    const int count = play->textures->count + 1;
    play->picked = (play->picked + step + count) % count;
    return caption_of("%s", path_name(play_texture(play)));
}

static void screenshot_save(void *state, int step)
{
    (void)step;
    PlayWindow *window = state;
    Error error;
    Image picture = {0};
    const bool drawn = play_picture(window->play, &picture, &error);
    overlay_save_picture(&window->overlay, drawn, &picture, &error);
}

static void panel_toggle(void *state, int step)
{
    (void)step;
    overlay_toggle_panel(&((PlayWindow *)state)->overlay);
}

static const Binding rows[] = {
    {"time", "Space", "pause the time, or let it run", {' '}, .change = pause_change},
    {"texture", "T", "the next texture", {'t'}, .change = texture_change},
    SAMPLER_ROWS("A", 'a'),
    {"reload", "R", "reload the shader, as saving it does", {'r'}, .command = shaders_reload},
    {"screenshot", "S", "save a screenshot", {'s'}, .command = screenshot_save},
    WINDOW_ROWS(panel_toggle),
    {"pick a texture", "0 to 9", .meaning = "pick a texture; 0 is the chart"},
    {0},
};

static const Section sections[] = {{"PLAY", rows}, {0}};

void play_list_keys(void (*entry)(const char *key, const char *meaning))
{
    keys_list(sections, entry);
}

static void on_key(void *state, int key, bool down)
{
    PlayWindow *window = state;
    Play *play = window->play;
    if (!down)
        return;
    if (key >= '0' && key <= '9' && key - '0' <= play->textures->count) {
        play->picked = key - '0';
        overlay_say(&window->overlay, "texture: %s", path_name(play_texture(play)));
    } else {
        overlay_press_key(&window->overlay, key);
    }
    maps_refresh(window);
}

static void on_move(void *state, int x, int y)
{
    Panel *panel = &((PlayWindow *)state)->overlay.panel;
    if (panel_point(panel, x, y))
        redraw_soon(state);
    if (panel_covers(panel, x))
        return;
    Play *play = play_of(state);
    play->mouse.x = (float)x;
    play->mouse.y = (float)(play->settings.size[1] - 1 - y);
    if (player_uses(play->player, INPUT_MOUSE))
        redraw_soon(state);
}

/* z and w are where the left button went down, negated once it is up again. */
static void on_button(void *state, Button button, bool down, int x, int y)
{
    Overlay *overlay = &((PlayWindow *)state)->overlay;
    const bool on_panel = down && panel_covers(&overlay->panel, x);
    if (on_panel)
        panel_press(&overlay->panel, button, x, y);
    else if (down && button == BUTTON_RIGHT)
        overlay_toggle_panel(overlay);
    if (on_panel || button != BUTTON_LEFT) {
        maps_refresh(state);
        return;
    }
    on_move(state, x, y);
    vec4s *mouse = &play_of(state)->mouse;
    mouse->z = down ? mouse->x : -fabsf(mouse->z);
    mouse->w = down ? mouse->y : -fabsf(mouse->w);
}

static void on_draw(void *state, int width, int height)
{
    PlayWindow *window = state;
    Play *play = window->play;
    window->frame_start = system_seconds();
    time_advance(window);
    play->settings.size[0] = panel_place(&window->overlay.panel, width, height);
    play->settings.size[1] = height;

    Error error;
    const PlayerFrame frame = play_frame(play);
    const bool ok = player_draw(play->player, &frame, &error);
    overlay_complain(&window->overlay, PROBLEM_FRAME, ok ? NULL : &error);
    snprintf(window->overlay.panel.footer, sizeof window->overlay.panel.footer, "%.1f ms a frame",
             (system_seconds() - window->frame_start) * 1000);
    overlay_draw(&window->overlay, play->settings.size[0], height);
    window_swap();
    if (ok && !window->paused && player_uses(play->player, INPUT_TIME))
        redraw_soon(window);
}

static void on_poll(void *state)
{
    PlayWindow *window = state;
    if (watch_changed(&window->play->shader_file))
        shaders_reload(window, 1);
    if (scene_files_changed(&window->play->scene))
        maps_refresh(window);
    if (overlay_poll(&window->overlay))
        redraw_soon(window);
}

static void on_close(void *state)
{
    Play *play = play_of(state);
    player_destroy(play->player);
    play->player = NULL;
}

bool play_in_window(Play *play, Error *error)
{
    if (!window_open("embm play", play->settings.size[0], play->settings.size[1], error) ||
        !play_load_shader(play, window_context, error) || !play_load_maps(play, error))
        return false;
    PlayWindow window = {
        .play = play,
        .overlay = {.panel = {.controls = {sections, &window, &play->settings}}},
        .time_zero = system_seconds() - play->time,
    };
    overlay_say(&window.overlay, "Right-click or press H for the panel");
    window_run(&(WindowClient){&window, on_draw, on_key, on_button, on_move, on_poll, on_close});
    return true;
}
