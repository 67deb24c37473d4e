/* Converts between our UTF-8, errno and FILE, and Windows's UTF-16, error codes and handles. */
#ifndef EMBM_SYSTEM_WINDOWS_CALLS_H
#define EMBM_SYSTEM_WINDOWS_CALLS_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "system/system.h"

/* In a struct, so that `wide_path(path).text` lasts for the call that it is written in. */
typedef struct {
    wchar_t text[4096];
} Wide;

/* Empty if the text is too long. */
Wide wide(const char *text);
Wide wide_path(const char *path);

/* A new string, which the caller frees. */
char *narrow(const wchar_t *text);

/* Returns whether a call has succeeded, and sets errno from Windows's last error if not. */
bool succeeded(BOOL result);

/* CreateFileW(). It shares the file in every way, so that an editor can replace an input that is
 * open, and an interrupted program can remove its temporary files. */
HANDLE handle_open(const char *path, DWORD access, DWORD creation, DWORD flags);

/* Takes the handle over, even if that is invalid or this fails. The mode is fopen()'s. */
FILE *stream_of_handle(HANDLE handle, const char *mode);
HANDLE handle_of_stream(FILE *stream);

#endif
