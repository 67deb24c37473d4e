/* stopwatch FILE COMMAND...: runs the command, and writes its milliseconds and its peak megabytes
 * to FILE. A shell's own clock would add as much as a small job takes. */
#define _GNU_SOURCE
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system/system.h"

int main(int argc, char **argv)
{
    FILE *report = argc > 2 ? fopen(argv[1], "we") : NULL;
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    const double start = system_seconds();
    if (!report || posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environ) != 0 ||
        wait4(child, &status, 0, &usage) != child)
        return 127;
    fprintf(report, "%f %f\n", (system_seconds() - start) * 1000, (double)usage.ru_maxrss / 1024);
    return fclose(report) == 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 127;
}
