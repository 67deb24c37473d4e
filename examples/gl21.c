/* Environment-mapped bump mapping on OpenGL 2.1: a bumpy red ball that mirrors a room.
 *
 * Build it and run it in the folder that holds data/ and shaders/:
 *
 *     Linux: cc examples/gl21.c -lglut -lGLEW -lGLU -lGL -lm && ./a.out
 *     MSYS2: cc examples/gl21.c -lfreeglut -lglew32 -lglu32 -lopengl32 && ./a.exe
 *     macOS: cc examples/gl21.c $(pkg-config --cflags --libs glew) \
 *                -framework GLUT -framework OpenGL && ./a.out
 *
 * The arrow keys or a drag turn the ball, and Esc quits. The effect itself is in
 * shaders/glsl120/embm.vert and embm.frag. This file gives them all that they need, in the order
 * in which it happens. gl21.c and gl33.c are one program, so `diff` of the two shows the port. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <GL/glew.h>
#ifdef __APPLE__
#include <GLUT/glut.h>
#else
#include <GL/glut.h>
#endif

#define PI 3.14159265f
#define MAP_SIZE 256     /* texels along a side of the height map */
#define FACE_SIZE 512    /* texels along a side of each of the room's faces */
#define BUMP_DEPTH 0.05f /* the height of white over black, as a fraction of the map's width */
#define COLUMNS 64       /* the ball's cells from west to east */
#define ROWS 32          /* and from south to north */
#define FIELD_OF_VIEW 60 /* degrees from the bottom of the window to the top */
#define TANGENT 1        /* the number of the vertex attribute */

static GLuint ball, ball_program;
static float aspect;       /* the window's width over its height */
static float distance = 3; /* from the eye to the ball's centre */
static float yaw, pitch;   /* the ball's turn, in degrees */
static int mouse_x, mouse_y;

static void fail(const char *subject, const char *problem)
{
    fprintf(stderr, "%s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

/* Reads a file of at most `capacity` bytes, and returns its length. */
static size_t read_file(const char *path, void *data, size_t capacity)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(path, "cannot be opened; run this program in the folder with data/ and shaders/");
    size_t length = fread(data, 1, capacity, file);
    if (fgetc(file) != EOF)
        fail(path, "is too long");
    fclose(file);
    return length;
}

/* ---- 1. The bumps: a height map becomes a normal map, on texture unit 0 ---- */

/* The file has no header. It holds 16-bit heights, low byte first and top row first. */
static unsigned char heights[MAP_SIZE][MAP_SIZE][2];

/* The height in texels. The map tiles, so x and y wrap round. */
static float height_at(int x, int y)
{
    const unsigned char *bytes = heights[(y + MAP_SIZE) % MAP_SIZE][(x + MAP_SIZE) % MAP_SIZE];
    return (float)(bytes[0] + 256 * bytes[1]) / 65535 * BUMP_DEPTH * MAP_SIZE;
}

static void make_normal_map(const char *path)
{
    if (read_file(path, heights, sizeof heights) != sizeof heights)
        fail(path, "is too short");

    /* A mirror magnifies every error in a normal, so each component gets 16 bits. */
    static GLushort normals[MAP_SIZE][MAP_SIZE][3];
    for (int y = 0; y < MAP_SIZE; y++) {
        for (int x = 0; x < MAP_SIZE; x++) {
            /* The slopes along u and v. v runs up, so the row above is the one further along. */
            float slope_u = (height_at(x + 1, y) - height_at(x - 1, y)) / 2;
            float slope_v = (height_at(x, y - 1) - height_at(x, y + 1)) / 2;

            /* The normal leans away from the slope. A texture stores -1 to 1 as 0 to 1. */
            float normal[3] = {-slope_u, -slope_v, 1};
            float length = sqrtf(slope_u * slope_u + slope_v * slope_v + 1);
            for (int i = 0; i < 3; i++)
                normals[y][x][i] = (GLushort)roundf((normal[i] / length + 1) / 2 * 65535);
        }
    }

    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture);
    gluBuild2DMipmaps(GL_TEXTURE_2D, GL_RGB16, MAP_SIZE, MAP_SIZE, GL_RGB, GL_UNSIGNED_SHORT,
                      normals);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

/* ---- 2. The room: six pictures become a cube map, on texture unit 1 ---- */

static void make_cube_map(void)
{
    /* In GL's order. Each file holds red, green and blue bytes, top row first. A cube map wants
     * its top row first too, so nothing is flipped. */
    static const char *const paths[6] = {"data/room_px.raw", "data/room_nx.raw",
                                         "data/room_py.raw", "data/room_ny.raw",
                                         "data/room_pz.raw", "data/room_nz.raw"};
    static GLubyte texels[FACE_SIZE][FACE_SIZE][3];

    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_CUBE_MAP, texture);
    for (int face = 0; face < 6; face++) {
        if (read_file(paths[face], texels, sizeof texels) != sizeof texels)
            fail(paths[face], "is too short");
        gluBuild2DMipmaps(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, GL_RGB8, FACE_SIZE, FACE_SIZE,
                          GL_RGB, GL_UNSIGNED_BYTE, texels);
    }
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);

    /* Keep seams from showing where the faces meet. */
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (GLEW_ARB_seamless_cube_map)
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

