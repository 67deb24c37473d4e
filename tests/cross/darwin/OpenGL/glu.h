/* For `make darwin-lint`. GL/glu.h would include this file again. */
void gluPerspective(double fov, double aspect, double z_near, double z_far);
int gluBuild2DMipmaps(unsigned target, int stored_as, int width, int height, unsigned format,
                      unsigned type, const void *texels);
