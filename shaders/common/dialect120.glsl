// Put before the other files in this folder, so that they compile as GLSL 1.20.

#define lightPosition gl_LightSource[0].position.xyz
#define materialAmbient gl_FrontMaterial.ambient.rgb
#define materialDiffuse gl_FrontMaterial.diffuse.rgb
#define materialSpecular gl_FrontMaterial.specular.rgb
#define eyeToCube mat3(gl_TextureMatrix[1])
#define fragColor gl_FragColor
