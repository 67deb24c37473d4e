/* Environment-mapped bump mapping on OpenGL 3.3 core: a bumpy red ball that mirrors a room.
 *
 * Build it and run it in the folder that holds data/ and shaders/:
 *
 *     Linux: cc examples/gl33.c -lglut -lGLEW -lGL -lm && ./a.out
 *     MSYS2: cc examples/gl33.c -lfreeglut -lglew32 -lopengl32 && ./a.exe
 *     macOS: cc examples/gl33.c $(pkg-config --cflags --libs glew) \
 *                -framework GLUT -framework OpenGL && ./a.out
 *
 * The arrow keys or a drag turn the ball, and Esc quits. The effect itself is in
 * shaders/glsl330/embm.vert and embm.frag. This file gives them all that they need, in the order
 * in which it happens. gl21.c and gl33.c are one program, so `diff` of the two shows the port. */
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <GL/glew.h>
#ifdef __APPLE__
#include <GLUT/glut.h>
#else
#include <GL/freeglut.h>
#endif

#define PI 3.14159265f
#define MAP_SIZE 256     /* texels along a side of the height map */
#define FACE_SIZE 512    /* texels along a side of each of the room's faces */
#define BUMP_DEPTH 0.05f /* the height of white over black, as a fraction of the map's width */
#define COLUMNS 64       /* the ball's cells from west to east */
#define ROWS 32          /* and from south to north */
#define FIELD_OF_VIEW 60 /* degrees from the bottom of the window to the top */

enum { POSITION, TANGENT, NORMAL, UV }; /* the attributes' locations, as in embm.vert */
enum { MATRICES, SHADING };             /* the binding points of the two uniform blocks */

static GLuint ball, ball_program, room_program;
static GLuint uniform_buffers[2];
static float aspect;       /* the window's width over its height */
static float distance = 3; /* from the eye to the ball's centre */
static float yaw, pitch;   /* the ball's turn, in degrees */
static int mouse_x, mouse_y;

static void fail(const char *subject, const char *problem)
{
    fprintf(stderr, "%s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

/* GL goes on in silence after a mistake, and most end in a black window. So we ask to be told. */
static void GLAPIENTRY print_gl_error(GLenum source, GLenum type, GLuint id, GLenum severity,
                                      GLsizei length, const GLchar *message, const void *user)
{
    (void)id, (void)severity, (void)length, (void)user;
    if (source == GL_DEBUG_SOURCE_API && type == GL_DEBUG_TYPE_ERROR)
        fprintf(stderr, "%s\n", message);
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
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB16, MAP_SIZE, MAP_SIZE, 0, GL_RGB, GL_UNSIGNED_SHORT,
                 normals);
    glGenerateMipmap(GL_TEXTURE_2D);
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
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGB8, FACE_SIZE, FACE_SIZE, 0,
                     GL_RGB, GL_UNSIGNED_BYTE, texels);
    }
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);

    /* Keep seams from showing where the faces meet. */
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

/* ---- 3. The ball: a sphere with a tangent at each vertex ---- */

/* Immediate mode and display lists are gone, so the vertices are collected for a buffer. */
typedef struct {
    GLfloat tangent[4], uv[2], normal[3], position[3];
} Vertex;

static Vertex vertices[ROWS * COLUMNS * 6];
static int vertex_count;

static void add_vertex(int column, int row)
{
    float u = (float)column / COLUMNS, v = (float)row / ROWS;
    float around = 2 * PI * u, up = PI * v;

    /* On a sphere of radius 1, the position is the normal too. */
    float x = sinf(up) * cosf(around), y = -cosf(up), z = -sinf(up) * sinf(around);

    /* The tangent points the way in which u grows. Its w would be -1 where a map is mirrored. */
    vertices[vertex_count++] = (Vertex){
        .tangent = {-sinf(around), 0, -cosf(around), 1},
        .uv = {u, v},
        .normal = {x, y, z},
        .position = {x, y, z},
    };
}

