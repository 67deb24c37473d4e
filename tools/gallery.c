/* Prints docs/mistakes.md from the catalogue. With the word `commands`, prints instead the shell
 * commands that draw its pictures, to be run in docs/. */
#include <stdio.h>
#include <string.h>

#include "check/catalogue.h"
#include "scene/settings.h"

#define SCENE "--shape egg --height hammered --tiles 2x2 --rotate 25,-20,30 --size 168x168"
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
    for (const Mistake *mistake = catalogue; mistake->name; mistake++)
        printf("%s %s --mistake %s -o " PICTURE "\n", command, needs_dudv(mistake) ? DUDV : "",
               mistake->name, mistake->name);
}

static void section_print(const Mistake *mistake)
{
    char techniques[64];
    choices_join((Choices)CHOICES(technique_names), mistake->techniques, ", ", techniques,
                 sizeof techniques);
    printf("\n## %s\n\n![correct](" PICTURE ") ![%s](" PICTURE ")\n\n%s\n\n**Remedy.** %s\n\n"
           "Techniques: %s. Recognised as:\n\n",
           mistake->name, needs_dudv(mistake) ? "correct-dudv" : "correct", mistake->name,
           mistake->name, mistake->symptom, mistake->remedy, techniques);
    for (const Form *form = mistake->forms; form->how; form++)
        printf("- %s\n", form->how);
}

static void page_print(void)
{
    puts("<!-- Made by tools/gallery.c from src/check/catalogue.c. Change those, not this. -->\n"
         "# Porting mistakes\n\n"
         "[`embm check`](check.md) recognises each of these, several at once. Faults that are a "
         "wrong "
         "number, such as\nthe field of view, are listed [there](check.md#numbers). The correct "
         "picture is "
         "on the left. The one on the\nright shows the first form listed, and is drawn by\n\n"
         "    embm render " SCENE " --mistake NAME -o out.png\n\n"
         "with `" DUDV "` for the mistakes of that technique.\n"
         "`embm --mistake NAME` shows one in the window, beside the correct picture.");
    for (const Mistake *mistake = catalogue; mistake->name; mistake++)
        section_print(mistake);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "commands") == 0)
        commands_print();
    else
        page_print();
    return fflush(stdout) != 0;
}
