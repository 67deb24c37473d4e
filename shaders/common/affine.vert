// Put after embm.vert, whose main has been renamed, to take perspective correction off uv.
// GL interpolates uv / w and 1 / w and divides one by the other. Given uv * w it interpolates uv
// itself, and study.frag undoes the division.

#undef main

void main()
{
    correctMain();
    uv *= gl_Position.w;
}
