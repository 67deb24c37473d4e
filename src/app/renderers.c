#include "app/renderers.h"

#include <stdlib.h>

#include "check/painter.h"
#include "files/input.h"
#include "render/cpu/cpu.h"
#include "render/gl/gl.h"

const RendererKind renderer_kinds[RENDERER_COUNT + 1] = {
    [RENDERER_LEGACY] = {"legacy", {.api = API_COMPATIBILITY, .version = 21}},
    [RENDERER_CORE] = {"core", {.api = API_CORE, .version = 33}},
    [RENDERER_ES] = {"es", {.api = API_ES, .version = 30}},
    [RENDERER_CPU] = {.name = "cpu"},
};

Renderer *renderer_open(int kind, bool debug, ContextSource *source, Error *error)
{
    if (kind == RENDERER_CPU)
        return cpu_renderer_create(0, error);
    Profile profile = renderer_kinds[kind].profile;
    profile.debug = debug;
    Context *context = source(profile, error);
    Renderer *renderer = context ? gl_renderer_create(context, profile, error) : NULL;
    if (!renderer) {
        const Error cause = *error;
        error_set(error, "renderer %s: %s", renderer_kinds[kind].name, cause.message);
    }
    return renderer;
}

/* In the folder's glsl120 or glsl330 if it has that, as a copy of shaders/ does. */
static char *shader_path(int kind, const char *folder, ReferenceShader which, Error *error)
{
    char *inner = text_format(error, "%s/%s", folder,
                              reference_shader_folder(renderer_kinds[kind].profile.api));
    if (!inner)
        return NULL;
    char *path =
        text_format(error, "%s/%s", system_status(inner).kind == FILE_FOLDER ? inner : folder,
                    reference_shader_names[which]);
    free(inner);
    return path;
}

bool renderer_takes_shaders(int kind, const char *folder, Error *error)
{
    if (kind == RENDERER_CPU)
        return FAIL(error, "--shaders: renderer cpu runs no GLSL");
    char *path = shader_path(kind, folder, SHADER_VERTEX, error);
    char *text = path ? input_read_text(path, error) : NULL;
    bool ok = text != NULL;
    if (ok) {
        const ShaderVersion version = shader_version(text);
        const Api api = renderer_kinds[kind].profile.api;
        ok = version.api == api || (version.api == API_CORE && api == API_ES) ||
             FAIL(error, "%s: renderer %s cannot run its #version %d", path,
                  renderer_kinds[kind].name, version.number);
    }
    free(text);
    free(path);
    return ok;
}

bool renderer_load_shaders(Renderer *renderer, int kind, const char *folder, Error *error)
{
    char *paths[SHADER_COUNT] = {0}, *texts[SHADER_COUNT] = {0};
    ShaderText shaders[SHADER_COUNT] = {0};
    bool ok = renderer_takes_shaders(kind, folder, error);
    for (ReferenceShader i = 0; ok && i < SHADER_COUNT; i++) {
        paths[i] = shader_path(kind, folder, i, error);
        texts[i] = paths[i] ? input_read_text(paths[i], error) : NULL;
        shaders[i] = (ShaderText){paths[i], texts[i]};
        ok = texts[i] ||
             (paths[i] && i == SHADER_DUDV && system_status(paths[i]).kind == FILE_MISSING);
    }
    ok = ok && gl_renderer_replace_shaders(renderer, shaders, error);
    for (int i = 0; i < SHADER_COUNT; i++) {
        free(paths[i]);
        free(texts[i]);
    }
    return ok;
}

static Renderer *renderer_open_any(RendererSettings *settings, ContextSource *source, Error *error)
{
    static const int order[] = {RENDERER_LEGACY, RENDERER_CORE, RENDERER_CPU};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        Error later;
        settings->kind = order[i];
        Renderer *renderer = renderer_open(order[i], settings->debug, source, i ? &later : error);
        if (renderer && i > 0)
            notice("%s; using renderer %s", error->message, renderer_kinds[order[i]].name);
        if (renderer)
            return renderer;
    }
    return NULL;
}

Renderer *renderer_open_chosen(RendererSettings *settings, ContextSource *source, Error *error)
{
    if (settings->kind < 0 && !settings->shaders)
        return renderer_open_any(settings, source, error);
    if (settings->kind < 0) {
        settings->kind = RENDERER_LEGACY;
        for (int kind = RENDERER_ES; kind >= RENDERER_LEGACY; kind--)
            if (renderer_takes_shaders(kind, settings->shaders, error))
                settings->kind = kind;
    }
    Renderer *renderer = renderer_open(settings->kind, settings->debug, source, error);
    if (renderer && settings->shaders &&
        !renderer_load_shaders(renderer, settings->kind, settings->shaders, error)) {
        renderer_close(renderer);
        return NULL;
    }
    return renderer;
}

Renderer *renderer_open_mistaken(uint64_t mistakes, RendererSettings *settings, Error *error)
{
    if (settings->shaders || (settings->kind >= 0 && settings->kind != RENDERER_CPU))
        notice("--mistake: the CPU renderer draws mistakes, so no GLSL is run");
    settings->kind = RENDERER_CPU;
    return mistaken_renderer_create(mistakes, error);
}

void renderer_close(Renderer *renderer)
{
    if (renderer)
        renderer->destroy(renderer);
}
