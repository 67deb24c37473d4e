/* In the child process: gives Assimp its files and its limits, and has it parse them. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <stdlib.h>
#include <string.h>

#include "files/mesh/assimp.h"
#include "system/system.h"

/* The limits of time and memory grow with the largest file. The common formats need under a tenth
 * of the time allowed, and the memory limit leaves room for compressed formats. */
enum { SECONDS_AT_LEAST = 1, BYTES_A_SECOND = 100000 };
enum { MEMORY_AT_LEAST = 640 << 20, MEMORY_A_BYTE = 400 };

/* The part of a file that Assimp sees. */
typedef struct {
    uint64_t start, size;
    char extra;        /* a byte to insert, or 0 */
    uint64_t extra_at; /* where in the window it is inserted */
} Window;

typedef struct {
    const char *main_path;
    Window main_window;
    FILE *opened; /* gets the path of each other file */
    uint64_t largest;
    bool cut_off;
} Files;

typedef struct {
    struct aiFile callbacks; /* first, so that a pointer to it is one to the whole */
    Source source;
    Window window;
    uint64_t position;
} File;

static size_t file_tell(struct aiFile *handle)
{
    return ((File *)handle)->position;
}

static size_t file_size(struct aiFile *handle)
{
    return ((File *)handle)->window.size + (((File *)handle)->window.extra != 0);
}

/* A step backwards arrives as a huge offset, and wraps round to its place. */
static enum aiReturn file_seek(struct aiFile *handle, size_t offset, enum aiOrigin origin)
{
    const size_t from[] = {[aiOrigin_CUR] = file_tell(handle), [aiOrigin_END] = file_size(handle)};
    if (from[origin] + offset > file_size(handle))
        return aiReturn_FAILURE;
    ((File *)handle)->position = from[origin] + offset;
    return aiReturn_SUCCESS;
}

static size_t file_read(struct aiFile *handle, char *bytes, size_t size, size_t count)
{
    File *file = (File *)handle;
    const uint64_t at = file->position, left = file_size(handle) - at;
    const uint64_t extra_at = file->window.extra ? file->window.extra_at : UINT64_MAX;
    const size_t wanted = size && count > left / size ? left : size * count;
    source_seek(&file->source, file->window.start + at - (at > extra_at));
    size_t read = 0;
    if (extra_at >= at && extra_at - at < wanted) {
        read = source_read(&file->source, bytes, extra_at - at);
        bytes[read++] = file->window.extra;
    }
    read += source_read(&file->source, bytes + read, wanted - read);
    file->position += read;
    return size ? read / size : 0;
}

static void file_close(struct aiFileIO *io, struct aiFile *handle)
{
    (void)io;
    source_close(&((File *)handle)->source);
    free(handle);
}

/* Assimp asks for a companion file by the main file's folder followed by the name. */
static struct aiFile *file_open(struct aiFileIO *io, const char *path, const char *mode)
{
    Files *files = (Files *)io->UserData;
    const char *main_path = files->main_path;
    const bool is_main = strcmp(path, main_path) == 0;
    const size_t folder = (size_t)(path_name(main_path) - main_path);
    Error unused;
    if (!is_main)
        path = mesh_find_file(main_path, path + (strncmp(path, main_path, folder) ? 0 : folder),
                              false, &unused);
    if (!is_main && path && *path && fwrite(path, strlen(path) + 1, 1, files->opened))
        fflush(files->opened);
    Source source;
    File *file = path && *mode == 'r' && source_open(&source, path, &unused)
                     ? memory_alloc(1, sizeof *file, &unused)
                     : NULL;
    if (!file)
        return NULL;
    *file = (File){{file_read, .TellProc = file_tell, file_size, file_seek},
                   source,
                   .window = is_main ? files->main_window : (Window){.size = source.size}};
    files->largest = source.size > files->largest ? source.size : files->largest;
    system_child_allow(SECONDS_AT_LEAST + files->largest / BYTES_A_SECOND,
                       MEMORY_AT_LEAST + MEMORY_A_BYTE * files->largest);
    return &file->callbacks;
}

/* The start of the next line that is not blank; false if there is none. */
static bool line_read(Source *source, char *line, size_t size)
{
    size_t length = 0;
    for (int c; (c = source_byte(source)) != EOF && !(length && (c == '\n' || c == '\r'));)
        if (length + 1 < size && (length || c > ' '))
            line[length++] = (char)c;
    line[length] = '\0';
    return length > 0;
}

