#include "check/measures.h"

/* clang-format off */
const Measure measures[] = {
    [MEASURE_FOV] = {"field-of-view", VALUE(FOV), "the field of view",
     "The room and the object both have the wrong size.",
     "The angle is the whole vertical one. Take `vertical_fov_degrees` or `projection` from the "
     "kit."},
    [MEASURE_STRETCH] = {"aspect-ratio", VALUE(STRETCH), NULL,
     "A ball is not round.",
     "The projection's aspect ratio is the viewport's width over its height, as floats. Set it again "
     "when the window's size changes."},
    [MEASURE_SHIFT] = {"picture-shifted", VALUES_FROM(SHIFT_X, SHIFT_Y), NULL,
     "The room and the object have both moved.",
     "Make the viewport the whole window: `glViewport(0, 0, width, height);`"},
    [MEASURE_ROOM] = {"room-turned", VALUES_FROM(PITCH, REFLECTION_YAW), "the room's turn",
     "Another part of the room shows.",
     "Look the cube up at `eyeToCube * R`, with the kit's `eye_to_cube`. In three.js, add Math.PI to "
     "`scene.backgroundRotation.y` and `material.envMapRotation.y`."},
    [MEASURE_TONE] = {"tone-curve", VALUES_FROM(BACKGROUND_EXPOSURE, OBJECT_GAMMA), "the tone curve",
     "Everything is too bright or too dark.",
     "Write the shader's colour as it is, with an exposure of 1 and no gamma or colour profile."},
    [MEASURE_DISTANCE] = {"distance", VALUE(DISTANCE), "the distance",
     "The object alone has the wrong size.",
     "Take `model_view` from the kit, and do not scale the mesh."},
    [MEASURE_OFFSET] = {"object-offset", VALUES_FROM(OFFSET_X, OFFSET_Y), "the object's place",
     "The object alone has moved.",
     "Take `model_view` from the kit, and do not centre the mesh again."},
    [MEASURE_TURN] = {"object-turned", TURN_VALUES, "the object's turn",
     "The bumps are in other places.",
     "Take `model_view` from the kit, and stop any animation before the screenshot."},
    [MEASURE_BUMP] = {"bump-strength", VALUE(BUMP), "the bumps' strength",
     "The bumps are too deep or too shallow.",
     "Use the map as it is. In three.js, `normalScale` is (1, 1); for dudv, take `bump_matrix` from "
     "the kit."},
    [MEASURE_BLUR] = {"reflection-blurred", VALUE(BLUR), "the reflection's sharpness",
     "The mirror looks rough.",
     "Read the room with `texture()` and no bias. In an engine, set the roughness to 0, and use a "
     "material that does not prefilter the cube."},
    [MEASURE_LAMP] = {"light-position", LAMP_VALUES, NULL,
     "The wrong side of the object is bright.",
     "The kit gives the light in eye space. Multiply it by no matrix; for `glLightfv`, load the "
     "identity first."},
    [MEASURE_LIGHT] = {"light-strength", VALUES_FROM(DIFFUSE, AMBIENT), "the light's strength",
     "The object's own colour is too bright or too dark.",
     "The light is white, of strength 1, and does not fade with distance. Engines such as three.js "
     "divide by pi: give their lights an intensity of Math.PI and a decay of 0."},
    [MEASURE_SPECULAR] = {"reflection-strength", VALUE(SPECULAR), "the reflection's strength",
     "The reflection is too strong or too faint.",
     "Add `specular * environment`, with no Fresnel term. In three.js that is `reflectivity` with "
     "`combine = THREE.AddOperation`."},
    {0},
};

/* A value is wrong beyond its tolerance, plus so much for each pixel that the picture's height is
 * cut into: Direct3D 9's half pixel, for one, is no fault. */
static const struct {
    float step, tolerance, per_pixel, most;
} limits[VALUE_COUNT] = {
    [VALUE_FOV]                 = {1.0f,   0.25f,  50,  120},
    [VALUE_STRETCH]             = {0.025f, 0.012f, 4,   2},
    [VALUE_SHIFT_X]             = {0.008f, 0.001f, 1,   0.2f},
    [VALUE_SHIFT_Y]             = {0.008f, 0.001f, 1,   0.2f},
    [VALUE_PITCH]               = {0.6f,   0.6f,   50,  90},
    [VALUE_BACKGROUND_YAW]      = {0.6f,   0.6f,   50,  180},
    [VALUE_REFLECTION_YAW]      = {2.0f,   1.2f,   50,  180},
    [VALUE_BACKGROUND_EXPOSURE] = {0.15f,  0.09f,  0,   2.5f},
    [VALUE_BACKGROUND_GAMMA]    = {0.1f,   0.09f,  0,   1.5f},
    [VALUE_OBJECT_EXPOSURE]     = {0.15f,  0.09f,  0,   2.5f},
    [VALUE_OBJECT_GAMMA]        = {0.1f,   0.09f,  0,   1.5f},
    [VALUE_DISTANCE]            = {0.025f, 0.007f, 2,   2},
    [VALUE_OFFSET_X]            = {0.008f, 0.002f, 1,   2},
    [VALUE_OFFSET_Y]            = {0.008f, 0.002f, 1,   2},
    [VALUE_TURN_X]              = {1.5f,   0.7f,   100, 180},
    [VALUE_TURN_Y]              = {1.5f,   0.7f,   100, 180},
    [VALUE_TURN_Z]              = {1.5f,   0.7f,   100, 180},
    [VALUE_LIGHT_AROUND]        = {6,      4,      0,   180},
    [VALUE_LIGHT_UP]            = {6,      4,      0,   180},
    [VALUE_BUMP]                = {0.15f,  0.13f,  10,  2.5f},
    [VALUE_BLUR]                = {0.5f,   1.5f,   0,   10},
    [VALUE_DIFFUSE]             = {0.3f,   0.12f,  0,   7},
    [VALUE_AMBIENT]             = {0.6f,   1.4f,   0,   4},
    [VALUE_SPECULAR]            = {0.3f,   0.2f,   10,  7},
};
/* clang-format on */

