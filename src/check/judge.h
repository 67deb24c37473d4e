/* Says how far a guess at the port is from the port's picture. */
#ifndef EMBM_CHECK_JUDGE_H
#define EMBM_CHECK_JUDGE_H

#include "check/cells.h"

/* The sizes at which guesses are drawn. A small one is quick, and forgives a pose that is a little
 * off. SCALE_FINE is the picture's own size, and SCALE_DENSE has four samples for each pixel. */
typedef enum {
    SCALE_TINY,
    SCALE_COARSE,
    SCALE_MEDIUM,
    SCALE_FINE,
    SCALE_DENSE,
    SCALE_COUNT
} ScaleName;

/* What is compared. A pattern is what remains when each channel is given the gain and the offset
 * that suit it best, the object's reflection and its own colour apart. So a wrong tone curve or
 * light hides no pattern, and a wrong reflection does not hide the pattern of the shading. */
typedef enum {
    ASPECT_ROOM_PATTERN,
    ASPECT_ROOM,
    ASPECT_OUTLINE, /* of an object in one colour */
    ASPECT_OBJECT_PATTERN,
    ASPECT_OBJECT,
} Aspect;

/* Every array has an item for each cell. */
typedef struct {
    Lattice lattice;
    vec3s *picture;
    vec3s *residuals; /* the picture less the last guess; 0 where that was not compared */
    Cell *object, *room;

    /* From judge_divide(). */
    int division;
    bool *near, *far; /* on or beside the object, or not */
    vec3s *backdrop;  /* what the picture would show without the object */

    Surface surface;
    Port posed; /* the port that the surface was recorded for */
    bool recorded;
} Scale;

/* A failure is kept, and every misfit after it is infinite, so that a search need not check. */
typedef struct {
    Task task;
    const Image *picture;
    Scale scales[SCALE_COUNT];
    bool counts[SIDE_COUNT]; /* the sides whose faults are known, or being sought */

    int division;
    Port divider;
    bool divider_is_rough;

    Renderer *cpu;
    Uniforms uniforms;
    Error *error;
    bool failed;
} Judge;

typedef struct {
    Judge *judge;
    ScaleName scale;
    Aspect aspect;
} Lens;

/* The picture is RGB of SAMPLE_U8, has the size of the task's frame, and outlives the judge. */
Judge *judge_create(const Task *task, const Image *picture, Error *error);
void judge_free(Judge *judge);

/* Takes this port's word for where the object is and what lies behind it. */
void judge_divide(Judge *judge, const Port *port, bool rough);

/* The mean distance between the cells of the picture and of the port, from 0 to 1. Distances well
 * under MISFIT_FLOOR count as that much. Leaves the scale's residuals. */
#define MISFIT_FLOOR (0.7f / 255)
float lens_misfit(Lens lens, const Port *port);

static inline Side lens_side(Lens lens)
{
    return lens.aspect <= ASPECT_ROOM ? SIDE_BACKGROUND : SIDE_OBJECT;
}

static inline Scale *lens_scale(Lens lens)
{
    return &lens.judge->scales[lens.scale];
}

static inline int scale_cell_count(const Scale *scale)
{
    return scale->lattice.columns * scale->lattice.rows;
}

#endif
