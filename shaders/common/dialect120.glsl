// Put before the other files in this folder, so that they compile as GLSL 1.20.

#define lightPosition gl_LightSource[0].position.xyz
#define ambient gl_FrontMaterial.ambient.rgb
#define diffuse gl_FrontMaterial.diffuse.rgb
#define specular gl_FrontMaterial.specular.rgb
#define eyeToCube mat3(gl_TextureMatrix[1])
#define fragColor gl_FragColor
