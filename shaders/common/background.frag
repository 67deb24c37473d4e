// The room, seen directly.

uniform samplerCube environment;
uniform float lodBias;
varying vec3 direction;

void main()
{
    fragColor = vec4(textureCube(environment, direction, lodBias).rgb, 1.0);
}
