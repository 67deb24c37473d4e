/* A kit's manifest: the whole scene, and the conventions that go with it. docs/kit.md lists its
 * members. */
#ifndef EMBM_KIT_KIT_JSON_H
#define EMBM_KIT_KIT_JSON_H

#include "kit/kit.h"

/* `files` are all the kit's, the manifest among them. */
void kit_json_write(FILE *json, const Kit *kit, const KitMaps *maps, const TextList *files);

#endif
