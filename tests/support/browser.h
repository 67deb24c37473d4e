/* Headless Chromium, driven through its DevTools pipe. Pages come from files. */
#ifndef EMBM_TESTS_BROWSER_H
#define EMBM_TESTS_BROWSER_H

/* Opens a page in the scratch folder and waits until its status line stops saying "Loading".
 * Returns that line. Starts Chromium if need be, and skips the test if there is none. */
const char *browser_open(const char *page);

/* Drags with the left button, in the page's pixels. */
void browser_drag(int from_x, int from_y, int to_x, int to_y);

/* Clicks the page's button. What the page then downloads goes into the scratch folder. */
void browser_click_button(void);

/* Saves what the browser shows where the canvas is, as a PNG file in the scratch folder. */
void browser_screenshot(const char *name, int width, int height);

/* cmocka's group tear-down. */
int browser_stop(void **state);

#endif
