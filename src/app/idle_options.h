/* Notices about what the user may expect of a scene, and will not get. */
#ifndef EMBM_APP_IDLE_OPTIONS_H
#define EMBM_APP_IDLE_OPTIONS_H

#include "app/arguments.h"
#include "files/scene/scene.h"

/* Why an option changes nothing in this scene, or NULL. */
const char *idle_cause(const Arguments *arguments, const Scene *scene, const char *option);

/* Names each option that was typed and changes nothing in this scene. With `keys_may_follow`, those
 * that a key in the window can bring into play are spared. */
void idle_options_notice(const Arguments *arguments, const Scene *scene, bool keys_may_follow);

/* Says so if a user's mesh gets the built-in studs without having asked for them. */
void unasked_bumps_notice(const Settings *settings, const Scene *scene);

#endif