static void set_attribute(GLuint location, GLint floats, size_t offset)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes a buffer's offset as a pointer. */
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(Vertex), (void *)offset);
    glEnableVertexAttribArray(location);
}

static void make_ball(void)
{
    /* A core context draws nothing until a vertex array is bound. */
    glGenVertexArrays(1, &ball);
    glBindVertexArray(ball);

    /* Each cell is two triangles, anticlockwise from outside. */
    const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            for (int i = 0; i < 6; i++)
                add_vertex(column + corners[i][0], row + corners[i][1]);

    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    set_attribute(TANGENT, 4, offsetof(Vertex, tangent));
    set_attribute(UV, 2, offsetof(Vertex, uv));
    set_attribute(NORMAL, 3, offsetof(Vertex, normal));
    set_attribute(POSITION, 3, offsetof(Vertex, position));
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

/* Nothing is drawn without shaders now, so the room needs a pair too. Vertices 0 to 3 are the
 * window's corners, on the far plane. */
static const char room_vertex_shader[] =
    "#version 330 core\n"
    "uniform vec3 topRight; // the cube map's direction for that corner\n"
    "out vec3 direction;\n"
    "void main() {\n"
    "    gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 1, 1);\n"
    "    direction = gl_Position.xyz * topRight;\n"
    "}\n";
static const char room_fragment_shader[] =
    "#version 330 core\n"
    "uniform samplerCube environment;\n"
    "in vec3 direction;\n"
    "out vec4 fragColor;\n"
    "void main() { fragColor = texture(environment, direction); }\n";

static void make_programs(void)
{
    ball_program = glCreateProgram();
    add_shader_file(ball_program, GL_VERTEX_SHADER, "shaders/glsl330/embm.vert");
    add_shader_file(ball_program, GL_FRAGMENT_SHADER, "shaders/glsl330/embm.frag");
    link_program(ball_program);

    glGenBuffers(2, uniform_buffers);
    glUniformBlockBinding(ball_program, glGetUniformBlockIndex(ball_program, "Matrices"), MATRICES);
    glUniformBlockBinding(ball_program, glGetUniformBlockIndex(ball_program, "Shading"), SHADING);

    room_program = glCreateProgram();
    add_shader(room_program, GL_VERTEX_SHADER, "the room's vertex shader", room_vertex_shader);
    add_shader(room_program, GL_FRAGMENT_SHADER, "the room's fragment shader",
               room_fragment_shader);
    link_program(room_program);
}

/* Fills a uniform block. Its layout is std140, so a vec3 and each column of a mat3 take the room of
 * four floats. */
static void set_block(GLuint binding, const void *data, GLsizeiptr size)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, uniform_buffers[binding]);
    glBufferData(GL_UNIFORM_BUFFER, size, data, GL_DYNAMIC_DRAW);
}

/* ---- 5. The light, the material, and the way into the cube map ---- */

