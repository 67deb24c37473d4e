/* Shared libraries that are loaded when a file first needs them. Loading one that is written in C++
 * takes longer than a whole small job. The Makefile finds each one's file name. */
#ifndef EMBM_BASE_LIBRARY_H
#define EMBM_BASE_LIBRARY_H

#include "base/system.h"

#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function,

/* FUNCTIONS(X) is X(f) for each function f that is called. This defines `lib`, which has a pointer
 * of that name to each, and lib_load(), which must succeed first and may be called again. */
#define LIBRARY(file, FUNCTIONS)                                                                   \
    static struct {                                                                                \
        FUNCTIONS(LIBRARY_POINTER)                                                                 \
    } lib;                                                                                         \
    static bool lib_load(Error *error)                                                             \
    {                                                                                              \
        static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};                         \
        return system_library_load(file, names, &lib, error);                                      \
    }

#endif
