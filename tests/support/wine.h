/* Wine, in a prefix of the test's own, which one Wine server serves. */
#ifndef EMBM_TESTS_WINE_H
#define EMBM_TESTS_WINE_H

/* Skips the test if Wine or mingw-w64 is not installed. */
void wine_require(void);

/* Call this in the group's tear-down. */
void wine_stop(void);

#endif
