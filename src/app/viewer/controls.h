/* The sections of the window's controls. Each row is a key, a row of the panel, or both. */
#ifndef EMBM_APP_VIEWER_CONTROLS_H
#define EMBM_APP_VIEWER_CONTROLS_H

#include "app/viewer/viewer.h"

extern const Binding scene_rows[], bump_rows[], effect_rows[]; /* controls_scene.c */
extern const Binding view_rows[], drawing_rows[], window_rows[], mouse_rows[]; /* controls_view.c */

Caption renderer_change(const Controls *controls, int step);

#endif
