#version 120
// One triangle that covers the screen, for copy.frag.

attribute vec2 corner;
varying vec2 place;

void main()
{
    place = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, 0.0, 1.0);
}
