#version 330 core
// Environment-mapped bump mapping, part 1: carry the surface's tangent basis into eye space.

layout(location = 0) in vec4 vertex;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec4 texCoord;
layout(location = 1) in vec4 tangent; // xyz runs along +u; w is -1 where the map is mirrored, else 1

layout(std140) uniform Matrices {
    mat4 modelView;
    mat4 modelViewProjection;
    mat3 normalMatrix;
    mat4 uvMatrix;
};

out vec3 position; // in eye space, where the viewer is at the origin
out vec3 t, b, n;  // in eye space: to the map's right, to its top, and out of the surface
out vec2 uv;

void main()
{
    position = (modelView * vertex).xyz;

    // A normal map's x, y and z are measured along these three vectors.
    n = normalize(normalMatrix * normal);
    t = normalize(mat3(modelView) * tangent.xyz);
    b = cross(n, t) * tangent.w;

    // uvMatrix tiles the maps. In its result, v runs down from the top row.
    uv = (uvMatrix * texCoord).st;
    gl_Position = modelViewProjection * vertex;
}
