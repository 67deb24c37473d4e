#include "cli/program.h"

#include <errno.h>
#include <string.h>

#include "base/console.h"
#include "cli/help.h"
#include "system/system.h"

static const Command *command_find(const Program *program, const char *name)
{
    for (const Command *command = program->commands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

/* Answers a question about the program itself, if `word` is one. */
static bool question_answer(const Program *program, const Command *command, const char *word,
                            const void *defaults)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        help_write_text(program, command && *command->name ? command : NULL, defaults);
    else if (strcmp(word, "--help=man") == 0)
        help_write_man(program, defaults);
    else if (strcmp(word, "--help=bash") == 0)
        help_write_bash(program);
    else if (strcmp(word, "--version") == 0)
        printf("%s %s\n", program->name, EMBM_VERSION);
    else
        return false;
    return true;
}

static bool operands_check(const Program *program, const Command *command, const TextList *operands,
                           Error *error)
{
    if (operands->count > command->max_operands)
        return FAIL(error, "'%s' is one argument too many; see %s --help",
                    operands->items[command->max_operands], program->name);
    return operands->count >= command->min_operands ||
           FAIL(error, "an argument is missing: %s %s %s", program->name, command->name,
                command->usage);
}

/* If other commands take the option that this one lacks, the error names them. */
static void owners_name(const Program *program, const char *option, Error *error)
{
    char list[256] = "";
    for (const Command *command = program->commands; command->name; command++)
        if (options_include(command->groups, option))
            text_append(list, sizeof list, "%s%s%s%s", *list ? ", " : "", program->name,
                        *command->name ? " " : "", command->name);
    if (*list)
        text_append(error->message, sizeof error->message, " (%s belongs to %s)", option, list);
}

/* Where a program runs without a command's name, its first word may be a file. Any other word is
 * taken for a command, even a misspelt one. */
static bool is_command_name(const Program *program, const char *word)
{
    if (word[0] == '-' || word[0] == '@')
        return false;
    return !command_find(program, "") || (*word && command_find(program, word)) ||
           !(strpbrk(word, "./\\") || system_status(word).kind != FILE_MISSING);
}

static bool arguments_parse(const Program *program, const Command *command, void *arguments,
                            int count, char **words, Parsed *parsed, Error *error)
{
    const char *migration = program->version_1_defaults;
    return options_parse_typed(command->groups, arguments, count, words, parsed, error) &&
           operands_check(program, command, &parsed->operands, error) &&
           (command->complete ? command->complete(arguments, command->groups, parsed, error)
                              : options_parse_saved(command->groups, arguments, parsed, error)) &&
           (!parsed->has_version_1 || !migration ||
            options_default_to_text(command->groups, arguments, migration, parsed, error));
}

static Status command_run(const Program *program, void *arguments, int count, char **words,
                          Error *error)
{
    const bool named = count > 0 && is_command_name(program, words[0]);
    const Command *command = command_find(program, named ? words[0] : "");
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (question_answer(program, command, words[i], arguments))
            return STATUS_OK;
    if (!command) {
        if (named)
            error_set(error, "%s: unknown command; --help lists them", words[0]);
        else
            error_set(error, "name a command first; --help lists them");
        return STATUS_ERROR;
    }

    Status status = STATUS_ERROR;
    Parsed parsed = {0};
    if (arguments_parse(program, command, arguments, count - named, words + named, &parsed, error))
        status = command->run(arguments, &parsed.operands, error);
    else if (*parsed.unknown)
        owners_name(program, parsed.unknown, error);
    parsed_free(&parsed);
    return status;
}

Status program_run(const Program *program, void *arguments, int argc, char **argv)
{
    system_start(&argc, &argv);
    Error error = {.message = "failed"};
    Status status = command_run(program, arguments, argc - 1, argv + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_ERROR) {
        if (errno == EPIPE) /* as in `| head`: the reader has all that it wants */
            return STATUS_ERROR;
        error_set(&error, "standard output: %s", strerror(errno));
        status = STATUS_ERROR;
    }
    if (status == STATUS_ERROR)
        console_error(program->name, &error);
    return status;
}
