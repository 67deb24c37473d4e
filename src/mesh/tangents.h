/* Tangents in the manner that glTF prescribes, which is what normal maps are baked against: Morten
 * Mikkelsen's, from "Simulation of Wrinkled Surfaces Revisited" (2008). */
#ifndef EMBM_MESH_TANGENTS_H
#define EMBM_MESH_TANGENTS_H

#include "mesh/draft.h"

/* Makes the tangents that are lacking, and leaves every tangent a unit vector across its normal.
 * A vertex that is shared by mirrored and unmirrored triangles becomes two. */
bool tangents_make(Draft *draft, Error *error);

#endif
