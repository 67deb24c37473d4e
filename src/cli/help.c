#include "cli/help.h"

#include <string.h>

enum { PAGE_WIDTH = 80, TEXT_COLUMN = 28, TEXT_SIZE = 2048 };

/* How a list of terms and their meanings is laid out. */
typedef struct {
    void (*heading)(const char *title);
    void (*entry)(const char *term, const char *meaning);
} Page;

static void text_heading(const char *title)
{
    printf("\n%s:\n", title);
}

static void text_entry(const char *term, const char *meaning)
{
    int column = printf("  %s", term);
    for (bool first = true; *meaning; first = false) {
        const int length = (int)strcspn(meaning, " ");
        if (first ? column >= TEXT_COLUMN - 1 : column + 1 + length > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        const int gap = column < TEXT_COLUMN ? TEXT_COLUMN - column : 1;
        column += printf("%*s%.*s", gap, "", length, meaning);
        meaning += length + strspn(meaning + length, " ");
    }
    putchar('\n');
}

static void roff_line(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            putchar('\\');
        putchar(*text == '\\' ? 'e' : *text);
    }
    putchar('\n');
}

static void man_heading(const char *title)
{
    puts(".SH");
    roff_line(title);
}

static void man_entry(const char *term, const char *meaning)
{
    puts(".TP\n.B");
    roff_line(term);
    roff_line(meaning);
}

static void option_describe(const Page *page, const Option *option, const void *defaults)
{
    char term[128] = "", meaning[TEXT_SIZE] = "", part[TEXT_SIZE];
    if (option->letter)
        text_append(term, sizeof term, "-%c, ", option->letter);
    text_append(term, sizeof term, "--%s%s%s", option->name, option->value ? " " : "",
                option->value ? option->value : "");

    text_append(meaning, sizeof meaning, "%s", option->help);
    if (option->choices.rows && option->kind != OPTION_NUMBERS) {
        const bool is_path = option->kind == OPTION_PATH || option->kind == OPTION_PATHS;
        choices_join(option->choices, UINT64_MAX, ", ", part, sizeof part);
        text_append(meaning, sizeof meaning, "%s %s", is_path ? "; built in:" : ":", part);
    }
    if (option_format(option, defaults, part, sizeof part))
        text_append(meaning, sizeof meaning, " (default %s)", part);
    page->entry(term, meaning);
}

static void command_describe(const Page *page, const Program *program, const Command *command)
{
    char term[256];
    snprintf(term, sizeof term, "%s %s%s%s", program->name, command->name,
             *command->name ? " " : "", command->usage);
    page->entry(term, command->summary);
}

static bool group_came_before(const Command *first, const Command *command,
                              const OptionGroup *group)
{
    for (const Command *earlier = first; earlier < command; earlier++)
        for (const OptionGroup *other = earlier->groups; other->options; other++)
            if (other->options == group->options)
                return true;
    return false;
}

static void sections_describe(const Page *page, const Program *program, const Command *command)
{
    for (const HelpSection *section = program->sections; section && section->command; section++) {
        if (strcmp(section->command, command->name) == 0) {
            page->heading(section->title);
            section->list(page->entry);
        }
    }
}

/* The commands from `first` up to `end`, and each group of their options once. */
static void commands_describe(const Page *page, const Program *program, const Command *first,
                              const Command *end, const void *defaults)
{
    page->heading("Usage");
    for (const Command *command = first; command < end; command++)
        command_describe(page, program, command);
    for (const Command *command = first; command < end; command++) {
        for (const OptionGroup *group = command->groups; group->options; group++) {
            if (group_came_before(first, command, group))
                continue;
            if (group->title)
                page->heading(group->title);
            for (const Option *option = group->options; option->name; option++)
                option_describe(page, option, (const char *)defaults + group->offset);
        }
    }
    page->heading("Everywhere");
    page->entry("@FILE", "read options from a file; paths in it are relative to it");
    page->entry("-h, --help", "show this help");
    page->entry("--version", "show the version");
    page->heading("Exit status");
    page->entry("0, 1, 2", "success; the pictures differ; an error");
    for (const Command *command = first; command < end; command++)
        sections_describe(page, program, command);
}

static void program_describe(const Page *page, const Program *program, const void *defaults)
{
    const Command *end = program->commands;
    while (end->name)
        end++;
    commands_describe(page, program, program->commands, end, defaults);
}

void help_write_text(const Program *program, const Command *command, const void *defaults)
{
    const Page page = {text_heading, text_entry};
    printf("%s: %s\n", program->name, program->summary);
    if (command)
        commands_describe(&page, program, command, command + 1, defaults);
    else
        program_describe(&page, program, defaults);
}

void help_write_man(const Program *program, const void *defaults)
{
    printf(".TH %s 1 \"\" \"embm %s\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n%s \\- %s\n",
           program->name, EMBM_VERSION, program->name, program->summary);
    program_describe(&(Page){man_heading, man_entry}, program, defaults);
}

/* Writes bash code that lists what may follow the previous word. With no list, bash offers files.
 */
static void bash_command(const Program *program, const Command *command)
{
    puts("        case $3 in");
    for (const OptionGroup *group = command->groups; group->options; group++) {
        for (const Option *option = group->options; option->name; option++) {
            char names[TEXT_SIZE] = "";
            if (option->kind != OPTION_PATH && option->kind != OPTION_PATHS)
                choices_join(option->choices, UINT64_MAX, " ", names, sizeof names);
            if (option->kind != OPTION_FLAG)
                printf("        --%s) words='%s' ;;\n", option->name, names);
        }
    }
    fputs("        *) [[ $2 == -* ]] && words='--help", stdout);
    for (const OptionGroup *group = command->groups; group->options; group++)
        for (const Option *option = group->options; option->name; option++)
            printf(" --%s", option->name);
    printf("' ;;\n        esac ;; # %s %s\n", program->name, command->name);
}

void help_write_bash(const Program *program)
{
    printf("_complete_%s() {\n    local words=\n    case ${COMP_WORDS[1]} in\n", program->name);
    for (const Command *command = program->commands; command->name; command++) {
        printf("    %s)\n", *command->name ? command->name : "-* | @* | *[./]*");
        bash_command(program, command);
    }
    fputs("    *) ((COMP_CWORD == 1)) && words='", stdout);
    for (const Command *command = program->commands; command->name; command++)
        printf("%s ", command->name);
    printf("' ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
           "complete -o default -F _complete_%s %s\n",
           program->name, program->name);
}
