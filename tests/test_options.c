/* The command line and option files. */
#define _DEFAULT_SOURCE
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/options.h"
#include "cli/command_line.h"
#include "cli/words.h"
#include "support/support.h"

typedef struct {
    bool flag;
    int count, size[2], choice;
    float numbers[3];
    const char *path;
    PathList paths;
} Values;

static const char *const names[] = {"one", "two", NULL};

static const Option table[] = {
    {"flag", NULL, "", OPTION_FLAG, .offset = offsetof(Values, flag)},
    {"count", "N", "", OPTION_INT, offsetof(Values, count), .min = 1, .max = 99},
    {"size", "WxH", "", OPTION_SIZE, offsetof(Values, size), .min = 1, .max = 99},
    {"choice", "NAME", "", OPTION_CHOICE, offsetof(Values, choice), .choices = CHOICES(names)},
    {"numbers", "X,Y,Z", "", OPTION_NUMBERS, offsetof(Values, numbers), -1e6, 1e6, .count = 3},
    {"path", "FILE", "", OPTION_PATH, offsetof(Values, path), .letter = 'p'},
    {"paths", "FILE", "", OPTION_PATHS, offsetof(Values, paths), .choices = CHOICES(names)},
    {0},
};
static const OptionGroup groups[] = {{"", table, 0}, {0}};

static bool file_parse(const char *text, Values *values, Parsed *parsed, Error *error)
{
    write_file(scratch("a.options"), text, strlen(text));
    *values = (Values){0};
    return options_parse(groups, values, 1, (char *[]){(char *)format("@%s", scratch("a.options"))},
                         parsed, error);
}

static void files_read_the_same_however_they_were_saved(void **state)
{
    (void)state;
    static const char *const files[] = {
        "--flag --size 3x4 --numbers -1,0.5,2 --path 'bob'\\''s map.png' --paths one\n",
        "\xEF\xBB\xBF--flag\r\n--size 3x4\r\n--numbers -1,0.5,2\r\n--path \"bob's "
        "map.png\"\r\n--paths one",
        "# c\xC3\xB6mment --count x\n\n  --flag # why\n\t--size=3X4\n\n--numbers -1, 0.5, 2 \n"
        "--path bob's map.png   # it's here\n--paths=one\n",
        "--flag\r--size\r3 x 4\r--numbers\r-1,.5,+2e0\r-p\rbob's map.png\r--paths\rone\r",
        "--flag \\\n  --size 3x4 \\\r\n  --numbers=-1,0.5,2 --path=bob's map.png --paths one \\\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Error error;
        Values values;
        Parsed parsed = {0};
        assert_ok(file_parse(files[i], &values, &parsed, &error));
        assert_true(values.flag && values.count == 0 && values.size[0] == 3 && values.size[1] == 4);
        assert_memory_equal(values.numbers, ((float[]){-1, 0.5f, 2}), sizeof values.numbers);
        assert_string_equal(values.path, scratch("bob's map.png"));
        assert_string_equal(values.paths.items[0], "one"); /* built in, so not a path */
        assert_int_equal(parsed.operands.count, 0);
        parsed_free(&parsed);
    }
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--cuont 3", "did you mean --count"},
        {"--count", "needs a value"},
        {"--count 1.5", "'1.5' is not a whole number"},
        {"--numbers abc", "'abc' is not 3 numbers"},
        {"--count 100", "from 1 to 99"},
        {"--flag=yes", "takes no value"},
        {"--size 3", "WxH"},
        {"--size 3x4x5", "WxH"},
        {"--numbers 1,nan,3", "--numbers"},
        {"--numbers 1,inf,3", "--numbers"},
        {"--numbers 1,1e999,3", "--numbers"},
        {"--numbers 1,,3", "--numbers"},
        {"--choice three", "one, two"},
        {"--path ''", "empty"},
        {"--path 'open", "never closed"},
        {"@a.options", "name itself"},
        {"@none.options", "none.options"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        Values values;
        Parsed parsed = {0};
        assert_false(file_parse(cases[i][0], &values, &parsed, &error));
        assert_that(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0], error.message);
        parsed_free(&parsed);
    }
}

static const char *random_name(uint64_t *seed)
{
    static const char *const pieces[] = {" ", "'", "\"", "\\", "%s", "$x",          "`",
                                         "#", "@", "-",  "--", "=",  "\n",          "\t",
                                         "*", "~", "a",  "!",  ";",  "\xE5\x9B\xB3"};
    const char *name = "";
    for (uint32_t i = 0, count = 1 + random_next(seed) % 6; i < count; i++)
        name = format("%s%s", name, pieces[random_next(seed) % COUNT_OF(pieces)]);
    return name;
}

static void what_is_written_reads_back_exactly(void **state)
{
    (void)state;
    uint64_t seed = 8;
    for (int i = 0; i < 300; i++) {
        Values values = {
            .flag = i % 2, .count = i % 99, .choice = i % 2, .path = random_name(&seed)};
        for (int c = 0; c < 3; c++)
            values.numbers[c] = (float)(random_between(&seed, -1, 1) * pow(10, i % 12 - 6));
        char *text = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        options_write(stream, groups, &values, &(Values){0}, QUOTE_FOR_FILE);
        fclose(stream);

        Error error;
        Values read;
        Parsed parsed = {0};
        assert_ok(file_parse(text, &read, &parsed, &error));
        assert_true(read.flag == values.flag && read.count == values.count &&
                    read.choice == values.choice);
        assert_memory_equal(read.numbers, values.numbers, sizeof values.numbers);
        assert_string_equal(read.path, scratch(values.path));
        parsed_free(&parsed);
        free(text);
    }
}

static void the_shell_reads_quoted_words_as_text(void **state)
{
    (void)state;
    uint64_t seed = 9;
    const char *wanted = "";
    FILE *script = fopen(scratch("script"), "w");
    fputs("printf '[%s]'", script);
    for (int i = 0; i < 300; i++) {
        const char *name = random_name(&seed);
        fputc(' ', script);
        word_write(script, name);
        wanted = format("%s[%s]", wanted, name);
    }
    fclose(script);
    assert_string_equal(assert_runs("sh script"), wanted);
    assert_string_equal(assert_runs("bash script"), wanted);
}

static void json_strings_are_valid(void **state)
{
    (void)state;
    need_json();
    Error error;
    FILE *stream = fopen(scratch("a.json"), "w");
    assert_ok(
        json_write(stream, json_text("a\"\\\n%s\xE5\x9B\xB3\xFF\xED\xA0\x80\xC3"), 0, &error));
    fclose(stream);
    assert_string_equal(assert_runs("jq -a . a.json"),
                        "\"a\\\"\\\\\\n%s\\u56f3\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd\"\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_read_the_same_however_they_were_saved),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(what_is_written_reads_back_exactly),
        cmocka_unit_test(the_shell_reads_quoted_words_as_text),
        cmocka_unit_test(json_strings_are_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
