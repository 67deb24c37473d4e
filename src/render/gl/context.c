#include "render/gl/context.h"

#include "render/gl/driver.h"

static Context *off_screen_create(Profile profile, Error *error)
{
#ifdef HAVE_EGL
    Context *context = context_egl_create(profile, error);
    return context ? context : context_native_create(profile, false, &(Error){0});
#else
    return context_native_create(profile, false, error);
#endif
}

Context *context_create_off_screen(Profile profile, Error *error)
{
    Context *context = off_screen_create(profile, error);
    if (context)
        return context;

    Context *plain = off_screen_create((Profile){0}, error);
    if (!plain) {
        error_prefix(error, "no OpenGL");
        return NULL;
    }
    if (plain->bind(plain, 1, 1, error))
        driver_explain_lack(profile, error);
    plain->destroy(plain);
    return NULL;
}

Context *context_create_beside_window(Profile profile, Error *error)
{
    Context *context = context_native_create(profile, true, error);
    if (!context)
        driver_explain_lack(profile, error);
    return context;
}
