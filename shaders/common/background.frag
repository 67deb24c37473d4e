// The room, seen directly.

uniform samplerCube environment;
varying vec3 direction;

void main()
{
    fragColor = vec4(textureCube(environment, direction).rgb, 1.0);
}
