/* Linked into the sanitizer's build. Closing the X display unloads the GL driver, and all that the
 * driver still points to would then be reported as leaked. */
#include <dlfcn.h>

int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
