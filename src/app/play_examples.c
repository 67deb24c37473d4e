/* Each file in shaders/examples/ is an example. Its first comment line says what it shows. */
#include <string.h>

#include "app/play.h"

static const char folder[] = "shaders/examples/", extension[] = ".frag";

enum { NAME_SIZE = 64 };

/* False for a file that is no example. */
static bool example_name(const Embedded *file, char name[NAME_SIZE])
{
    if (strncmp(file->path, folder, strlen(folder)) != 0)
        return false;
    const char *start = path_name(file->path), *dot = strrchr(start, '.');
    if (!dot || strcmp(dot, extension) != 0)
        return false;
    snprintf(name, NAME_SIZE, "%.*s", (int)(dot - start), start);
    return true;
}

const Embedded *play_example_find(const char *name, Error *error)
{
    char names[1024] = "", own[NAME_SIZE];
    for (const Embedded *file = embedded_files; file->path; file++) {
        if (!example_name(file, own))
            continue;
        if (text_same(name, own))
            return file;
        text_append(names, sizeof names, "%s%s", *names ? ", " : "", own);
    }
    error_set(error, "%s: no such file or example; the examples are %s", name, names);
    return NULL;
}

void play_list_examples(void (*entry)(const char *name, const char *meaning))
{
    char name[NAME_SIZE], summary[128];
    for (const Embedded *file = embedded_files; file->path; file++) {
        if (!example_name(file, name))
            continue;
        const char *comment = strstr((const char *)file->data, "// ");
        const char *start = comment ? comment + 3 : "";
        snprintf(summary, sizeof summary, "%.*s", (int)strcspn(start, "\r\n"), start);
        entry(name, summary);
    }
}
