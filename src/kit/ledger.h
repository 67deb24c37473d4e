/* The checksums of a kit's files, by which a later run knows which of them it may replace. */
#ifndef EMBM_KIT_LEDGER_H
#define EMBM_KIT_LEDGER_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { KIT_NAME_SIZE = 64 };

typedef struct {
    char name[KIT_NAME_SIZE];
    uint32_t crc;
} LedgerLine;

/* All zeros is an empty ledger. A name comes twice while a kit is being replaced: with its old
 * checksum and with its new one. The caller frees `lines`. */
typedef struct {
    LedgerLine *lines;
    size_t count;
} Ledger;

bool file_checksum(const char *path, uint32_t *crc, Error *error);

bool ledger_add(Ledger *ledger, const char *name, uint32_t crc, Error *error);
void ledger_sort(Ledger *ledger);

/* Whether a sorted ledger has the name. */
bool ledger_lists(const Ledger *ledger, const char *name);

/* The result is sorted. Lines that are not a ledger's are skipped. */
bool ledger_read(const char *path, Ledger *ledger, Error *error);
void ledger_write(FILE *stream, const Ledger *ledger);

#endif
