/* The yardstick: a bare, tuned GL program that draws embm's default scene from buffer objects, with
 * all state set once. It shares no code with embm, and does nothing that embm need not do.
 *
 *     baseline WIDTH HEIGHT DISTANCE linear|trilinear plain|room FRAMES [OUT.ppm]
 *
 * Run it in the project's root. It prints the median time of a finished frame. */
#define _DEFAULT_SOURCE
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COLUMNS = 64, ROWS = 32, MAP = 256, FACE = 512, WARM_UP = 3, FRAME_LIMIT = 10000 };

static const char ball_vertex[] =
    "#version 120\n"
    "attribute vec3 tangent; varying vec3 p, t, b, n; varying vec2 uv;"
    "void main() {"
    "  p = (gl_ModelViewMatrix * gl_Vertex).xyz; n = gl_NormalMatrix * gl_Vertex.xyz;"
    "  t = gl_NormalMatrix * tangent; b = cross(n, t); uv = gl_MultiTexCoord0.st;"
    "  gl_Position = ftransform(); }";
static const char ball_fragment[] =
    "#version 120\n"
    "uniform sampler2D map; uniform samplerCube room; varying vec3 p, t, b, n; varying vec2 uv;"
    "void main() {"
    "  vec3 m = texture2D(map, uv).xyz * 2.0 - 1.0;"
    "  vec3 N = normalize(mat3(normalize(t), normalize(b), normalize(n)) * m);"
    "  float d = max(dot(N, normalize(vec3(4, 5, 6) - p)), 0.0);"
    "  vec3 e = textureCube(room, reflect(normalize(p), N) * vec3(1, 1, -1)).rgb;"
    "  gl_FragColor = vec4(vec3(.06, .01, .01) + vec3(.6, .1, .1) * d + .3 * e, 1); }";
static const char room_vertex[] =
    "#version 120\n"
    "varying vec3 d; void main() {"
    "  d = vec3(gl_Vertex.xy / vec2(gl_ProjectionMatrix[0].x, gl_ProjectionMatrix[1].y), 1);"
    "  gl_Position = vec4(gl_Vertex.xy, 1, 1); }";
static const char room_fragment[] = "#version 120\n"
                                    "uniform samplerCube room; varying vec3 d; void main() { "
                                    "gl_FragColor = textureCube(room, d); }";

static bool context_open(int width, int height)
{
    EGLDeviceEXT device = NULL;
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_NONE};
    EGLConfig config = NULL;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0)
        return false;
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE});
    return eglMakeCurrent(display, surface, surface,
                          eglCreateContext(display, config, EGL_NO_CONTEXT, NULL));
}

static GLuint program_make(const char *vertex, const char *fragment)
{
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, i ? &fragment : &vertex, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glBindAttribLocation(program, 1, "tangent");
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "room"), 1);
    return program;
}

static bool file_read(const char *path, void *data, size_t size)
{
    FILE *file = fopen(path, "rb");
    const bool ok = file && fread(data, 1, size, file) == size;
    if (file)
        fclose(file);
    return ok;
}

static bool textures_load(GLint filter)
{
    static uint16_t heights[MAP][MAP];
    static uint8_t texels[FACE * FACE * 3];
    bool ok = file_read("data/studs.raw", heights, sizeof heights);
    uint8_t *texel = texels;
    for (int y = MAP - 1; y >= 0; y--) {
        for (int x = 0; x < MAP; x++) {
            const double scale = 0.05 * MAP / 2 / 65535;
            const double m[3] = {
                scale * (heights[y][(x + MAP - 1) % MAP] - heights[y][(x + 1) % MAP]),
                scale * (heights[(y + 1) % MAP][x] - heights[(y + MAP - 1) % MAP][x]), 1};
            for (int c = 0; c < 3; c++)
                *texel++ =
                    (uint8_t)lround((m[c] / sqrt(m[0] * m[0] + m[1] * m[1] + 1) + 1) * 127.5);
        }
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, MAP, MAP, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);

    glActiveTexture(GL_TEXTURE1);
    for (GLenum face = 0; face < 6; face++) {
        char path[32];
        snprintf(path, sizeof path, "data/room_%c%c.raw", "pn"[face % 2], "xyz"[face / 2]);
        ok = ok && file_read(path, texels, sizeof texels);
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, FACE, FACE, 0, GL_RGB,
                     GL_UNSIGNED_BYTE, texels);
    }
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    return ok;
}

