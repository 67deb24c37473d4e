/* Options are declared once, in tables. Parsing, --help, the man page, completion and the printed
 * command line all come from there. */
#ifndef EMBM_BASE_OPTIONS_H
#define EMBM_BASE_OPTIONS_H

#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

/* A view of the names in a table. Each row must begin with its name, and the last row's name is
 * NULL. */
typedef struct {
    const void *rows;
    size_t row_size;
} Choices;

#define CHOICES(table)                                                                             \
    {                                                                                              \
        (table), sizeof((table)[0])                                                                \
    }

int choices_count(Choices choices);
const char *choices_name(Choices choices, int index);
int choices_find(Choices choices, const char *name); /* -1 if absent; any letter case */

/* As choices_find(), but an absent name gets an error that lists the names. */
bool choices_pick(Choices choices, const char *name, int *index, Error *error);

/* Writes the names whose bits are set in `mask`. */
void choices_join(Choices choices, uint64_t mask, const char *separator, char *text, size_t size);

enum { PATH_LIST_LIMIT = 64 };

typedef struct {
    const char *items[PATH_LIST_LIMIT];
    int count;
} PathList;

/* Each comment gives the type that the option stores, and then the value for "not given". */
typedef enum {
    OPTION_FLAG,    /* bool */
    OPTION_INT,     /* int from min to max; any value outside those */
    OPTION_NUMBERS, /* float[count], each from min to max; NaN */
    OPTION_SIZE,    /* int[2], typed WxH, each from min to max; 0 */
    OPTION_CHOICE,  /* an int or enum, the row's index; -1 */
    OPTION_CHOICES, /* uint64_t, a bit for each row named, by commas or by repeating the option */
    OPTION_PATH,    /* const char *; NULL */
    OPTION_PATHS,   /* PathList, an item each time that the option is given */
} OptionKind;

typedef struct {
    const char *name;  /* without the dashes; NULL ends a table */
    const char *value; /* the value's name in the help: "FILE", "X,Y,Z" */
    const char *help;
    OptionKind kind;
    size_t offset; /* of the field, in the struct that the table describes */
    double min, max;
    int count;          /* of OPTION_NUMBERS; 0 means 1 */
    char separator;     /* between OPTION_NUMBERS; 0 means a comma */
    char letter;        /* the short form, if any */
    Choices choices;    /* for a path: built-in names. For numbers: words for NaN and infinity */
    bool folders_first; /* a folder of the user's wins over a built-in name */

    /* The names of other options, separated by spaces. If the user gives one of those, this option
     * ignores its value from --scene or from a saved option file, since that value would work
     * against the user's option. */
    const char *yields_to;
} Option;

/* Stores one value. A path is stored as the pointer `text`. */
bool option_parse(const Option *option, const char *text, void *values, Error *error);

/* Writes numbers or choices as one would type them. Returns false for any other kind of option, and
 * for a value that is "not given". */
bool option_format(const Option *option, const void *values, char *text, size_t size);

#endif
