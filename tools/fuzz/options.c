/* libFuzzer's target for option files: whatever parses must be written and read back the same. */
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <string.h>

#include "app/arguments.h"
#include "cli/words.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The options as embm would write them, or NULL if they do not parse. */
static char *rewrite(const char *text)
{
    const Arguments defaults = arguments_default();
    Arguments arguments = defaults;
    TextList words = {0};
    Parsed parsed = {0};
    Error error;
    char *written = NULL;
    size_t size = 0;
    bool ok = words_split(text, &words, &error) && words.count > 0;
    for (size_t i = 0; ok && i < words.count; i++)
        ok = words.items[i][0] != '@'; /* that would read the machine's own files */
    if (ok &&
        options_parse(scene_groups, &arguments, (int)words.count, words.items, &parsed, &error)) {
        FILE *stream = open_memstream(&written, &size);
        options_write(stream, scene_groups, &arguments, &defaults, QUOTE_FOR_FILE);
        fclose(stream);
    }
    parsed_free(&parsed);
    text_list_free(&words);
    return written;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    char *first = rewrite(text + text_bom_size(text));
    char *second = first ? rewrite(first) : NULL;
    if (first && strstr(first, "\n--") && !strchr(first, '@') &&
        (!second || strcmp(first, second) != 0))
        abort();
    free(text);
    free(first);
    free(second);
    return 0;
}