/* Assimp 5.2 reads a cut-off text PLY as if it were whole, and needs its last line ended. It also
 * takes a line feed at the start of binary data, as in 0.01f, for the rest of a CR LF. So such a
 * header gets a CR LF of its own, which later versions read in the same way. */
static bool ply_measure(Source *source, Window *window, Error *error)
{
    char line[80], name[16];
    double elements = 0, count = 0;
    bool is_text = false;
    while (line_read(source, line, sizeof line) && strncmp(line, "end_header", 10) != 0) {
        int used = 0;
        is_text |= strncmp(line, "format ascii", 12) == 0;
        if (sscanf(line, "element %15s%n", name, &used) != 1)
            continue;
        elements += count = fabs(strtod(line + used, NULL));
        if (strcmp(name, "face") == 0 && count > MESH_TRIANGLE_LIMIT)
            return import_check_limits(UINT64_MAX, 0, error);
    }
    if (!*line || !(elements <= (double)source_left(source)))
        return FAIL(error, MESH_CUT_OFF);
    source_seek(source, source_position(source) - 1);
    const bool ends_in_line_feed = source_byte(source) == '\n';
    const uint64_t header_size = source_position(source) - window->start;
    if (is_text)
        *window = (Window){window->start, window->size, '\n', window->size};
    else if (ends_in_line_feed && source_peek(source) == '\n')
        *window = (Window){window->start, window->size, '\r', header_size - 1};
    while (is_text && elements > 0 && line_read(source, line, sizeof line))
        elements--;
    return !is_text || elements <= 0 || FAIL(error, MESH_CUT_OFF);
}

/* Assimp refuses a byte order mark, blank lines before a text STL, and padding after a binary STL.
 * The window leaves those out. */
static bool window_find(Source *source, Window *window, Error *error)
{
    enum { STL_HEADER = 84, STL_FACET = 50 };
    char head[STL_HEADER + 1] = "";
    source_read_at(source, 0, head, STL_HEADER);
    size_t start = text_bom_size(head);
    *window = (Window){start, .size = source->size - start};
    source_seek(source, start);
    if (strncmp(head + start, "ply", 3) == 0)
        return ply_measure(source, window, error);
    if (!text_same(path_extension(source->path), "stl"))
        return true;

    const uint64_t facets = little_endian_32((const uint8_t *)head + STL_HEADER - 4);
    const uint64_t size = STL_HEADER + STL_FACET * facets;
    if (size <= source->size) {
        *window = (Window){.size = size};
        if (size < source->size && (source->size - size) % STL_FACET == 0)
            return FAIL(error, "is damaged: it holds more triangles than its header says");
        return import_check_limits(facets, 0, error);
    }
    if (!import_check_encoding(head, error))
        return false;
    if (strlen(head) < STL_HEADER) /* then it is not text */
        return FAIL(error, MESH_CUT_OFF);
    start += strspn(head + start, " \t\r\n");
    *window = (Window){start, .size = source->size - start};
    return strncmp(head + start, "solid", 5) == 0 ||
           FAIL(error, "is text, but does not begin with \"solid\" in lower case, as STL must");
}

/* Several of Assimp's readers go on after a file has ended too soon, and only log that. */
static void log_read(const char *message, char *user)
{
    Files *files = (Files *)user;
    files->cut_off |= strstr(message, "nexpected EOF") || strstr(message, "EOF reached") ||
                      strstr(message, "in the header is incorrect");
}

const struct aiScene *assimp_parse(const char *path, FILE *stream, Error *error)
{
    static Files files; /* Assimp keeps the addresses of these three statics */
    files = (Files){path, .opened = stream};
    Source source;
    if (!source_open(&source, path, error) || !window_find(&source, &files.main_window, error))
        return NULL;
    static struct aiLogStream log = {log_read, (char *)&files};
    aiAttachLogStream(&log);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    static struct aiFileIO io = {file_open, file_close, (aiUserData)&files};
    const struct aiScene *scene = aiImportFileExWithProperties(path, 0, &io, settings);
    const char *reason = scene ? "" : aiGetErrorString();
    if (files.cut_off)
        error_set(error, MESH_CUT_OFF);
    else if (strstr(reason, "bad_alloc"))
        error_set(error, "is damaged, or too large for the memory");
    else if (strstr(reason, "No suitable reader"))
        error_set(error, "is not in a known mesh format; try OBJ, glTF, PLY, STL or FBX");
    else if (!scene)
        error_set(error, "cannot be read as a mesh: %s", reason);
    return files.cut_off ? NULL : scene;
}
