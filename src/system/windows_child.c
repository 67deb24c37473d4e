/* A child's whole command line is "embm-child:NAME:JOB", so nothing needs quoting. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "system/windows_calls.h"

#define ORDER "embm-child:%s:%s"

static LONG WINAPI on_crash(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    return EXCEPTION_EXECUTE_HANDLER; /* which ends the process without a dialogue box */
}

void system_child_offer(const char *name, ChildWork *work)
{
    char start[64], *order = narrow(GetCommandLineW());
    const int length = snprintf(start, sizeof start, ORDER, name, "");
    if (order && strncmp(order, start, (size_t)length) == 0) {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
        SetUnhandledExceptionFilter(on_crash);

        /* The pipe came as standard input, where nothing that a library prints can land. */
        FILE *stream = stream_of_handle(GetStdHandle(STD_INPUT_HANDLE), "wb");
        if (stream) {
            work(order + length, stream);
            fflush(stream);
        }
        TerminateProcess(GetCurrentProcess(), 0);
    }
    free(order);
}

bool system_child_start(Child *child, const char *name, const char *job)
{
    Wide program;
    char order[ARRAYSIZE(program.text)];
    if (snprintf(order, sizeof order, ORDER, name, job) >= (int)sizeof order) {
        errno = ENAMETOOLONG;
        return false;
    }
    HANDLE ours = NULL, theirs = NULL;
    if (!succeeded(GetModuleFileNameW(NULL, program.text, ARRAYSIZE(program.text)) &&
                   CreatePipe(&ours, &theirs, NULL, 1 << 20)))
        return false;
    SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    FILE *stream = stream_of_handle(ours, "rb");
    Wide line = wide(order);
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = theirs};
    PROCESS_INFORMATION process;
    const bool ok = stream && succeeded(CreateProcessW(program.text, line.text, NULL, NULL, TRUE, 0,
                                                       NULL, NULL, &start, &process));
    CloseHandle(theirs);
    if (ok) {
        CloseHandle(process.hThread);
        *child = (Child){stream, (intptr_t)process.hProcess};
    } else if (stream) {
        fclose(stream);
    }
    return ok;
}

void system_child_end(Child *child)
{
    HANDLE process = (HANDLE)child->id; /* NOLINT(performance-no-int-to-ptr) */
    fclose(child->stream);
    TerminateProcess(process, 0);
    WaitForSingleObject(process, INFINITE);
    CloseHandle(process);
}

/* A job object counts only the memory that is committed, of which a child starts with little. */
void system_child_allow(uint64_t seconds, uint64_t bytes)
{
    static HANDLE job;
    if (!job) {
        job = CreateJobObjectW(NULL, NULL);
        AssignProcessToJobObject(job, GetCurrentProcess());
    }
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation = {.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_TIME |
                                                JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                  .PerProcessUserTimeLimit.QuadPart = (LONGLONG)seconds * 10000000},
        .ProcessMemoryLimit = (SIZE_T)bytes,
    };
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}
