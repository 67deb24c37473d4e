/* Windows 7 and later, with mingw-w64. */
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "system/temporary.h"
#include "system/windows_calls.h"

Wide wide(const char *text)
{
    Wide result;
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, result.text, ARRAYSIZE(result.text)))
        result.text[0] = L'\0';
    return result;
}

/* Windows does not resolve "/", "." and ".." in a path that begins with the prefix for long paths.
 * We join paths with those, so they are resolved here. */
Wide wide_path(const char *path)
{
    const Wide given = wide(path);
    Wide full = {0};
    if (wcsncmp(given.text, L"\\\\?\\", 4) != 0)
        return given;
    GetFullPathNameW(given.text, ARRAYSIZE(full.text), full.text, NULL);
    return full;
}

char *narrow(const wchar_t *text)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *result = malloc((size_t)size);
    if (result)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, result, size, NULL, NULL);
    return result;
}

/* Any other error is EIO. */
static const struct {
    DWORD code;
    int number;
} errors[] = {
    {ERROR_FILE_NOT_FOUND, ENOENT},
    {ERROR_PATH_NOT_FOUND, ENOENT},
    {ERROR_INVALID_DRIVE, ENOENT},
    {ERROR_BAD_NETPATH, ENOENT},
    {ERROR_FILE_EXISTS, EEXIST},
    {ERROR_ALREADY_EXISTS, EEXIST},
    {ERROR_ACCESS_DENIED, EACCES},
    {ERROR_WRITE_PROTECT, EACCES},
    {ERROR_SHARING_VIOLATION, EBUSY},
    {ERROR_DISK_FULL, ENOSPC},
    {ERROR_DIRECTORY, ENOTDIR},
    {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
    {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    {ERROR_INVALID_NAME, EINVAL},
    {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
};

bool succeeded(BOOL result)
{
    if (result)
        return true;
    const DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < ARRAYSIZE(errors); i++)
        if (errors[i].code == code)
            errno = errors[i].number;
    return false;
}

FILE *stream_of_handle(HANDLE handle, const char *mode)
{
    if (!succeeded(handle != INVALID_HANDLE_VALUE))
        return NULL;
    const int file = _open_osfhandle((intptr_t)handle, mode[0] == 'a' ? _O_APPEND : 0);
    FILE *stream = file >= 0 ? _fdopen(file, mode) : NULL;
    if (!stream)
        file >= 0 ? _close(file) : CloseHandle(handle);
    return stream;
}

HANDLE handle_of_stream(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream)); /* NOLINT(performance-no-int-to-ptr) */
}

/* The console outlives the program, so it gets its code page back. */
static UINT console_code_page;

/* Ctrl+C calls on_end() in a new thread, while the others go on. None of those may create a
 * temporary file from then on, so on_end() takes this lock and keeps it. */
static SRWLOCK creating = SRWLOCK_INIT;

/* The new file takes its permissions from the folder. */
FILE *temporary_open_new(const char *path, const char *target)
{
    const DWORD earlier = GetFileAttributesW(wide_path(target).text);
    if (earlier != INVALID_FILE_ATTRIBUTES && (earlier & FILE_ATTRIBUTE_READONLY)) {
        errno = EACCES;
        return NULL;
    }
    AcquireSRWLockShared(&creating);
    FILE *stream = stream_of_handle(handle_open(path, GENERIC_WRITE, CREATE_NEW, 0), "wb");
    ReleaseSRWLockShared(&creating);
    return stream;
}

static void on_end(void)
{
    AcquireSRWLockExclusive(&creating);
    temporaries_remove();
    SetConsoleOutputCP(console_code_page);
}

static BOOL WINAPI on_interrupt(DWORD event)
{
    (void)event;
    on_end();
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
    return TRUE;
}

/* What the C library calls to get the arguments of a wmain(). */
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***variables, int expand_wildcards,
                   int *startup_info);

/* main() gets its arguments in the user's code page, which lacks most scripts. Windows's shells
 * also leave it to the program to expand *.png. */
static void arguments_replace(int *argc, char ***argv)
{
    wchar_t **words = NULL;
    __wgetmainargs(argc, &words, &(wchar_t **){NULL}, TRUE, &(int){0});
    *argv = calloc((size_t)*argc + 1, sizeof **argv);
    for (int i = 0; i < *argc; i++)
        if (!*argv || !((*argv)[i] = narrow(words[i])))
            abort();
}

void system_start(int *argc, char ***argv)
{
    arguments_replace(argc, argv);
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(on_end);
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

double system_seconds(void)
{
    LARGE_INTEGER ticks, ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

int system_cores(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

/* Not _isatty(), which takes NUL for a terminal. */
bool system_is_terminal(FILE *stream)
{
    return GetConsoleMode(handle_of_stream(stream), &(DWORD){0});
}

/* Aligned to 16 bytes only, since free() cannot release what _aligned_malloc() gives. Nor does gcc
 * align the stack any further. So the Makefile has the assembler make all wider moves unaligned. */
void *system_alloc(size_t size)
{
    return malloc(size);
}

/* The heap's pages are not ours to give back. */
void system_discard(void *bytes, size_t size)
{
    (void)bytes, (void)size;
}
