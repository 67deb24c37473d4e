/* A port's own shaders, with each mistake behind the macro of its name. */
#ifndef PORTER_SHADERS_H
#define PORTER_SHADERS_H

extern const char object_vertex[], object_fragment[], room_vertex[], room_fragment[];

#endif
