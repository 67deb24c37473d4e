#include "check/uniforms.h"

#include <string.h>

#include <cglm/util.h>

static void texture_from_level(const Texture *whole, int first, Texture *rest)
{
    first = first < whole->levels ? first : whole->levels - 1;
    *rest = (Texture){.faces = whole->faces, .levels = whole->levels - first};
    for (int face = 0; face < whole->faces; face++)
        memcpy(rest->images[face], &whole->images[face][first], rest->levels * sizeof(Image));
}

void uniforms_set(Uniforms *uniforms, const Port *port, const Task *task)
{
    const Frame *frame = &task->frame;
    uniforms->port = *port;
    uniforms->frame = port_frame(port, task);
    for (Side side = 0; side < SIDE_COUNT; side++)
        uniforms->flaws[side] = port_flaws(port, side);
    cube_survey(frame->environment, &uniforms->room);

    const Texture *seen =
        frame->technique == TECHNIQUE_DUDV ? frame->dudv.picture : frame->environment;
    const float blur = glm_clamp(port->values[VALUE_BLUR], 0, TEXTURE_LEVEL_LIMIT);
    uniforms->blur_share = blur - floorf(blur);
    for (int i = 0; i < 2 && seen->levels; i++) {
        texture_from_level(seen, (int)blur + i, &uniforms->blurred[i]);
        if (seen->faces == CUBE_FACES && (i == 0 || uniforms->blur_share > 0))
            cube_survey(&uniforms->blurred[i], &uniforms->blurred_rooms[i]);
    }
}
