#version 120
// The texture as an old photograph.

uniform sampler2D uTexture;
varying vec2 vUv;

void main()
{
    float luma = dot(texture2D(uTexture, vUv).rgb, vec3(0.2126, 0.7152, 0.0722));

    // A power for each channel browns the middle tones, and leaves black and white alone.
    vec3 toned = pow(vec3(luma), vec3(0.75, 1.0, 1.45));

    // Cream paper, and a lens that darkens the corners.
    vec2 fromCentre = vUv - 0.5;
    float vignette = 1.0 - 0.8 * dot(fromCentre, fromCentre);
    gl_FragColor = vec4(toned * vec3(1.0, 0.96, 0.88) * vignette, 1.0);
}
