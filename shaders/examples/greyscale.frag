#version 120
// The texture's luma.

uniform sampler2D uTexture;
varying vec2 vUv;

// Rec. 709. Green looks far brighter than blue, so a plain mean of the three looks wrong.
const vec3 weights = vec3(0.2126, 0.7152, 0.0722);

void main()
{
    gl_FragColor = vec4(vec3(dot(texture2D(uTexture, vUv).rgb, weights)), 1.0);
}
