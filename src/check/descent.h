/* Fits a port's numbers to the picture. */
#ifndef EMBM_CHECK_DESCENT_H
#define EMBM_CHECK_DESCENT_H

#include "check/judge.h"

/* Changes these values by least squares, for at most so many rounds. Returns the misfit. */
float descent_run(Lens lens, Port *port, Values values, int rounds);

/* Tries long steps along one value at a time, and then ever shorter ones. That is slower, but finds
 * an outline from far away. */
float descent_stride(Lens lens, Port *port, Values values);

#endif
