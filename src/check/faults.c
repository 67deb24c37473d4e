#include "check/faults.h"

#include "base/text.h"

/* clang-format off */
const MeasuredFault measured_faults[] = {
    [FAULT_FOV] = {{"field-of-view", IN_CAMERA, 0,
     "Everything has the wrong size.",
     "The angle is the whole vertical one. Take `vertical_fov_degrees` or `projection` from the "
     "kit."},
     VALUE(FOV), "the field of view is %g°, not %g°"},
    [FAULT_STRETCH] = {{"aspect-ratio", IN_CAMERA, 0,
     "A ball is not round.",
     "The projection's aspect ratio is the viewport's width over its height, as floats. Set it again "
     "when the window's size changes."},
     VALUE(STRETCH), "everything has %g times its width"},
    [FAULT_SHIFT] = {{"picture-shifted", IN_CAMERA, 0,
     "Everything has moved.",
     "Make the viewport the whole window: `glViewport(0, 0, width, height);`"},
     SHIFT_VALUES, "the picture has moved by (%g, %g) pixels, with y up"},
    [FAULT_ROOM_TURN] = {{"room-turned", IN_ROOM, 0,
     "Another part of the room shows.",
     "Look the cube up at `eyeToCube * R`, with the kit's `eye_to_cube`."},
     ROOM_VALUES, "the room is turned by %g° and tilted by %g°"},
    [FAULT_DISTANCE] = {{"distance", IN_CAMERA, 0,
     "The object has the wrong size.",
     "Take `model_view` from the kit, and do not scale the mesh."},
     VALUE(DISTANCE), "the distance is %g, not %g"},
    [FAULT_OFFSET] = {{"object-offset", IN_CAMERA, 0,
     "The object has moved.",
     "Take `model_view` from the kit, and do not centre the mesh again."},
     VALUES_FROM(OFFSET_X, OFFSET_Y), "the object has moved by %g to the right and %g upwards"},
    [FAULT_TURN] = {{"object-turned", IN_CAMERA, 0,
     "The bumps are in other places.",
     "Take `model_view` from the kit, which is `view * model`. Stop any animation before the "
     "screenshot."},
     TURN_VALUES, "the object has --rotate %g,%g,%g"},
    [FAULT_BUMP] = {{"bump-strength", IN_MAP, 0,
     "The bumps are too deep or too shallow.",
     "Use the map as it is, with a scale of 1. For dudv, take `bump_matrix` from the kit."},
     VALUE(BUMP), "the bumps have %g times their strength"},
    [FAULT_BLUR] = {{"reflection-blurred", IN_ROOM, 0,
     "The mirror looks rough.",
     "Read the room with `texture()` and no bias. Set any roughness to 0, and do not prefilter the "
     "cube."},
     VALUE(BLUR), "the reflection is never sharper than mipmap level %g"},
    [FAULT_LIGHT_POSITION] = {{"light-position", IN_SHADING, 0,
     "The wrong side of the object is bright.",
     "The kit gives the light in eye space. Multiply it by no matrix; for `glLightfv`, load the "
     "identity first."},
     LIGHT_POSITION_VALUES, "the light has moved by %g° to the right and %g° upwards"},
    [FAULT_LIGHT_STRENGTH] = {{"light-strength", IN_SHADING, 0,
     "The object's own colour is too bright or too dark.",
     "The light is white, has strength 1, and does not fade with distance. Physically based lights "
     "are divided by pi, which gives 0.32."},
     VALUES_FROM(DIFFUSE, AMBIENT), "the light has %g times its strength, and the ambient light %g"},
    [FAULT_SPECULAR] = {{"reflection-strength", IN_SHADING, 0,
     "The reflection is too strong or too faint.",
     "Add `specular * room`, with no Fresnel term."},
     VALUE(SPECULAR), "the reflection has %g times its strength"},

    [FAULT_NOTHING_DRAWN] = {{"nothing-drawn", IN_DRAW, IN_CAMERA,
     "The window is blank.",
     "Call `glGetError()` after each step. A core context draws nothing without a bound vertex "
     "array and a linked program in use, and has no `GL_QUADS`. Check the viewport, and read the "
     "pixels before swapping buffers."}, 0, NULL},
    [FAULT_OBJECT_MISSING] = {{"object-missing", IN_DRAW, IN_CAMERA,
     "Only the background shows.",
     "Bind a vertex array, enable the position's attribute, and use the object's program. A matrix "
     "that was never set is all zeros: check each uniform block's binding. Clear the depth buffer, "
     "and draw the room behind the object."}, 0, NULL},
    [FAULT_ROOM_MISSING] = {{"room-missing", IN_ROOM, IN_DRAW,
     "The background is one colour.",
     "A room on the far plane needs `glDepthFunc(GL_LEQUAL)`, and faces that are not culled. If the "
     "port is meant to draw no room, check with `--background R,G,B`."}, 0, NULL},
    [FAULT_BACKGROUND_COLOR] = {{"background-color", IN_SHADING, 0,
     "The plain background has another colour.",
     "Clear to the kit's `clear_color`, or check with `--background R,G,B`."}, 0, NULL},
    [FAULT_TANGENTS_MISSING] = {{"tangents-missing", IN_BASIS, 0,
     "The object is one flat colour.",
     "A disabled attribute reads as (0, 0, 0, 1), and `normalize` of a zero vector is NaN. Give the "
     "tangent and the normal a pointer each, and `glEnableVertexAttribArray`. Check that "
     "`normalMatrix` is set."}, 0, NULL},
    [FAULT_REFLECTION_MISSING] = {{"reflection-missing", IN_ROOM, IN_REFLECTION | IN_SHADING,
     "The bumps are lit, but show nothing of the room.",
     "The cube gives one colour for a direction that is zero or NaN. Check that `position` is "
     "written, that `eyeToCube` is set, and that `specular * room` is added."}, 0, NULL},
    [FAULT_UV] = {{"uv-differs", IN_UV, 0,
     "The bumps have another size, or are in other places.",
     "GL's texture matrix is gone, so the vertex shader applies it: `uv = (uvMatrix * texCoord).st;`. "
     "Check the attribute's offset, and that in a std140 block a `mat3` before it takes 12 floats."}, 0, NULL},
    [FAULT_MAP] = {{"map-differs", IN_MAP, IN_BASIS,
     "The bumps are in their places, but lean the wrong way.",
     "`bump = texture(normalMap, uv).xyz * 2.0 - 1.0;`, and `mat3(t, b, n)` has its columns in that "
     "order. Check the format and the type in `glTexImage2D`."}, 0, NULL},
    [FAULT_BASIS] = {{"basis-differs", IN_BASIS, 0,
     "The bumps are in their places, but the surface faces the wrong way.",
     "`n = normalize(normalMatrix * normal); t = normalize(mat3(modelView) * tangent.xyz); b = "
     "cross(n, t) * tangent.w;`. In a std140 block, each column of a `mat3` takes four floats."}, 0, NULL},
    [FAULT_REFLECTION] = {{"reflection-differs", IN_REFLECTION, 0,
     "The normal is right, but the reflected ray is not.",
     "`position = (modelView * vertex).xyz;` and `R = reflect(normalize(position), N);`, all in eye "
     "space."}, 0, NULL},
    [FAULT_MATERIAL] = {{"material-differs", IN_SHADING, IN_ROOM,
     "The material or the tone curve is another one, such as a physically based material.",
     "The colour is `ambient + diffuse * max(dot(N, L), 0.0) + specular * room`, on stored values. "
     "In a std140 block, each `vec3` takes four floats."}, 0, NULL},
};

