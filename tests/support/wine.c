#define _DEFAULT_SOURCE
#include "wine.h"

#include <stdlib.h>

#include "support.h"

static bool started;

void wine_require(void)
{
    if (started)
        return;
    if (run("command -v wine && command -v wineserver && command -v x86_64-w64-mingw32-gcc").status)
        test_skip("Wine or mingw-w64 is not installed");
    setenv("WINEPREFIX", scratch("prefix"), 1);
    setenv("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=", 1);
    setenv("WINEDEBUG", "-all", 1);
    setenv("WINE_D3D_CONFIG", "csmt=0", 1); /* Direct3D's own thread can crash at the exit */
    setenv("LC_ALL", "C.UTF-8", 1);         /* for file names */
    started = true;

    /* Wine's services would keep the output of the first program open, and so its pipe. */
    assert_runs("mkdir prefix && { wineserver -p60 && wine wineboot; } >/dev/null 2>&1");
}

void wine_stop(void)
{
    if (started)
        run("wineserver -k; wineserver -w");
}
