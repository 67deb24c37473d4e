/* For `make darwin-lint`: plain GLUT's calls, and the two things of Apple's own that embm uses. */
#include <GL/freeglut_std.h>
#undef FREEGLUT

#define GLUT_3_2_CORE_PROFILE 2048
void glutWMCloseFunc(void (*callback)(void));
