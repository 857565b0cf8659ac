#include "client/window/screenshot.h"

#include "client/folders.h"
#include "client/report.h"

#include <unistd.h>

void screenshot_save(const Frame *frame) {
    for (int view = 0, number = 1; view < frame->view_count; number++) {
        Path path;
        if (!folders_user_path(&path, "screenshots/%04d.png", number)) {
            report_warning("there is no folder for screenshots");
            return;
        }
        if (!access(path.text, F_OK)) continue;
        if (picture_write_png(&frame->views[view++], path.text, stderr))
            fprintf(stderr, "Wrote %s\n", path.text);
    }
}
