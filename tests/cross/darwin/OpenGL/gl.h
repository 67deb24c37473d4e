/* For `make darwin-lint`. */
#include <GL/gl.h>
