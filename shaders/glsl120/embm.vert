#version 120
// Environment-mapped bump mapping, part 1: carry the surface's tangent basis into eye space.

attribute vec4 tangent; // xyz runs along +u; w is -1 where the map is mirrored, else 1

varying vec3 position; // in eye space, where the viewer is at the origin
varying vec3 t, b, n;  // in eye space: to the map's right, to its top, and out of the surface
varying vec2 uv;

void main()
{
    position = (gl_ModelViewMatrix * gl_Vertex).xyz;

    // A normal map's x, y and z are measured along these three vectors.
    n = normalize(gl_NormalMatrix * gl_Normal);
    t = normalize(mat3(gl_ModelViewMatrix) * tangent.xyz);
    b = cross(n, t) * tangent.w;

    // Unit 0's texture matrix tiles the maps. In its result, v runs down from the top row.
    uv = (gl_TextureMatrix[0] * gl_MultiTexCoord0).st;
    gl_Position = ftransform();
}
