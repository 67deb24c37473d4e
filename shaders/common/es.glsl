// OpenGL ES has no default precision for a fragment shader's floats, and lowp for its samplers.
precision highp float;
precision highp sampler2D;
precision highp samplerCube;
