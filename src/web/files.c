/* Questions about the user's files, and the files that downloads begin with. */
#include "app/operands.h"
#include "app/picture.h"
#include "files/source.h"
#include "web/web.h"

bool web_is_foreign(const char *path)
{
    Error error = {0};
    Texture texture = {0};
    Source source;
    uint8_t head[16];
    if (source_open(&source, path, &error)) {
        texture_decode(path, head, source_read(&source, head, sizeof head), NULL, &texture, &error);
        source_close(&source);
    }
    texture_free(&texture);
    return error.kind == ERROR_FORMAT;
}

void web_guess_role(const char *path)
{
    Error error;
    const char *option = operand_option(path, &page.now.read, &error);
    if (page_report(option != NULL, &error))
        printf("\"%s\"\n", option);
}

void web_save_screenshot(const char *path)
{
    Error error;
    Settings settings;
    Image picture = {0};
    page.display.refining.count = 0; /* the renderer is about to lose the steps done so far */
    page_report(step_prepare(page.step, &settings, &error) &&
                    picture_of_scene(page.renderer, &page.scene, &settings, &picture, &error) &&
                    image_save(path, &picture, &error),
                &error);
    image_free(&picture);
}

void web_save_bumps(const char *path)
{
    Error error;
    const Texture *bumps = page_heights() ? page_heights() : page_normals();
    page_report(image_save(path, &bumps->images[0][0], &error), &error);
}
