/* Files are opened with system_open() here, because input_open() would forbid replacing them. */
#include "kit/ledger.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <zlib.h>

#include "base/memory.h"
#include "system/system.h"

bool file_checksum(const char *path, uint32_t *crc, Error *error)
{
    FILE *stream = system_open(path, "rb");
    if (!stream)
        return FAIL(error, "%s: %s", path, strerror(errno));
    uint8_t bytes[1 << 15];
    *crc = 0;
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, stream)) > 0;)
        *crc = (uint32_t)crc32(*crc, bytes, (uInt)size);
    const bool ok = !ferror(stream) || FAIL(error, "%s: could not be read to its end", path);
    fclose(stream);
    return ok;
}

bool ledger_add(Ledger *ledger, const char *name, uint32_t crc, Error *error)
{
    if ((ledger->count & (ledger->count - 1)) == 0) { /* full at each power of two */
        LedgerLine *lines =
            memory_resize(ledger->lines, 2 * ledger->count + 1, sizeof *lines, error);
        if (!lines)
            return false;
        ledger->lines = lines;
    }
    LedgerLine *line = &ledger->lines[ledger->count++];
    snprintf(line->name, sizeof line->name, "%s", name);
    line->crc = crc;
    return true;
}

/* A line begins with its name. */
static int names_compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

void ledger_sort(Ledger *ledger)
{
    if (ledger->count > 0)
        qsort(ledger->lines, ledger->count, sizeof *ledger->lines, names_compare);
}

bool ledger_lists(const Ledger *ledger, const char *name)
{
    return ledger->count > 0 &&
           bsearch(name, ledger->lines, ledger->count, sizeof *ledger->lines, names_compare);
}

bool ledger_read(const char *path, Ledger *ledger, Error *error)
{
    FILE *stream = system_open(path, "rb");
    if (!stream)
        return FAIL(error, "%s: %s", path, strerror(errno));
    bool ok = true;
    for (char line[256], name[KIT_NAME_SIZE]; ok && fgets(line, sizeof line, stream);) {
        char *rest = line;
        const uint32_t crc = (uint32_t)strtoul(line, &rest, 16);
        /* A name that leads out of the folder is none of ours. */
        if (rest == line + 8 && sscanf(rest, " %63[A-Za-z0-9_./-]", name) == 1 &&
            !strstr(name, ".."))
            ok = ledger_add(ledger, name, crc, error);
    }
    fclose(stream);
    ledger_sort(ledger);
    return ok;
}

void ledger_write(FILE *stream, const Ledger *ledger)
{
    for (size_t i = 0; i < ledger->count; i++)
        fprintf(stream, "%08" PRIx32 " %s\n", ledger->lines[i].crc, ledger->lines[i].name);
}