/* ---- 3. The ball: a sphere with a tangent at each vertex ---- */

static void add_vertex(int column, int row)
{
    float u = (float)column / COLUMNS, v = (float)row / ROWS;
    float around = 2 * PI * u, up = PI * v;

    /* On a sphere of radius 1, the position is the normal too. */
    float x = sinf(up) * cosf(around), y = -cosf(up), z = -sinf(up) * sinf(around);

    /* The tangent points the way in which u grows. Its w would be -1 where a map is mirrored. */
    glVertexAttrib4f(TANGENT, -sinf(around), 0, -cosf(around), 1);
    glTexCoord2f(u, v);
    glNormal3f(x, y, z);
    glVertex3f(x, y, z);
}

static void make_ball(void)
{
    ball = glGenLists(1);
    glNewList(ball, GL_COMPILE);
    glBegin(GL_TRIANGLES);

    /* Each cell is two triangles, anticlockwise from outside. */
    const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            for (int i = 0; i < 6; i++)
                add_vertex(column + corners[i][0], row + corners[i][1]);

    glEnd();
    glEndList();
}

/* ---- 4. The shaders ---- */

static void add_shader(GLuint program, GLenum stage, const char *name, const char *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);

    GLint compiled;
    char log[4096];
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!compiled)
        fail(name, log);
    glAttachShader(program, shader);
}

static void add_shader_file(GLuint program, GLenum stage, const char *path)
{
    static char text[65536];
    text[read_file(path, text, sizeof text - 1)] = '\0';
    add_shader(program, stage, path, text);
}

/* Links the shaders, and tells each sampler its texture unit. */
static void link_program(GLuint program)
{
    glLinkProgram(program);

    GLint linked;
    char log[4096];
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        fail("the shaders do not link", log);

    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "normalMap"), 0);
    glUniform1i(glGetUniformLocation(program, "environment"), 1);
}

static void make_programs(void)
{
    ball_program = glCreateProgram();
    add_shader_file(ball_program, GL_VERTEX_SHADER, "shaders/glsl120/embm.vert");
    add_shader_file(ball_program, GL_FRAGMENT_SHADER, "shaders/glsl120/embm.frag");
    glBindAttribLocation(ball_program, TANGENT, "tangent");
    link_program(ball_program);
}

/* ---- 5. The light, the material, and the way into the cube map ---- */

static void set_shading(void)
{
    /* GL multiplies the light's position by the model-view matrix of the moment. That is still
     * the identity, so the position is in eye space. */
    const GLfloat light[4] = {4, 5, 6, 1};
    glLightfv(GL_LIGHT0, GL_POSITION, light);

    const GLfloat ambient[4] = {0.06f, 0.01f, 0.01f, 1};
    const GLfloat diffuse[4] = {0.6f, 0.1f, 0.1f, 1};
    const GLfloat specular[4] = {0.3f, 0.3f, 0.3f, 1}; /* how much of the room is mirrored */
    glMaterialfv(GL_FRONT, GL_AMBIENT, ambient);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, diffuse);
    glMaterialfv(GL_FRONT, GL_SPECULAR, specular);

    /* Eye space is right-handed and a cube map's space is left-handed, so z changes sign. */
    glActiveTexture(GL_TEXTURE1);
    glMatrixMode(GL_TEXTURE);
    glScalef(1, 1, -1);
}

