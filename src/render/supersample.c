#include "render/supersample.h"

bool picture_render(Renderer *renderer, const Frame *frame, int samples, Image *picture,
                    Error *error)
{
    if (!renderer->draw_steps(renderer, frame, (Steps){samples, 0, samples}, error))
        return false;
    const Image *drawn = renderer->read(renderer, error);
    return drawn && image_convert(drawn, 3, SAMPLE_U8, picture, error);
}

bool picture_present(Renderer *renderer, const Frame *frame, int samples, Error *error)
{
    const bool ok =
        samples == 1 ? renderer->draw(renderer, frame, error)
                     : renderer->draw_steps(renderer, frame, (Steps){samples, 0, samples}, error) &&
                           (!renderer->show || renderer->show(renderer, error));
    renderer->finish(renderer);
    return ok;
}
