/* For test_systems: what src/system does that no command of a cross build shows.
 *   trial child JOB      prints what a child sends before it crashes
 *   trial read FILE AT   prints the file's size and four bytes from that position */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "system/system.h"

static void echo_and_crash(const char *job, FILE *stream)
{
    system_child_allow(10, 1 << 30);
    puts("this is lost");
    fflush(stdout);
    fprintf(stream, "%s\n\x1a.", job); /* a stream in text mode would spoil these */
    fflush(stream);
    __builtin_trap();
}
SYSTEM_CHILD(echo_and_crash)

int main(int argc, char **argv)
{
    system_start(&argc, &argv);
    Child child;
    if (argc == 3 && system_child_start(&child, "echo_and_crash", argv[2])) {
        for (int byte; (byte = fgetc(child.stream)) != EOF;)
            putchar(byte);
        system_child_end(&child);
        return 0;
    }
    FILE *file = argc == 4 ? system_open(argv[2], "rb") : NULL;
    if (!file)
        return 1;
    char bytes[5] = "";
    system_read_at(file, strtoull(argv[3], NULL, 10), bytes, 4);
    printf("%" PRIu64 " %s", system_status(argv[2]).size, bytes);
    return fclose(file);
}
