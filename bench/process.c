#include "bench/process.h"

#include "client/chars.h"
#include "client/clock.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_RUN = 600, LONGEST_OUTPUT = 16 << 20, CANNOT_START = 127 };

bool process_find(const char *name, Path *path) {
    for (const char *folders = getenv("PATH"), *end; folders && *folders; folders = end + (*end == ':')) {
        end = strchrnul(folders, ':');
        snprintf(path->text, sizeof path->text, "%.*s/%s", (int)(end - folders), folders, name);
        if (!access(path->text, X_OK)) return true;
    }
    snprintf(path->text, sizeof path->text, "/usr/games/%s", name);
    return !access(path->text, X_OK);
}

bool process_find_built(const char *name, Path *path) {
    char own[PATH_MAX] = "";
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0) return false;
    snprintf(path->text, sizeof path->text, "%.3000s/%s", dirname(own), name);
    return access(path->text, R_OK) == 0;
}

pid_t process_start(const Bench *bench, const char *const *words, unsigned seconds) {
    pid_t child = fork();
    if (child != 0) return child;
    int output = open(bench_scratch_path(bench, "output").text, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    setenv("SDL_VIDEODRIVER", "dummy", true);
    setenv("SDL_AUDIODRIVER", "dummy", true);
    setenv("HOME", bench->scratch.text, true);
    unsetenv("XDG_DATA_HOME");
    unsetenv("XDG_CONFIG_HOME");
    alarm(seconds);
    if (dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
        freopen("/dev/null", "r", stdin) && !chdir(bench->scratch.text))
        execv(words[0], (char *const *)words);
    _exit(CANNOT_START);
}

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / 1e6; }

int process_run(const Bench *bench, const char *const *words, Usage *usage) {
    double began = clock_seconds();
    pid_t child = process_start(bench, words, LONGEST_RUN);
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0) return -1;
    *usage = (Usage){clock_seconds() - began, seconds_of(used.ru_utime) + seconds_of(used.ru_stime),
                     (double)used.ru_maxrss / 1024};
    return WIFEXITED(status) && WEXITSTATUS(status) != CANNOT_START ? WEXITSTATUS(status) : -1;
}

bool process_said(const Bench *bench, const char *text) {
    Chars output = {0};
    chars_read_file(&output, bench_scratch_path(bench, "output").text, LONGEST_OUTPUT);
    bool has_said = strstr(chars_text(&output), text);
    chars_fini(&output);
    return has_said;
}
