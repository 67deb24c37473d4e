/* embed FILE...: writes C source that holds the files, for base/embedded.h. */
#include <stdio.h>

static int embed_file(const char *path, int index)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return 0;
    }
    /* Compilers read one long string many times faster than a list of numbers. */
    printf("static const uint8_t file%d[] = \"", index);
    for (int byte, count = 1; (byte = getc(file)) != EOF; count++) {
        const char escape[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                               (char)('0' + (byte & 7))};
        fwrite(escape, 1, sizeof escape, stdout);
        if (count % 1024 == 0)
            fputs("\"\n\"", stdout);
    }
    puts("\";");
    fclose(file);
    return 1;
}

int main(int argc, char **argv)
{
    puts("#include \"base/embedded.h\"");
    for (int i = 1; i < argc; i++)
        if (!embed_file(argv[i], i))
            return 1;
    puts("const Embedded embedded_files[] = {");
    for (int i = 1; i < argc; i++)
        printf("{\"%s\", file%d, sizeof file%d - 1},\n", argv[i], i, i);
    puts("{0}};");
    return fflush(stdout) != 0 || ferror(stdout);
}
