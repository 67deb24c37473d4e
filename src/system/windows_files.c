#include <stdlib.h>
#include <string.h>

#include "system/windows_calls.h"

#include <winioctl.h>

const char system_separators[] = "/\\:";

bool system_path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

HANDLE handle_open(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    return CreateFileW(wide_path(path).text, access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, creation,
                       flags, NULL);
}

static uint64_t halves_join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static FileStatus handle_status(HANDLE file)
{
    FileStatus status = {.kind = FILE_STREAM};
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times = {0};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts)) {
        GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
        status = (FileStatus){
            .kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR,
            .size = halves_join(facts.nFileSizeHigh, facts.nFileSizeLow),
            .device = facts.dwVolumeSerialNumber,
            .inode = halves_join(facts.nFileIndexHigh, facts.nFileIndexLow),
            .changed_ns = /* FAT keeps only LastWriteTime */
            100 * (uint64_t)max(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart),
        };
    }
    return status;
}

FileStatus system_status(const char *path)
{
    if (strncmp(path, "\\\\.\\", 4) == 0) /* to open a named pipe would use it up */
        return (FileStatus){.kind = FILE_STREAM};
    HANDLE file =
        handle_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return (FileStatus){0};
    const FileStatus status = handle_status(file);
    CloseHandle(file);
    return status;
}

FileStatus system_stream_status(FILE *stream)
{
    return handle_status(handle_of_stream(stream));
}

FILE *system_open(const char *path, const char *mode)
{
    const DWORD creation = mode[0] == 'r'   ? OPEN_EXISTING
                           : mode[0] == 'w' ? CREATE_ALWAYS
                                            : OPEN_ALWAYS;
    return stream_of_handle(
        handle_open(path, mode[0] == 'r' ? GENERIC_READ : GENERIC_WRITE, creation, 0), mode);
}

bool system_rename(const char *from, const char *to)
{
    return succeeded(
        MoveFileExW(wide_path(from).text, wide_path(to).text, MOVEFILE_REPLACE_EXISTING));
}

bool system_remove(const char *path)
{
    return DeleteFileW(wide_path(path).text) || succeeded(RemoveDirectoryW(wide_path(path).text));
}

size_t system_read_at(FILE *stream, uint64_t position, void *bytes, size_t size)
{
    size_t done = 0;
    for (DWORD count = 1; done < size && count > 0; done += count) {
        OVERLAPPED place = {.Offset = (DWORD)(position + done),
                            .OffsetHigh = (DWORD)((position + done) >> 32)};
        if (!ReadFile(handle_of_stream(stream), (char *)bytes + done,
                      (DWORD)min(size - done, (size_t)16 << 20), &count, &place))
            count = 0;
    }
    return done;
}

bool system_visit_folder(const char *path, void (*visit)(void *context, const char *name),
                         void *context)
{
    char pattern[sizeof(Wide)];
    snprintf(pattern, sizeof pattern, "%s/*", path);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_path(pattern).text, &entry);
    if (!succeeded(search != INVALID_HANDLE_VALUE))
        return false;
    bool ok = true;
    do {
        char *name = narrow(entry.cFileName);
        ok = name != NULL;
        if (ok)
            visit(context, name);
        free(name);
    } while (ok && FindNextFileW(search, &entry));
    FindClose(search);
    return ok;
}

bool system_make_folder(const char *path)
{
    return succeeded(CreateDirectoryW(wide_path(path).text, NULL));
}

/* A symbolic link's REPARSE_DATA_BUFFER, which only the headers for drivers declare. Offsets and
 * lengths count bytes of `names`. */
typedef struct {
    ULONG tag;
    USHORT size, reserved, inner_offset, inner_length, shown_offset, shown_length;
    ULONG flags;
    wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
} LinkData;

bool system_read_link(const char *path, char *target, size_t size)
{
    HANDLE file = handle_open(path, 0, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    LinkData link;
    int length = 0;
    if (DeviceIoControl(file, FSCTL_GET_REPARSE_POINT, NULL, 0, &link, sizeof link, &(DWORD){0},
                        NULL) &&
        link.tag == IO_REPARSE_TAG_SYMLINK)
        length = WideCharToMultiByte(CP_UTF8, 0, link.names + link.shown_offset / 2,
                                     link.shown_length / 2, target, (int)size - 1, NULL, NULL);
    CloseHandle(file);
    target[length] = '\0';
    return length > 0;
}
