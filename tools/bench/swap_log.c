/* Preloaded into the window, this prints the time in nanoseconds once each frame is shown. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

void glutSwapBuffers(void);

void glutSwapBuffers(void)
{
    ((void (*)(void))dlsym(RTLD_NEXT, "glutSwapBuffers"))();
    ((void (*)(void))dlsym(RTLD_NEXT, "glFinish"))();
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    printf("%lld%09ld\n", (long long)now.tv_sec, now.tv_nsec);
    fflush(stdout);
}
