#version 120
// A bumpy mirror: the whole effect in three lines. The pointer moves the eye.

uniform sampler2D uNormalMap;
uniform samplerCube uEnvironment;
uniform vec2 uResolution;
uniform vec2 uMouse;
varying vec2 vUv;

void main()
{
    // The mirror is the plane z = 0, so its tangent space is eye space.
    vec2 position = (vUv - 0.5) * uResolution / uResolution.y;
    vec3 eye = vec3(0.3 * (uMouse - uResolution / 2.0) / uResolution.y, 0.7);
    vec3 view = normalize(vec3(position, 0.0) - eye);

    // A cube map's space is left-handed, so z changes sign on the way in.
    vec3 normal = normalize(2.0 * texture2D(uNormalMap, 1.5 * position).xyz - 1.0);
    vec3 mirrored = reflect(view, normal);
    gl_FragColor = textureCube(uEnvironment, mirrored * vec3(1.0, 1.0, -1.0));
}
