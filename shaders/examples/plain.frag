#version 120
// The texture over the whole picture: a place to start.

uniform sampler2D uTexture;
varying vec2 vUv; // (0, 0) at the lower left, (1, 1) at the upper right

void main()
{
    gl_FragColor = texture2D(uTexture, vUv);
}
