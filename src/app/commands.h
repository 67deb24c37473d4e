/* One file a command. Each takes Arguments, and lists its options in groups. */
#ifndef EMBM_APP_COMMANDS_H
#define EMBM_APP_COMMANDS_H

#include "app/arguments.h"
#include "files/image/file.h"
#include "files/scene/scene.h"

extern const OptionGroup view_groups[], render_groups[], bench_groups[], compare_groups[],
    kit_groups[], check_groups[], play_groups[], info_groups[];

Status view_run(void *arguments, const TextList *operands, Error *error);
Status render_run(void *arguments, const TextList *operands, Error *error);
Status bench_run(void *arguments, const TextList *operands, Error *error);
Status compare_run(void *arguments, const TextList *operands, Error *error);
Status kit_run(void *arguments, const TextList *operands, Error *error);
Status check_run(void *arguments, const TextList *operands, Error *error);
Status play_run(void *arguments, const TextList *operands, Error *error);
Status info_run(void *arguments, const TextList *operands, Error *error);

void view_list_keys(void (*entry)(const char *key, const char *meaning));
void play_list_keys(void (*entry)(const char *key, const char *meaning));
void play_list_examples(void (*entry)(const char *name, const char *meaning));

/* For Program.version_1_defaults. */
#define VERSION_1_DEFAULTS                                                                         \
    (OPTION_FILE_HEADING "1\n--material classic --distance 3 --terraces keep --range full "        \
                         "--normal-bits 8 --metering average --mesh-materials maps")

/* For Command.complete. Each gives the options that are still unset their values from saved option
 * files and a built-in scene. files_complete() first takes the command's FILEs, and
 * check_complete() its KIT. For a kit and a check, the scene is the default kit's unless another is
 * described. */
bool scene_complete(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error);
bool files_complete(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error);
bool kit_complete(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error);
bool check_complete(void *arguments, const OptionGroup *groups, Parsed *parsed, Error *error);

/* What most commands begin with: checks the output's name, completes the settings with this number
 * of samples, and loads the scene, which the caller frees even after a failure. Then spells out the
 * settings' defaults. */
bool command_begin(Arguments *arguments, int samples, Scene *scene, Error *error);

/* The same for the window, whose defaults go on following the object. The scene is empty, or one
 * that an earlier call loaded: what is still current in it stays. */
bool command_begin_window(Arguments *arguments, Scene *scene, Error *error);

#endif
