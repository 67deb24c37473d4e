/* Several samples a pixel: each is drawn off screen, and added to a sum. */
#include <cglm/struct.h>

#include "render/gl/draw.h"
#include "render/gl/pixels.h"
#include "scene/samples.h"

/* The pixels that a sample of the object may touch. */
static Scissor object_box(const GlRenderer *gl, const Frame *frame)
{
    /* A user's vertex shader may move the vertices, and a large mesh takes too long to project. */
    const Scissor whole = {0, 0, frame->width, frame->height};
    if (gl->programs.users[0][0] || frame->mesh->vertex_count > 100000)
        return whole;

    const mat4s to_clip = glms_mat4_mul(frame->projection, frame->model_view);
    vec2s low = {{1, 1}}, high = {{-1, -1}};
    for (uint32_t i = 0; i < frame->mesh->vertex_count; i++) {
        const vec4s clip = glms_mat4_mulv(to_clip, glms_vec4(frame->mesh->vertices[i].position, 1));
        if (!(clip.w > 0))
            return whole;
        const vec2s place = {
            {glm_clamp(clip.x / clip.w, -1, 1), glm_clamp(clip.y / clip.w, -1, 1)}};
        low = glms_vec2_minv(low, place);
        high = glms_vec2_maxv(high, place);
    }
    enum { MARGIN = 2 }; /* pixels, for the samples' jitter and for rounding */
    const float half_width = (float)frame->width / 2, half_height = (float)frame->height / 2;
    return (Scissor){(int)((low.x + 1) * half_width) - MARGIN,
                     (int)((low.y + 1) * half_height) - MARGIN,
                     (int)(fmaxf(high.x - low.x, 0) * half_width) + 2 * MARGIN + 1,
                     (int)(fmaxf(high.y - low.y, 0) * half_height) + 2 * MARGIN + 1};
}

static bool copy(GlRenderer *gl, const Target *from, GLuint to_framebuffer, float scale,
                 Error *error)
{
    const GLuint program = programs_use_common(&gl->programs, "copy.vert", "copy.frag", error);
    if (!program)
        return false;
    glBindFramebuffer(GL_FRAMEBUFFER, to_framebuffer);
    glActiveTexture(GL_TEXTURE0); /* where a sampler points until it is set */
    glBindTexture(GL_TEXTURE_2D, from->color);
    glUniform1f(glGetUniformLocation(program, "scale"), scale);
    device_cover_screen(&gl->device);
    return true;
}

/* The sum has 65535 = 255 * 257 levels. The weight is a whole number of 257ths, so each 8-bit
 * sample is added exactly, and nothing is rounded before the final division. */
static bool driver_add(GlRenderer *gl, int index, int count, Error *error)
{
    const Target *picture = &gl->device.target;
    const float weight = floorf(257 / (float)count) / 257;
    glBlendFunc(GL_ONE, GL_ONE);
    if (index > 0)
        glEnable(GL_BLEND);
    const bool ok = copy(gl, picture, gl->sum.framebuffer, weight, error);
    glDisable(GL_BLEND);
    return ok && (index < count - 1 ||
                  copy(gl, &gl->sum, picture->framebuffer, 1 / (weight * (float)count), error));
}

static bool memory_add(GlRenderer *gl, int index, int count, Error *error)
{
    const Image *drawn = device_read(&gl->device, error);
    if (index == 0)
        image_free(&gl->totals);
    if (!drawn || (index == 0 &&
                   !image_alloc(&gl->totals, drawn->width, drawn->height, 4, SAMPLE_U16, error)))
        return false;

    uint8_t *levels = drawn->data;
    uint16_t *totals = gl->totals.data;
    const size_t size = image_row_size(drawn) * (size_t)drawn->height;
    const uint16_t keep = index > 0 ? UINT16_MAX : 0;
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        totals[i] = (uint16_t)((totals[i] & keep) + levels[i]);
    if (index < count - 1)
        return true;
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        levels[i] = (uint8_t)(int)((float)totals[i] / (float)count + 0.5f);
    return true;
}

/* The first sample covers the whole picture. The others are drawn over it inside the box. */
static bool sample_draw(GlRenderer *gl, const Frame *frame, int index, int count, Error *error)
{
    Device *device = &gl->device;
    if (!device_begin_frame(device, frame->width, frame->height, true, error))
        return false;
    glScissor(gl->box.left, gl->box.bottom, gl->box.width, gl->box.height);
    if (index > 0)
        glEnable(GL_SCISSOR_TEST);
    const Frame sample = frame_of_sample(frame, index, count);
    bool ok = gl_sample_draw(gl, frame, &sample, error) &&
              driver_check(&device->driver, device->profile.debug, error);

    const bool has_target = device->place == PLACE_TARGET;
    const bool driver_sums =
        ok && has_target && count > 1 &&
        target_prepare(&gl->sum, &device->driver, TARGET_SUM, frame->width, frame->height);
    glEnable(GL_SCISSOR_TEST);
    ok = ok && (!driver_sums || driver_add(gl, index, count, error));
    glDisable(GL_SCISSOR_TEST);
    return device_end_frame(device, ok, error) &&
           (driver_sums || (has_target && count == 1) || memory_add(gl, index, count, error));
}

bool gl_sum_draw_steps(Renderer *renderer, const Frame *frame, Steps steps, Error *error)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    if (steps.first == 0 && steps.count > 1)
        gl->box = object_box(gl, frame);
    for (int index = steps.first; index < steps.end; index++)
        if (!sample_draw(gl, frame, index, steps.count, error))
            return false;
    return true;
}

bool gl_sum_show(Renderer *renderer, Error *error)
{
    GlRenderer *gl = (GlRenderer *)renderer;
    Device *device = &gl->device;
    const Place place = device->place;
    if (!device_begin_frame(device, device->width, device->height, false, error))
        return false;
    device->place = place;
    if (place == PLACE_MEMORY)
        pixels_write(&device->driver, &device->picture, 0, 0);
    const bool ok = place != PLACE_TARGET || copy(gl, &device->target, 0, 1, error);
    glUseProgram(0);
    return ok;
}
