#include "render/gl/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *gl_string(GLenum name)
{
    const char *text = (const char *)glGetString(name);
    return text ? text : "";
}

static int gl_integer(GLenum name)
{
    GLint values[2] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

static bool has_extension(const Driver *driver, const char *name)
{
    if (driver->version < 30)
        return glewGetExtension(name);
    for (int i = gl_integer(GL_NUM_EXTENSIONS) - 1; i >= 0; i--)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0)
            return true;
    return false;
}

/* GL_VERSION is "major.minor" and more, with "OpenGL ES " before it on ES. */
static void version_read(Driver *driver)
{
    const char *text = gl_string(GL_VERSION);
    const bool es = strncmp(text, "OpenGL ES", 9) == 0;
    char *dot = NULL;
    const long major = strtol(text + strcspn(text, "0123456789"), &dot, 10);
    driver->version = (int)(major * 10 + (*dot ? strtol(dot + 1, NULL, 10) : 0));
    const bool core = !es && driver->version >= 32 &&
                      (gl_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT);
    driver->api = es ? API_ES : core ? API_CORE : API_COMPATIBILITY;
    snprintf(driver->name, sizeof driver->name, "%s%s on %s", es ? "" : "OpenGL ", text,
             gl_string(GL_RENDERER));
}

/* EMBM_NO_FRAMEBUFFERS=1 stands in for a driver from before 2005, since Mesa cannot switch
 * GL_EXT_framebuffer_object off. */
static bool framebuffers_load(const Driver *driver)
{
    const char *off = getenv("EMBM_NO_FRAMEBUFFERS");
    if (off && strcmp(off, "1") == 0)
        return false;
    if (driver->version >= 30 || has_extension(driver, "GL_ARB_framebuffer_object"))
        return true;
    if (!has_extension(driver, "GL_EXT_framebuffer_object"))
        return false;

#ifdef GLEW_GET_FUN
    /* The older extension has the same functions and constants under other names. WebGL never has
     * it, and there the entry points are not GLEW's variables. */
    glGenFramebuffers = glGenFramebuffersEXT;
    glBindFramebuffer = glBindFramebufferEXT;
    glFramebufferTexture2D = glFramebufferTexture2DEXT;
    glCheckFramebufferStatus = glCheckFramebufferStatusEXT;
    glDeleteFramebuffers = glDeleteFramebuffersEXT;
#endif
    return true;
}

static void extensions_read(Driver *driver)
{
    const bool es = driver->api == API_ES;
    if (has_extension(driver, "GL_EXT_texture_filter_anisotropic"))
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &driver->anisotropy_limit);
    driver->framebuffers = framebuffers_load(driver);
    driver->seamless_cubes =
        es || driver->version >= 32 || has_extension(driver, "GL_ARB_seamless_cube_map");
    driver->border_wrap = !es || driver->version >= 32 ||
                          has_extension(driver, "GL_EXT_texture_border_clamp") ||
                          has_extension(driver, "GL_OES_texture_border_clamp");
    driver->norm16 = !es || has_extension(driver, "GL_EXT_texture_norm16");
    driver->float_filters = has_extension(driver, "GL_OES_texture_float_linear");
    driver->shader_model_4 = driver->version >= 30 || has_extension(driver, "GL_EXT_gpu_shader4");
    driver->srgb_switch = has_extension(driver, "GL_EXT_sRGB_write_control");
    driver->s3tc = has_extension(driver, "GL_EXT_texture_compression_s3tc");
    driver->bptc = has_extension(driver, "GL_ARB_texture_compression_bptc") ||
                   has_extension(driver, "GL_EXT_texture_compression_bptc");
    driver->debug_output = has_extension(driver, "GL_KHR_debug");
}

bool driver_load(Driver *driver, Error *error)
{
    /* GLEW knows only desktop GL, where uniform blocks came after 3.0. glewExperimental makes it
     * load them for ES 3.0 too. Two of GLEW's errors come after it has loaded everything, and so do
     * no harm: "no GLX display" under EGL, and "no GL version" from a GLEW that was built for EGL
     * and runs under GLX. */
    glewExperimental = GL_TRUE;
    const GLenum status = glewInit();
    if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY &&
        !(status == GLEW_ERROR_NO_GL_VERSION && *gl_string(GL_VERSION)))
        return FAIL(error, "GLEW: %s", (const char *)glewGetErrorString(status));

    *driver = (Driver){0};
    version_read(driver);
    extensions_read(driver);
    driver->texture_limit = gl_integer(GL_MAX_TEXTURE_SIZE);
    driver->cube_limit = driver->version >= 13 ? gl_integer(GL_MAX_CUBE_MAP_TEXTURE_SIZE) : 0;
    driver->picture_limit = gl_integer(GL_MAX_VIEWPORT_DIMS);
    glGetError(); /* GLEW's own queries are not all valid on ES */
    return true;
}

void driver_explain_lack(Profile profile, Error *error)
{
    Driver driver;
    version_read(&driver);
    error_set(error, "needs OpenGL %s%d.%d%s, but the driver has %s",
              profile.api == API_ES ? "ES " : "", profile.version / 10, profile.version % 10,
              profile.api == API_CORE ? " core"
              : profile.api == API_COMPATIBILITY && driver.api == API_CORE
                  ? " with the compatibility profile"
                  : "",
              driver.name);
}

bool driver_check(const Driver *driver, bool debug, Error *error)
{
    GLenum type = 0;
    char message[4096];
    while (debug && driver->debug_output &&
           glGetDebugMessageLog(1, sizeof message, NULL, &type, NULL, NULL, NULL, message))
        if (type != GL_DEBUG_TYPE_OTHER && type != GL_DEBUG_TYPE_PERFORMANCE) {
            glGetError();
            return FAIL(error, "the driver complains: %s", message);
        }

    const GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return FAIL(error, "the driver is out of memory; try smaller textures or --renderer cpu");
    return code == GL_NO_ERROR || FAIL(error, "the driver reports GL error 0x%04x", code);
}

int driver_count_objects(const Driver *driver)
{
    /* GL cannot list its objects, but drivers hand out small names. */
    int count = 0;
    for (GLuint name = 1; name < 65536; name++) {
        count += glIsTexture(name);
        if (driver->version >= 20)
            count += glIsBuffer(name) + glIsProgram(name) + glIsShader(name);
        if (driver->version >= 30)
            count += glIsVertexArray(name) + glIsFramebuffer(name);
    }
    return count;
}
