#version 120
// Environment-mapped bump mapping, part 1: carry the surface's tangent basis into eye space.

// The vertex. GL itself declares
//   gl_Vertex,
//   gl_Normal,
//   gl_MultiTexCoord0.
attribute vec4 tangent; // xyz runs along +u; w is -1 where the map is mirrored, else 1

// The matrices. GL itself declares
//   gl_ModelViewMatrix,
//   gl_ModelViewProjectionMatrix,
//   gl_NormalMatrix,
//   gl_TextureMatrix[0], which tiles the maps and puts their first row at the top.
// They are set through glMatrixMode.

varying vec3 position; // in eye space, where the viewer is at the origin
varying vec3 t, b, n;  // in eye space: along +u, along +v, and out of the surface
varying vec2 uv;

void main()
{
    position = (gl_ModelViewMatrix * gl_Vertex).xyz;

    // A normal map's x, y and z are measured along these three vectors.
    n = normalize(gl_NormalMatrix * gl_Normal);
    t = normalize(mat3(gl_ModelViewMatrix) * tangent.xyz);
    b = cross(n, t) * tangent.w;

    uv = (gl_TextureMatrix[0] * gl_MultiTexCoord0).st;
    gl_Position = ftransform();
}
