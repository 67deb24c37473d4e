#version 120
// The general pair draws whatever the reference shaders leave out. This half is embm.vert with a
// second set of uvs and vertex colours. general.frag lists the #defines.

attribute vec4 vertex;
attribute vec4 tangent; // xyz runs along +u; w is -1 where the map is mirrored, else 1
attribute vec3 normal;
attribute vec2 texCoord, texCoord2;
attribute vec3 vertexColor;

uniform mat4 modelView; // a rotation and a translation
uniform mat4 modelViewProjection;
uniform vec3 tint;

varying vec3 position; // in eye space, where the viewer is at the origin
varying vec3 t, b, n;  // in eye space: to the map's right, to its top, and out of the surface
varying vec4 uvs;      // the first set in xy, the second in zw
varying vec3 paint;    // multiplies the colour map

void main()
{
    position = (modelView * vertex).xyz;
    gl_Position = modelViewProjection * vertex;

    n = normalize(mat3(modelView) * normal);
    t = normalize(mat3(modelView) * tangent.xyz);
    b = cross(n, t) * tangent.w;

    uvs = vec4(texCoord, texCoord2);
#ifdef AFFINE
    // GL corrects for perspective by interpolating uvs / w, so this cancels the correction.
    // general.frag divides by the interpolated w again.
    uvs *= gl_Position.w;
#endif

    paint = tint;
#ifdef VERTEX_COLORS
    paint *= vertexColor;
#endif
}
