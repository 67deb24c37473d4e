/* A kit's manifest: the whole scene, and the conventions that go with it. docs/kit.md lists its
 * members. */
#ifndef EMBM_KIT_KIT_JSON_H
#define EMBM_KIT_KIT_JSON_H

#include "kit/kit.h"

/* The manifest lists the kit's files, so it is written last. */
bool kit_json_write(KitFolder *folder, const Kit *kit, const KitMaps *maps, Error *error);

#endif
