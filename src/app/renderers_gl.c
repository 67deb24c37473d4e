/* The part of renderers.h that needs GL. */
#include <stdlib.h>

#include "app/renderers.h"
#include "files/input.h"
#include "render/gl/gl.h"

const bool build_has_gl = true;

Renderer *renderer_open_gl(Profile profile, ContextSource *source, Error *error)
{
    Context *context = source(profile, error);
    return context ? gl_renderer_create(context, profile, error) : NULL;
}

/* Looks first in the subfolder glsl120 or glsl330, which a copy of shaders/ has. */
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
