#version 120
// Bilinear filtering by hand on the left, the hardware's on the right.
//
// Take out the "- 0.5" to see what a missing half texel does. Press F for the bare texels.

uniform sampler2D uTexture;
uniform vec2 uTextureSize;
uniform vec2 uResolution;

// Every filter gives a texel unchanged at its centre. The coordinate jumps by whole texels,
// which would call for a smaller mipmap; the bias keeps to level 0.
vec4 texel(vec2 index)
{
    return texture2D(uTexture, (index + 0.5) / uTextureSize, -2.0);
}

// OpenGL 2.1, section 3.8.8. Texel i has its centre at i + 0.5.
vec4 bilinear(vec2 uv)
{
    vec2 position = uv * uTextureSize - 0.5;
    vec2 index = floor(position);
    vec2 weight = position - index;
    vec4 below = mix(texel(index), texel(index + vec2(1.0, 0.0)), weight.x);
    vec4 above = mix(texel(index + vec2(0.0, 1.0)), texel(index + 1.0), weight.x);
    return mix(below, above, weight.y);
}

void main()
{
    // Both halves show one place: on the chart, where the ring passes a corner of the F.
    vec2 panel = vec2(floor(uResolution.x / 2.0), uResolution.y);
    vec2 pixel = vec2(mod(gl_FragCoord.x, panel.x), gl_FragCoord.y);
    float pixelsPerTexel = max(panel.y / 40.0, 2.0);
    vec2 uv = vec2(0.71, 0.83) + (pixel - panel / 2.0) / pixelsPerTexel / uTextureSize;

    vec4 byHand = bilinear(uv);
    vec4 byHardware = texture2D(uTexture, uv);
    gl_FragColor = gl_FragCoord.x < panel.x ? byHand : byHardware;

    // The margin hides the pixels whose neighbour lies in the other half.
    if (min(pixel.x, panel.x - pixel.x) < 2.0)
        gl_FragColor = vec4(vec3(0.08), 1.0);
}
