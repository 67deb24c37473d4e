#include "app/play.h"

#include <stdlib.h>

/* clang-format off */
static const Option play_options[] = {
    {"texture", "FILE", "uTexture, in place of the chart; repeat it, and digits pick one in the "
     "window", OPTION_PATHS, offsetof(Arguments, textures), .choices = CHOICES(color_names)},
    {"time", "SECONDS", "uTime in the picture, or at the start",
     OPTION_NUMBERS, offsetof(Arguments, time), .min = -1e9, .max = 1e9},
    {0},
};

const OptionGroup play_groups[] = {
    {"Shader inputs (play)", play_options, 0},
    SETTINGS_GROUP("uNormalMap", map_options),
    {NULL, normal_options, offsetof(Arguments, settings.bump)},
    {NULL, read_options, offsetof(Arguments, settings.read)},
    SETTINGS_GROUP("uEnvironment", room_options),
    {NULL, metering_options, offsetof(Arguments, settings.exposure)},
    SETTINGS_GROUP("Picture", picture_options),
    SETTINGS_GROUP("Sampling", sampler_options),
    {"Output", output_options, 0},
    {0},
};
/* clang-format on */

/* A file wins over an example of the same name. */
static bool shader_find(Play *play, const TextList *operands, Error *error)
{
    play->path = operands->count ? operands->items[0] : "plain";
    const FileKind kind = operands->count ? system_status(play->path).kind : FILE_MISSING;
    if (kind != FILE_REGULAR)
        play->example = play_example_find(play->path, error);
    return play->example || kind != FILE_MISSING;
}

bool play_load_shader(Play *play, ContextSource *source, Error *error)
{
    watch_begin(&play->shader_file);
    char *text = play->example ? text_format(error, "%s", (const char *)play->example->data)
                               : input_read_text(play->path, error);
    watch_end();
    Player *player = text ? player_create((ShaderText){play->path, text}, source, error) : NULL;
    free(text);
    if (player) {
        player_destroy(play->player);
        play->player = player;
    }
    return player != NULL;
}

const char *play_texture(const Play *play)
{
    return play->picked ? play->textures->items[play->picked - 1] : color_names[0];
}

/* A file's top row comes first, but vUv starts at the bottom. */
static void texture_flip(Texture *texture)
{
    texture_drop_blocks(texture);
    for (int level = 0; level < texture->levels; level++)
        image_flip(&texture->images[0][level]);
}

/* One map that fails does not hold up the others. The error is the first one's. */
bool play_load_maps(Play *play, Error *error)
{
    static const struct {
        PlayerInput input;
        Map map;
        bool flipped;
    } needs[] = {
        {INPUT_TEXTURE, MAP_COLOR, true},
        {INPUT_NORMAL_MAP, MAP_HEIGHTS, false},
        {INPUT_NORMAL_MAP, MAP_NORMALS, true},
        {INPUT_ENVIRONMENT, MAP_ENVIRONMENT, false},
    };
    play->settings.colors = (PathList){{play_texture(play)}, 1};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (!player_uses(play->player, needs[i].input))
            continue;
        Texture *texture = &play->scene.maps[needs[i].map];
        const uint64_t before = texture->serial;
        if (!scene_update_map(&play->scene, needs[i].map, &play->settings,
                              ok ? error : &(Error){0}))
            ok = false;
        if (needs[i].flipped && texture->serial != before)
            texture_flip(texture);
    }
    return ok;
}

PlayerFrame play_frame(const Play *play)
{
    const Texture *maps = play->scene.maps;
    return (PlayerFrame){
        .width = play->settings.size[0],
        .height = play->settings.size[1],
        .time = play->time,
        .mouse = play->mouse,
        .sampler = play->settings.sampler,
        .textures = {[INPUT_TEXTURE] = &maps[MAP_COLOR],
                     [INPUT_NORMAL_MAP] = &maps[MAP_NORMALS],
                     [INPUT_ENVIRONMENT] = &maps[MAP_ENVIRONMENT]},
    };
}

bool play_picture(Play *play, Image *picture, Error *error)
{
    const PlayerFrame frame = play_frame(play);
    return player_picture(play->player, &frame, picture, error);
}

static bool play_into_file(Play *play, const char *output, Error *error)
{
    Image picture = {0};
    const bool ok = texture_can_write(output, error) &&
                    play_load_shader(play, context_create_off_screen, error) &&
                    play_load_maps(play, error) && play_picture(play, &picture, error) &&
                    image_save(output, &picture, error);
    image_free(&picture);
    return ok;
}

Status play_run(void *arguments, const TextList *operands, Error *error)
{
    const Arguments *given = arguments;
    Play play = {
        .settings = given->settings,
        .textures = &given->textures,
        .picked = given->textures.count > 0,
        .time = given->time,
    };
    settings_complete(&play.settings, 1);
    const bool ok = shader_find(&play, operands, error) &&
                    arguments_check_files(play_groups, given, error) &&
                    (given->output ? play_into_file(&play, given->output, error)
                                   : play_in_window(&play, error));
    player_destroy(play.player);
    scene_free(&play.scene);
    watch_free(&play.shader_file);
    return ok ? STATUS_OK : STATUS_ERROR;
}
