#include "image_files.h"

#include <stdlib.h>
#include <string.h>

#include "files/input.h"

void put(FileDraft *draft, uint64_t number, int size)
{
    for (int i = 0; i < size; i++)
        draft->bytes[draft->size++] = (uint8_t)(number >> 8 * i);
}

void assert_cuts_refused(const char *name, uint64_t seed)
{
    Error error;
    Bytes file;
    assert_ok(input_read(scratch(name), &file, &error));
    for (size_t i = 0; i < 440; i++) {
        const size_t size = (i < 400    ? i
                             : i == 400 ? file.size - 1
                                        : random_next(&seed)) %
                            file.size;
        Texture texture;
        assert_that(!texture_decode(name, file.data, size, NULL, &texture, &error),
                    "%s loads with %zu of %zu bytes", name, size, file.size);
        assert_that(strstr(error.message, size ? "cut off" : "empty"), "at %zu bytes, %s", size,
                    error.message);
    }
    free(file.data);
    assert_refused("cut off", "head -c -9 %s > cut_%s && embm-tex info cut_%s", name, name, name);
}

const Oversized oversized[5] = {
    {32769, 1, "32768"},       {1, 32769, "32768"},   {32768, 16385, "limit"},
    {32768, 16384, "cut off"}, {32768, 1, "cut off"},
};

void assert_refused_in_little_memory(const char *name, const char *words)
{
    assert_refused(words, "%s embm-tex convert %s -o out.ppm", limits_require(), name);
}
