#version 120
// One triangle that covers the screen, on the far plane.

attribute vec2 corner;
uniform mat3 screenToCube;
varying vec3 direction;

void main()
{
    direction = screenToCube * vec3(corner, 1.0);
    gl_Position = vec4(corner, 1.0, 1.0);
}
