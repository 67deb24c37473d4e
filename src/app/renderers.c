#include "app/renderers.h"

#include "base/memory.h"
#include "mistakes/painter.h"
#include "render/cpu/cpu.h"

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
    Renderer *renderer = renderer_open_gl(profile, source, error);
    if (!renderer) {
        const Error cause = *error;
        error_set(error, "renderer %s: %s", renderer_kinds[kind].name, cause.message);
    }
    return renderer;
}

static Renderer *renderer_open_any(RendererSettings *settings, ContextSource *source, Error *error)
{
    static const int order[] = {RENDERER_LEGACY, RENDERER_CORE, RENDERER_CPU};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        Error later;
        settings->kind = order[i];
        Renderer *renderer = renderer_open(order[i], settings->debug, source, i ? &later : error);
        if (renderer && i > 0 && build_has_gl)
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
