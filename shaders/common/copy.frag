#version 120
// Copies a picture and scales its colours. It serves to add a sample to a sum, and to divide that sum.

uniform sampler2D picture;
uniform float scale;
varying vec2 place;

void main()
{
    gl_FragColor = texture2D(picture, place) * scale;
}