float value_step(Value value)
{
    return limits[value].step;
}

float value_clamp(Value value, float amount)
{
    if (value == VALUE_BACKGROUND_YAW || value == VALUE_REFLECTION_YAW)
        return remainderf(amount, 360);
    return fminf(fmaxf(amount, value == VALUE_BLUR ? 0 : -limits[value].most), limits[value].most);
}

static bool is_wrong(float amount, Value value, const Task *task)
{
    return fabsf(amount) >
           limits[value].tolerance + limits[value].per_pixel / (float)task->frame.height;
}

Values port_wrong_values(const Port *port, const Task *task)
{
    Values wrong = 0;
    for (Value value = 0; value < VALUE_COUNT; value++)
        wrong |= (Values)is_wrong(port->values[value], value, task) << value;
    return wrong;
}

void port_reset(Port *port, Values values)
{
    for (Value value = 0; value < VALUE_COUNT; value++)
        if (values >> value & 1)
            port->values[value] = 0;
}

/* The sides share the cube and the picture. But the background shows little of the cube, so it must
 * give way to the object. */
static float mistakes_complexity(const Port *port, const bool counts[SIDE_COUNT], Side sought)
{
    const bool both = counts[SIDE_BACKGROUND] && counts[SIDE_OBJECT];
    float sum = 0;
    for (int row = 0; row < MISTAKE_COUNT; row++) {
        const Reach reach = catalogue[row].reach;
        const int own = port->forms[sought][row], other = both ? port->forms[!sought][row] : 0;
        const bool gives_way = reach == REACH_BOTH && sought == SIDE_OBJECT;
        if (own || (other && !gives_way))
            sum += 1 + 0.02f * (float)(own ? own : other) + 0.001f * (float)row;
        if (both && own != other && reach != REACH_OBJECT)
            sum += reach == REACH_BOTH && !gives_way ? 2.5f : 0.4f;
    }
    return sum;
}

float port_complexity(const Port *port, const Task *task, const bool counts[SIDE_COUNT],
                      Side sought)
{
    const Values behind = VALUE(BACKGROUND_YAW) | BACKGROUND_TONE_VALUES;
    const Values on_object = VALUE(REFLECTION_YAW) | VALUES_FROM(OBJECT_EXPOSURE, SPECULAR);
    const Values wrong = port_wrong_values(port, task) & ~(counts[SIDE_BACKGROUND] ? 0 : behind) &
                         ~(counts[SIDE_OBJECT] ? 0 : on_object);
    float sum =
        mistakes_complexity(port, counts, sought) + (port->basis == BASIS_OF_MESH ? 0 : 0.6f);
    for (const Measure *measure = measures; measure->name; measure++)
        sum += wrong & measure->values ? 1.2f : 0;

    const Values gammas = VALUE(BACKGROUND_GAMMA) | VALUE(OBJECT_GAMMA);
    sum += (wrong & gammas) && (wrong & measures[MEASURE_TONE].values & ~gammas) ? 1.2f : 0;

    /* A little blur hides any noise. The faintest bumps and the steepest curves only stand in for
     * something else. */
    sum += (wrong & VALUE(BLUR)) && port->values[VALUE_BLUR] < 3.3f ? 2 : 0;
    for (Value value = 0; value < VALUE_COUNT; value++)
        if ((wrong & (gammas | VALUE(BUMP))) >> value & 1 &&
            fabsf(port->values[value]) > limits[value].most - 0.1f)
            sum += 10;

    /* Engines turn the room by right angles, and treat both sides alike. */
    const float *values = port->values;
    const float yaw = values[counts[SIDE_OBJECT] ? VALUE_REFLECTION_YAW : VALUE_BACKGROUND_YAW];
    if ((wrong & measures[MEASURE_ROOM].values) && fabsf(remainderf(yaw, 90)) < 2)
        sum -= 0.25f;
    static const Value twins[][2] = {{VALUE_BACKGROUND_YAW, VALUE_REFLECTION_YAW},
                                     {VALUE_BACKGROUND_EXPOSURE, VALUE_OBJECT_EXPOSURE},
                                     {VALUE_BACKGROUND_GAMMA, VALUE_OBJECT_GAMMA}};
    for (int i = 0; i < 3 && counts[SIDE_BACKGROUND] && counts[SIDE_OBJECT]; i++)
        if (is_wrong(remainderf(values[twins[i][0]] - values[twins[i][1]], 360), twins[i][1], task))
            sum += 0.4f;
    return sum + 0.05f * (float)__builtin_popcount(wrong & ~TURN_VALUES & ~behind);
}
