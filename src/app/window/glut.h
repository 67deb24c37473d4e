/* GLUT is freeglut, which defines FREEGLUT, or on macOS Apple's own. Include GLEW first. */
#ifndef EMBM_APP_WINDOW_GLUT_H
#define EMBM_APP_WINDOW_GLUT_H

#ifdef __APPLE__
#include <GLUT/glut.h>
#else
#include <GL/freeglut.h>
#endif

#endif
