/* The pipe carries JSON texts that each end with a NUL: commands on descriptor 3, and answers and
 * events on descriptor 4. */
#define _DEFAULT_SOURCE
#include "browser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

enum { PATIENCE = 120 }; /* seconds */

static pid_t browser;
static FILE *answers;
static const char *session = "";

/* The string member `key`, with its escapes as they are; or NULL. */
static const char *string_member(const char *json, const char *key)
{
    const char *start = strstr(json, format("\"%s\":\"", key));
    if (!start)
        return NULL;
    start += strlen(key) + 4;
    const char *end = start;
    while (*end != '"')
        end += *end == '\\' ? 2 : 1;
    return format("%.*s", (int)(end - start), start);
}

/* Returns the answer, which lasts until the next call. */
static const char *ask(const char *method, const char *parameters)
{
    static int id;
    static char *line;
    static size_t size;
    const char *start = format("{\"id\":%d,", ++id);
    const char *command =
        format("%s%s\"method\":\"%s\",\"params\":{%s}}", start, session, method, parameters);
    send(fileno(answers), command, strlen(command) + 1, MSG_NOSIGNAL);
    while (getdelim(&line, &size, '\0', answers) > 0)
        if (strncmp(line, start, strlen(start)) == 0)
            return line;
    test_fail(__FILE__, __LINE__, "Chromium did not answer %s: %s", method,
              run("tail -n 5 chromium.log").out);
}

static void browser_start(void)
{
    if (run("command -v chromium").status != 0)
        test_skip("Chromium is not installed");
    const char *command = format(
        "cd %s && HOME=$PWD exec chromium --headless --remote-debugging-pipe %s "
        "--user-data-dir=profile --no-first-run --disable-background-networking --disable-quic "
        "--disable-component-update --disable-sync --use-angle=swiftshader "
        "--enable-unsafe-swiftshader --allow-file-access-from-files --hide-scrollbars "
        "--window-size=1000,900 about:blank >chromium.log 2>&1",
        scratch(""), geteuid() == 0 ? "--no-sandbox" : "");
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE},
               sizeof(struct timeval));
    browser = fork();
    if (browser == 0) {
        const int end = dup2(ends[1], 9);
        dup2(end, 3);
        dup2(end, 4);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    answers = fdopen(ends[0], "r");
    const char *target =
        string_member(ask("Target.createTarget", "\"url\":\"about:blank\""), "targetId");
    const char *attached =
        ask("Target.attachToTarget", format("\"targetId\":\"%s\",\"flatten\":true", target));
    session = format("\"sessionId\":\"%s\",", string_member(attached, "sessionId"));
}

const char *browser_open(const char *page)
{
    if (!browser)
        browser_start();
    ask("Runtime.evaluate", "\"expression\":\"document.querySelector('p')?.remove()\"");
    ask("Page.navigate", format("\"url\":\"file://%s\"", scratch(page)));
    for (int i = 0; i < 10 * PATIENCE; i++) {
        const char *status = string_member(
            ask("Runtime.evaluate", "\"expression\":\"document.querySelector('p')?.textContent\""),
            "value");
        if (status && !strstr(status, "Loading"))
            return status;
        usleep(100000);
    }
    test_fail(__FILE__, __LINE__, "%s never finished loading", page);
}

static void mouse_send(const char *type, int x, int y)
{
    ask("Input.dispatchMouseEvent",
        format("\"type\":\"%s\",\"x\":%d,\"y\":%d,\"button\":\"left\",\"clickCount\":1", type, x,
               y));
}

void browser_drag(int from_x, int from_y, int to_x, int to_y)
{
    mouse_send("mousePressed", from_x, from_y);
    mouse_send("mouseMoved", to_x, to_y);
    mouse_send("mouseReleased", to_x, to_y);
}

void browser_click_button(void)
{
    ask("Page.setDownloadBehavior",
        format("\"behavior\":\"allow\",\"downloadPath\":\"%s\"", scratch("")));
    const char *top = string_member(
        ask("Runtime.evaluate", "\"expression\":\"''+document.querySelector('button').offsetTop\""),
        "value");
    assert_non_null(top);
    const int y = (int)strtol(top, NULL, 10) + 8;
    browser_drag(40, y, 40, y);
}

void browser_screenshot(const char *name, int width, int height)
{
    const char *clip =
        format("\"clip\":{\"x\":0,\"y\":0,\"width\":%d,\"height\":%d,\"scale\":1}", width, height);
    const char *data = strstr(ask("Page.captureScreenshot", clip), "\"data\":\"");
    assert_non_null(data);
    data += strlen("\"data\":\"");
    write_file(scratch("screenshot.base64"), data, strcspn(data, "\""));
    assert_runs("base64 -d screenshot.base64 >%s", name);
}

int browser_stop(void **state)
{
    (void)state;
    if (browser > 0) {
        fclose(answers); /* Chromium ends when its pipe does */
        waitpid(browser, NULL, 0);
    }
    return 0;
}
