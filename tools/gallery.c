/* Prints docs/mistakes.md from the catalogue. With the word `commands`, prints instead the shell
 * commands that draw its pictures, to be run in docs/. */
#include <stdio.h>
#include <string.h>

#include "check/faults.h"
#include "scene/settings.h"

#define SCENE                                                                                      \
    "--shape egg --height hammered --tiles 2x2 --rotate 25,-20,30 --env-yaw -20 --env-pitch -10 "  \
    "--size 168x168"
#define DUDV "--technique dudv --bump-matrix 0.3,0.2,-0.2,0.3"
#define PICTURE "images/mistakes/%s.png"

static bool needs_dudv(const Mistake *mistake)
{
    return !mistake_applies(mistake, TECHNIQUE_REFLECT);
}

static void commands_print(void)
{
    const char *const command = "embm render --renderer cpu " SCENE;
    printf("%s -o " PICTURE "\n", command, "correct");
    printf("%s " DUDV " -o " PICTURE "\n", command, "correct-dudv");
    for (const Mistake *mistake = catalogue; mistake->fault.name; mistake++)
        printf("%s %s --mistake %s -o " PICTURE "\n", command, needs_dudv(mistake) ? DUDV : "",
               mistake->fault.name, mistake->fault.name);
}

static void fault_print(const Fault *fault)
{
    char stages[128];
    choices_join((Choices)CHOICES(stage_names), fault->other_stages, " or ", stages, sizeof stages);
    printf("%s\n\n**Remedy.** %s\n\nStage: %s%s%s.", fault->symptom, fault->remedy,
           stage_names[__builtin_ctz(fault->stage)], fault->other_stages ? ", or else " : "",
           stages);
}

static void mistake_print(const Mistake *mistake)
{
    const char *name = mistake->fault.name;
    char techniques[64];
    choices_join((Choices)CHOICES(technique_names), mistake->techniques, ", ", techniques,
                 sizeof techniques);
    printf("\n### %s\n\n![correct](" PICTURE ") ![%s](" PICTURE ")\n\n", name,
           needs_dudv(mistake) ? "correct-dudv" : "correct", name, name);
    fault_print(&mistake->fault);
    printf(" Techniques: %s. Recognised as:\n\n", techniques);
    for (const Form *form = mistake->forms; form->how; form++)
        printf("- %s\n", form->how);
}

static void measured_print(FaultName first, FaultName end)
{
    for (FaultName name = first; name < end; name++) {
        printf("\n### %s\n\n", measured_faults[name].fault.name);
        fault_print(&measured_faults[name].fault);
        putchar('\n');
    }
}

static void page_print(void)
{
    puts("<!-- Made by tools/gallery.c from src/mistakes/catalogue.c and src/check/faults.c. -->\n"
         "# Porting mistakes\n\n"
         "These are all the findings of [`embm check`](check.md), each with its remedy and its\n"
         "[stage](check.md#stages).\n\n"
         "## Dead pictures");
    measured_print(FAULT_NOTHING_DRAWN, FAULT_UV);
    puts(
        "\n## Mistakes that embm can draw\n\n"
        "The correct picture is on the left. The picture on the right shows the first form listed, "
        "and is\ndrawn by\n\n"
        "    embm render " SCENE " --mistake NAME -o out.png\n\n"
        "with `" DUDV "` for the mistakes of that technique.\n"
        "`embm --mistake NAME` shows a mistake in the window, beside the correct picture. Repeat "
        "the "
        "option,\nor join names with commas. The CPU renderer draws mistakes.");
    for (const Mistake *mistake = catalogue; mistake->fault.name; mistake++)
        mistake_print(mistake);
    puts("\n## Wrong numbers\n\n[The check's page](check.md#numbers) gives their limits.");
    measured_print(0, NUMBER_COUNT);
    puts("\n## Steps that differ\n\nThe report says what the port does, in words or as a formula.");
    measured_print(FAULT_UV, FAULT_COUNT);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "commands") == 0)
        commands_print();
    else
        page_print();
    return fflush(stdout) != 0;
}