static void set_shading(void)
{
    const struct {
        GLfloat light[4], ambient[4], diffuse[4], specular[4], eye_to_cube[3][4];
    } shading = {
        .light = {4, 5, 6}, /* in eye space: nothing transforms it for us */

        .ambient = {0.06f, 0.01f, 0.01f},
        .diffuse = {0.6f, 0.1f, 0.1f},
        .specular = {0.3f, 0.3f, 0.3f}, /* how much of the room is mirrored */

        /* Eye space is right-handed and a cube map's space is left-handed, so z changes sign. */
        .eye_to_cube = {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
    };
    set_block(SHADING, &shading, sizeof shading);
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

/* GL's matrix stack is gone. Each inner pair of braces below is one column. */
typedef struct {
    GLfloat columns[4][4];
} Matrix;

static Matrix multiply(Matrix a, Matrix b)
{
    Matrix product = {0};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < 4; i++)
                product.columns[column][row] += a.columns[i][row] * b.columns[column][i];
    return product;
}

static void set_matrices(void)
{
    float zoom = 1 / tanf(FIELD_OF_VIEW * PI / 360), z_near = 0.1f, z_far = 10;
    Matrix projection = {{{zoom / aspect, 0, 0, 0},
                          {0, zoom, 0, 0},
                          {0, 0, (z_near + z_far) / (z_near - z_far), -1},
                          {0, 0, 2 * z_near * z_far / (z_near - z_far), 0}}};

    float cp = cosf(pitch * PI / 180), sp = sinf(pitch * PI / 180);
    float cy = cosf(yaw * PI / 180), sy = sinf(yaw * PI / 180);
    Matrix away = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, -distance, 1}}};
    Matrix about_x = {{{1, 0, 0, 0}, {0, cp, sp, 0}, {0, -sp, cp, 0}, {0, 0, 0, 1}}};
    Matrix about_y = {{{cy, 0, -sy, 0}, {0, 1, 0, 0}, {sy, 0, cy, 0}, {0, 0, 0, 1}}};
    Matrix model_view = multiply(away, multiply(about_x, about_y));

    /* The bumps repeat 8 times round the ball and 4 times from pole to pole. The map's top row
     * was uploaded first, at t = 0, and v runs up, so t = 1 - 4 v. */
    Matrix uv_matrix = {{{8, 0, 0, 0}, {0, -4, 0, 0}, {0, 0, 1, 0}, {0, 1, 0, 1}}};

    struct {
        Matrix model_view, model_view_projection;
        GLfloat normal_matrix[3][4];
        Matrix uv_matrix;
    } matrices = {model_view, multiply(projection, model_view), {{0}}, uv_matrix};

    /* The normal matrix is the inverse transpose of the model-view matrix's upper 3 x 3. For a
     * rotation, that is the 3 x 3 itself. */
    memcpy(matrices.normal_matrix, model_view.columns, sizeof matrices.normal_matrix);
    set_block(MATRICES, &matrices, sizeof matrices);
}

static void draw_ball(void)
{
    set_matrices();
    glUseProgram(ball_program);
    glDrawArrays(GL_TRIANGLES, 0, vertex_count);
}

/* The room fills the window behind the ball. Each corner looks the cube map up in the direction in
 * which the eye sees that corner. */
static void draw_room(void)
{
    float top = tanf(FIELD_OF_VIEW * PI / 360), right = top * aspect;

    /* The eye looks down -z, which is the cube map's +z. */
    glUseProgram(room_program);
    glUniform3f(glGetUniformLocation(room_program, "topRight"), right, top, 1);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void display(void)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_ball();
    draw_room(); /* last, so that the depth test skips the pixels that the ball covers */
    glutSwapBuffers();

    GLenum error = glGetError(); /* all that a driver without debug output tells */
    if (error != GL_NO_ERROR)
        fprintf(stderr, "GL error 0x%04x\n", error);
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
#ifdef __APPLE__
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE | GLUT_DEPTH | GLUT_3_2_CORE_PROFILE);
#else
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE | GLUT_DEPTH);

    /* freeglut dies in an X error if the driver lacks a version, so look with a plain window first.
     * Some drivers that have 3.3 core give such a window only 3.0. */
    int trial = glutCreateWindow("");
    if (glGetString(GL_VERSION)[0] < '3')
        fail("this program needs OpenGL 3.3; the driver has", (char *)glGetString(GL_VERSION));
    glutDestroyWindow(trial);

    glutInitContextVersion(3, 3);
    glutInitContextFlags(GLUT_DEBUG);
    glutInitContextProfile(GLUT_CORE_PROFILE);
#endif
    glutCreateWindow("embm on OpenGL 3.3 core");

    /* On Wayland glewInit() reports an error although it has worked, so ask for the version. */
    glewInit();
    if (!GLEW_VERSION_3_3)
        fail("this program needs OpenGL 3.3; the driver has", (char *)glGetString(GL_VERSION));
    if (GLEW_KHR_debug) {
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS); /* so that a breakpoint shows the guilty call */
        glDebugMessageCallback(print_gl_error, NULL);
    }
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
