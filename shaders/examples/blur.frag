#version 120
// A Gaussian blur. The wrap mode decides what bleeds in at the edges.

uniform sampler2D uTexture;
uniform vec2 uTextureSize;
varying vec2 vUv;

const float sigma = 2.0; // texels
const int reach = 5;     // the weights beyond 2.5 sigma add up to about 1 %

void main()
{
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            vec2 offset = vec2(x, y);
            float weight = exp(-dot(offset, offset) / (2.0 * sigma * sigma));
            sum += weight * texture2D(uTexture, vUv + offset / uTextureSize);
            total += weight;
        }
    }
    gl_FragColor = sum / total;
}