/* The first three vertices cover the screen, and the sphere's follow. */
static void mesh_load(void)
{
    static float vertices[3 + (COLUMNS + 1) * (ROWS + 1)][8] = {{-1, -1}, {3, -1}, {-1, 3}};
    static uint16_t indices[ROWS][COLUMNS][6];
    for (int row = 0, at = 3; row <= ROWS; row++) {
        for (int column = 0; column <= COLUMNS; column++, at++) {
            const float s = (float)column / COLUMNS, t = (float)row / ROWS;
            const float around = 2 * (float)M_PI * s, up = (float)M_PI * t;
            const float vertex[8] = {sinf(up) * cosf(around),
                                     -cosf(up),
                                     -sinf(up) * sinf(around),
                                     -sinf(around),
                                     0,
                                     -cosf(around),
                                     8 * s,
                                     4 * t};
            memcpy(vertices[at], vertex, sizeof vertex);
            const int cell[6] = {0, 1, COLUMNS + 2, 0, COLUMNS + 2, COLUMNS + 1};
            for (int i = 0; i < 6 && row < ROWS && column < COLUMNS; i++)
                indices[row][column][i] = (uint16_t)(at + cell[i]);
        }
    }
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 2);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glVertexPointer(3, GL_FLOAT, sizeof vertices[0], NULL);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof vertices[0], (void *)12);
    glTexCoordPointer(2, GL_FLOAT, sizeof vertices[0], (void *)24);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glEnableVertexAttribArray(1);
}

static bool picture_write(const char *path, int width, int height)
{
    static uint8_t row[3 * 16384];
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6 %d %d 255\n", width, height);
    for (int y = height - 1; y >= 0; y--) {
        glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
        fwrite(row, 3, (size_t)width, file);
    }
    return fclose(file) == 0;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int time_order(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    const int width = argc > 6 ? atoi(argv[1]) : 0, height = argc > 6 ? atoi(argv[2]) : 0;
    const int frames = argc > 6 ? atoi(argv[6]) : 0;
    if (width < 1 || width > 16384 || frames < 1 || frames > FRAME_LIMIT ||
        !context_open(width, height) ||
        !textures_load(strcmp(argv[4], "linear") == 0 ? GL_LINEAR : GL_LINEAR_MIPMAP_LINEAR)) {
        fputs("baseline: bad arguments, no EGL driver, or no data/ here\n", stderr);
        return 2;
    }
    const float distance = strtof(argv[3], NULL);
    const GLuint room = strcmp(argv[5], "room") == 0 ? program_make(room_vertex, room_fragment) : 0;
    const GLuint ball = program_make(ball_vertex, ball_fragment);
    mesh_load();
    const double top = 0.1 * tan(M_PI / 6), right = top * width / height;
    glMatrixMode(GL_PROJECTION);
    glFrustum(-right, right, -top, top, 0.1, 100);
    glMatrixMode(GL_MODELVIEW);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CULL_FACE);

    static double times[FRAME_LIMIT];
    for (int i = -WARM_UP; i < frames; i++) {
        const double start = milliseconds();
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glLoadIdentity();
        glTranslatef(0, 0, -distance);
        glRotated(i > 0 ? i * 0.01 * 180 / M_PI : 0, 0, 1, 0);
        glDrawElements(GL_TRIANGLES, ROWS * COLUMNS * 6, GL_UNSIGNED_SHORT, NULL);
        if (room) {
            glUseProgram(room);
            glDrawArrays(GL_TRIANGLES, 0, 3);
            glUseProgram(ball);
        }
        glFinish();
        times[i > 0 ? i : 0] = milliseconds() - start;
    }
    qsort(times, (size_t)frames, sizeof *times, time_order);
    printf("{\"median_ms\": %.4f}\n", times[frames / 2]);
    return glGetError() == GL_NO_ERROR && (argc < 8 || picture_write(argv[7], width, height)) ? 0
                                                                                              : 2;
}
