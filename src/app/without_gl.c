/* In a build without freeglut and GLEW, this takes the place of all that needs them. */
#include "app/commands.h"

const bool build_has_gl = false;

const OptionGroup view_groups[] = {SCENE_GROUPS, RENDERER_GROUPS, {0}};
const OptionGroup play_groups[] = {SCENE_GROUPS, {"Output", output_options, 0}, {0}};

static bool lack_explain(Error *error)
{
    return FAIL(error, "this build has no window and no OpenGL, and draws only with renderer cpu "
                       "into files; install freeglut and GLEW and rebuild");
}

Context *context_create_off_screen(Profile profile, Error *error)
{
    (void)profile;
    lack_explain(error);
    return NULL;
}

Renderer *renderer_open_gl(Profile profile, ContextSource *source, Error *error)
{
    source(profile, error);
    return NULL;
}

bool renderer_takes_shaders(int kind, const char *folder, Error *error)
{
    (void)kind, (void)folder;
    return lack_explain(error);
}

bool renderer_load_shaders(Renderer *renderer, int kind, const char *folder, Error *error)
{
    (void)renderer;
    return renderer_takes_shaders(kind, folder, error);
}

Status view_run(void *arguments, const TextList *operands, Error *error)
{
    (void)arguments, (void)operands;
    lack_explain(error);
    return STATUS_ERROR;
}

Status play_run(void *arguments, const TextList *operands, Error *error)
{
    return view_run(arguments, operands, error);
}

void view_list_keys(void (*entry)(const char *key, const char *meaning))
{
    entry("(none)", "this build has no window and no OpenGL");
}

void play_list_keys(void (*entry)(const char *key, const char *meaning))
{
    view_list_keys(entry);
}

void play_list_examples(void (*entry)(const char *name, const char *meaning))
{
    view_list_keys(entry);
}