/* Direct3D 9's half pixel, for one, is no fault. */
const ValueLimits value_limits[] = {
    [VALUE_FOV]          = {1.0f,   0.25f,  50,  100,      0.1},
    [VALUE_STRETCH]      = {0.025f, 0.006f, 4,   2,        0.01},
    [VALUE_SHIFT_X]      = {0.008f, 0.001f, 1,   1,        0.5},
    [VALUE_SHIFT_Y]      = {0.008f, 0.001f, 1,   1,        0.5},
    [VALUE_YAW]          = {1.0f,   0.6f,   50,  INFINITY, 1},
    [VALUE_PITCH]        = {1.0f,   0.6f,   50,  90,       1},
    [VALUE_DISTANCE]     = {0.025f, 0.005f, 2,   3,        0.01},
    [VALUE_OFFSET_X]     = {0.008f, 0.001f, 1,   2,        0.01},
    [VALUE_OFFSET_Y]     = {0.008f, 0.001f, 1,   2,        0.01},
    [VALUE_TURN_X]       = {1.5f,   0.3f,   100, INFINITY, 0.5},
    [VALUE_TURN_Y]       = {1.5f,   0.3f,   100, INFINITY, 0.5},
    [VALUE_TURN_Z]       = {1.5f,   0.3f,   100, INFINITY, 0.5},
    [VALUE_LIGHT_AROUND] = {6,      1.5f,   0,   INFINITY, 1},
    [VALUE_LIGHT_UP]     = {6,      1.5f,   0,   INFINITY, 1},
    [VALUE_BUMP]         = {0.15f,  0.06f,  10,  2.5f,     0.01},
    [VALUE_BLUR]         = {1,      2.5f,   0,   10,       1},
    [VALUE_DIFFUSE]      = {0.3f,   0.04f,  0,   4,        0.01},
    [VALUE_AMBIENT]      = {0.6f,   0.3f,   0,   4,        0.1},
    [VALUE_SPECULAR]     = {0.3f,   0.06f,  10,  4,        0.01},
};
/* clang-format on */

Port port_without_fault(const Port *port, int bit)
{
    Port rest = port_without(port, 0,
                             bit < MISTAKE_COUNT ? 0 : measured_faults[bit - MISTAKE_COUNT].values);
    if (bit < MISTAKE_COUNT)
        rest.forms[bit] = 0;
    return rest;
}

const Fault *fault_of_bit(int bit)
{
    return bit < MISTAKE_COUNT ? &catalogue[bit].fault
                               : &measured_faults[bit - MISTAKE_COUNT].fault;
}

void faults_word(FaultSet faults, const char *separator, char *text, size_t size)
{
    for (; faults; faults &= faults - 1)
        text_append(text, size, "%s%s", fault_of_bit(__builtin_ctzll(faults))->name,
                    faults & (faults - 1) ? separator : "");
}

int mistake_with(Flaws flaw)
{
    int row = 0;
    while (catalogue[row].forms[0].flaws != flaw)
        row++;
    return row;
}