static void set_up(void)
{
    make_normal_map("data/studs.raw");
    make_cube_map();
    make_ball();
    make_programs();
    set_shading();
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL); /* the room is drawn on the far plane itself */
}

/* ---- 6. A frame ---- */

static void set_matrices(void)
{
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    gluPerspective(FIELD_OF_VIEW, aspect, 0.1, 10);

    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glTranslatef(0, 0, -distance);
    glRotatef(pitch, 1, 0, 0);
    glRotatef(yaw, 0, 1, 0);

    /* The bumps repeat 8 times round the ball and 4 times from pole to pole. The map's top row
     * was uploaded first, at t = 0, and v runs up, so t = 1 - 4 v. */
    glActiveTexture(GL_TEXTURE0);
    glMatrixMode(GL_TEXTURE);
    glLoadIdentity();
    glTranslatef(0, 1, 0);
    glScalef(8, -4, 1);
}

static void draw_ball(void)
{
    set_matrices();
    glUseProgram(ball_program);
    glCallList(ball);
}

/* The room fills the window behind the ball. Each corner looks the cube map up in the direction in
 * which the eye sees that corner. */
static void draw_room(void)
{
    float top = tanf(FIELD_OF_VIEW * PI / 360), right = top * aspect;

    /* Without a program, GL applies the enabled texture through that unit's texture matrix. */
    glUseProgram(0);
    glActiveTexture(GL_TEXTURE1);
    glEnable(GL_TEXTURE_CUBE_MAP);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();

    const float corners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        glMultiTexCoord3f(GL_TEXTURE1, corners[i][0] * right, corners[i][1] * top, -1);
        glVertex3f(corners[i][0], corners[i][1], 1);
    }
    glEnd();
}

static void display(void)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_ball();
    draw_room(); /* last, so that the depth test skips the pixels that the ball covers */
    glutSwapBuffers();
}

/* ---- 7. The window, the keys and the mouse ---- */

static void reshape(int width, int height)
{
    glViewport(0, 0, width, height);
    aspect = (float)width / (float)(height > 0 ? height : 1);
}

static void turn(int right, int down, float degrees_each)
{
    yaw += (float)right * degrees_each;
    pitch += (float)down * degrees_each;
    glutPostRedisplay();
}

static void arrow_pressed(int key, int x, int y)
{
    (void)x, (void)y;
    turn((key == GLUT_KEY_RIGHT) - (key == GLUT_KEY_LEFT),
         (key == GLUT_KEY_DOWN) - (key == GLUT_KEY_UP), 5);
}

static void key_pressed(unsigned char key, int x, int y)
{
    (void)x, (void)y;
    if (key == 27) /* Esc */
        exit(EXIT_SUCCESS);
}

static void mouse_pressed(int button, int state, int x, int y)
{
    (void)button, (void)state;
    mouse_x = x, mouse_y = y;
}

static void mouse_dragged(int x, int y)
{
    turn(x - mouse_x, y - mouse_y, 0.25f);
    mouse_x = x, mouse_y = y;
}

int main(int argc, char **argv)
{
    glutInit(&argc, argv);
    glutInitWindowSize(800, 600);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE | GLUT_DEPTH);
    glutCreateWindow("embm on OpenGL 2.1");

    /* On Wayland glewInit() reports an error although it has worked, so ask for the version. */
    glewInit();
    if (!GLEW_VERSION_2_1)
        fail("this program needs OpenGL 2.1; the driver has", (char *)glGetString(GL_VERSION));
    set_up();

    glutDisplayFunc(display);
    glutReshapeFunc(reshape);
    glutSpecialFunc(arrow_pressed);
    glutKeyboardFunc(key_pressed);
    glutMouseFunc(mouse_pressed);
    glutMotionFunc(mouse_dragged);
    glutMainLoop();
    return EXIT_SUCCESS;
}
