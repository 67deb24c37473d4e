/* The project itself: its shaders, docs, layers and installation. */
#include <stdlib.h>
#include <string.h>

#include "files/input.h"
#include "support/drivers.h"
#include "support/support.h"

static void reference_shaders_are_valid_alone(void **state)
{
    (void)state;
    assert_runs("for d in $ROOT/shaders/glsl120 $ROOT/shaders/glsl330; do for f in embm dudv; do "
                "glslangValidator -l $d/embm.vert $d/$f.frag && "
                "glslangValidator -l -DCOLOR_MAP $d/embm.vert $d/$f.frag || exit 1; done; done");
}

/* Takes the indentation off each line. */
static char *unindent(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in += in[-1] == '\n' ? strspn(in, " ") : 0)
        *out++ = *in++;
    *out = '\0';
    return text;
}

/* A block of C or GLSL follows a comment that names its file, or says "example". */
static int excerpts_check(const char *page)
{
    Error error;
    char *text = input_read_text(page, &error);
    assert_ok(text);
    int count = 0;
    for (char *fence = text; (fence = strstr(fence, "\n```")); fence += 4) {
        if (strncmp(fence + 4, "c\n", 2) != 0 && strncmp(fence + 4, "glsl\n", 5) != 0)
            continue;
        char *line = fence, source_name[256] = "";
        while (line > text && line[-1] != '\n')
            line--;
        assert_that(sscanf(line, "<!-- %255s -->", source_name) == 1, "%s: no source for %.60s",
                    page, fence);
        if (strcmp(source_name, "example") == 0)
            continue;
        const char *code = strchr(fence + 1, '\n');
        char *source = input_read_text(source_name, &error);
        assert_ok(source);
        char *excerpt = (char *)format("%.*s\n", (int)(strstr(code, "\n```") - code), code);
        assert_that(strstr(unindent(source), unindent(excerpt)), "%s: not in %s:%s", page,
                    source_name, excerpt);
        free(source);
        count++;
    }
    free(text);
    return count;
}

static void excerpts_in_the_docs_equal_the_source(void **state)
{
    (void)state;
    int count = 0;
    char *pages = (char *)assert_runs("cd $ROOT && ls README.md docs/*.md");
    for (char *page = strtok(pages, "\n"); page; page = strtok(NULL, "\n"))
        count += excerpts_check(page);
    assert_true(count >= 10);
}

static void links_in_the_docs_lead_somewhere(void **state)
{
    (void)state;
    assert_string_equal(
        assert_runs(
            "for page in $ROOT/README.md $ROOT/docs/*.md; do grep -oE '\\]\\([^):#]+[)#]' $page | "
            "tr -d ']()#' | while read -r link; do test -e ${page%%/*}/$link || echo $link; done; "
            "done"),
        "");
}

static void every_key_is_in_the_docs(void **state)
{
    (void)state;
    assert_string_equal(assert_runs("embm --help | sed -n '/^In the window:/,/^$/p' | cut -c 3-27 "
                                    "| sed '1d; s/ *$//; /^$/d' | "
                                    "tee keys | while read -r key; do grep -qF \"| $key |\" "
                                    "$ROOT/docs/controls.md || echo $key; done; grep -c Esc keys"),
                        "1\n");
}

/* Each folder of src/ may include only from those after it. */
static void includes_point_downwards(void **state)
{
    (void)state;
    static const char *const layers[] = {"web",     "app",   "check",  "mistakes", "kit",
                                         "cli",     "files", "render", "scene",    "mesh",
                                         "texture", "base",  "system"};
    assert_int_equal(strtol(assert_runs("ls $ROOT/src | wc -l"), NULL, 10), COUNT_OF(layers));
    for (size_t low = 1; low < COUNT_OF(layers); low++) {
        for (size_t high = 0; high < low; high++) {
            const Run found =
                run("grep -r '#include \"%s/' $ROOT/src/%s", layers[high], layers[low]);
            assert_that(found.status == 1, "%s%s", found.out, found.err);
        }
    }
    static const char *const banned[][2] = {
        {"--exclude-dir=app --exclude-dir=web --exclude-dir=gl . ../tools/embm-tex",
         "#include (<E?GL/|\"render/gl/)"},
        {"render scene mesh texture base", "system_(open|status)"},
    };
    for (size_t i = 0; i < COUNT_OF(banned); i++) {
        const Run found = run("cd $ROOT/src && grep -rE '%s' %s", banned[i][1], banned[i][0]);
        assert_that(found.status == 1, "%s%s", found.out, found.err);
    }
    const char *libraries = assert_runs("ldd $(command -v embm-tex)");
    assert_that(strstr(libraries, "libpng") && !strstr(libraries, "GL") &&
                    !strstr(libraries, "glut"),
                "%s", libraries);
}

static void only_the_system_the_contexts_and_the_window_know_the_system(void **state)
{
    (void)state;
    static const char *const banned[] = {
        "\\b(_WIN(32|64)|__(APPLE|MACH|linux|unix|MINGW(32|64)|CYGWIN|EMSCRIPTEN|wasm)(__)?)\\b",
        "#include <(unistd|fcntl|dirent|pthread|dlfcn|strings|windows|io)\\.h",
        "#include <(sys/|X11/|GL/(glx|wgl))",
        "\\b(fopen|remove|rename|fseek|ftell)\\(",
    };
    for (size_t i = 0; i < COUNT_OF(banned); i++) {
        const char *grep = format("cd $ROOT && grep -rE --include='*.[ch]' '%s'", banned[i]);
        assert_runs("%s src", grep); /* the pattern does find such code */
        const Run found = run("%s --exclude-dir=system --exclude='context_*' --exclude='desktop_*' "
                              "--exclude=glut.h --exclude=threads.c src tools/embm-tex",
                              grep);
        assert_that(found.status == 1, "%s%s", found.out, found.err);
    }
}

static void without_xwayland_the_error_says_so(void **state)
{
    (void)state;
    assert_refused("XWayland", "WAYLAND_DISPLAY=wayland-0 embm");
}

static void installed_program_stands_alone(void **state)
{
    (void)state;
    const char *make =
        "make -s -C $ROOT -o all BUILD=${BUILD:-build} PREFIX=/opt/e DESTDIR=\"$PWD/st age\"";
    assert_runs("%s install", make);
    assert_runs(
        "cd 'st age/opt/e' && bin/embm render --size 64x48 -o ../../../a.png && "
        "bin/embm-tex info ../../../a.png && grep -q 'bump.-matrix' share/man/man1/embm.1 && "
        "grep -q 'no.-mips' share/man/man1/embm-tex.1");
    assert_string_equal(
        assert_runs("bash -c '. \"st age/opt/e/share/bash-completion/completions/embm\"; "
                    "try() { COMP_WORDS=(embm \"$@\"); COMP_CWORD=$#; "
                    "_complete_embm embm \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo "
                    "${COMPREPLY[*]}; }; "
                    "try ren; try render --fil; try --shape t'"),
        "render\n--filter\ntorus teapot\n");
    assert_string_equal(assert_runs("%s uninstall && find 'st age' -type f", make), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_shaders_are_valid_alone),
        cmocka_unit_test(excerpts_in_the_docs_equal_the_source),
        cmocka_unit_test(links_in_the_docs_lead_somewhere),
        cmocka_unit_test(every_key_is_in_the_docs),
        cmocka_unit_test(includes_point_downwards),
        cmocka_unit_test(only_the_system_the_contexts_and_the_window_know_the_system),
        cmocka_unit_test(without_xwayland_the_error_says_so),
        cmocka_unit_test(installed_program_stands_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
