/* Reads a mesh file piece by piece, for the checks in check.h. */
#include <string.h>

#include "files/mesh/check.h"

void scanner_seek(Scanner *scanner, uint64_t position)
{
    position = position < scanner->extent.size ? position : scanner->extent.size;
    if (position >= scanner->buffer_start && position - scanner->buffer_start < scanner->filled) {
        scanner->next = position - scanner->buffer_start;
        return;
    }
    fseek(scanner->stream, (long)(scanner->extent.start + position), SEEK_SET);
    scanner->buffer_start = position;
    scanner->next = scanner->filled = 0;
}

uint64_t scanner_left(const Scanner *scanner)
{
    return scanner->extent.size - scanner->buffer_start - scanner->next;
}

/* Returns whether any bytes came. */
static bool scanner_fill(Scanner *scanner)
{
    const size_t kept = scanner->filled - scanner->next;
    const uint64_t left = scanner_left(scanner);
    memmove(scanner->buffer, scanner->buffer + scanner->next, kept);
    scanner->buffer_start += scanner->next;
    scanner->next = 0;
    const size_t wanted = (left < SCANNER_SIZE ? left : SCANNER_SIZE) - kept;
    scanner->filled = kept + fread(scanner->buffer + kept, 1, wanted, scanner->stream);
    scanner->buffer[scanner->filled] = '\0';
    return scanner->filled > kept;
}

const uint8_t *scanner_take(Scanner *scanner, size_t size)
{
    if (scanner->filled - scanner->next < size &&
        (!scanner_fill(scanner) || scanner->filled < size))
        return NULL;
    scanner->next += size;
    return (const uint8_t *)scanner->buffer + scanner->next - size;
}

static bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

bool scanner_line(Scanner *scanner, Line *line)
{
    do {
        while (scanner->next < scanner->filled && is_blank(scanner->buffer[scanner->next]))
            scanner->next++;
    } while (scanner->next == scanner->filled && scanner_fill(scanner));

    const char *end = NULL;
    do {
        line->text = scanner->buffer + scanner->next;
        end = memchr(line->text, scanner->line_break, scanner->filled - scanner->next);
    } while (!end && scanner_fill(scanner));

    line->text = scanner->buffer + scanner->next;
    line->length = end ? (size_t)(end - line->text) : scanner->filled - scanner->next;
    scanner->next += line->length + (end != NULL);
    line->ended = end || scanner_left(scanner) > 0;
    return line->length > 0;
}

size_t line_count_words(const Line *line)
{
    unsigned words = 1;
#pragma omp simd reduction(+ : words)
    for (size_t i = 1; i < line->length; i++)
        words += is_blank(line->text[i - 1]) > is_blank(line->text[i]);
    return words;
}
