#include "bench/process.h"

#include "client/chars.h"
#include "storage/base/clock.h"
#include "storage/base/machine.h"

#include <ctype.h>
#include <fcntl.h>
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
    char folder[PATH_MAX];
    if (!machine_program_folder(folder, sizeof folder)) return false;
    snprintf(path->text, sizeof path->text, "%.3000s/%s", folder, name);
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

void process_note_version(Bench *bench, const char *name, const char *const *words) {
    if (strstr(bench->versions, name)) return;
    process_run(bench, words, &(Usage){0});
    Chars output = {0};
    chars_read_file(&output, bench_scratch_path(bench, "output").text, LONGEST_OUTPUT);
    const char *at = chars_text(&output);
    while (*at && !(isdigit((unsigned char)*at) && at[strspn(at, "0123456789")] == '.')) at++;
    size_t used = strlen(bench->versions);
    snprintf(bench->versions + used, sizeof bench->versions - used, "%s%s %.*s", used ? ", " : "", name,
             (int)strspn(at, "0123456789."), at);
    chars_fini(&output);
}

double process_resident_megabytes(pid_t process) {
    char path[64];
    Chars pages = {0};
    snprintf(path, sizeof path, "/proc/%d/statm", (int)process);
    chars_read_file(&pages, path, sizeof path * 4);
    double count = strtod(strchrnul(chars_text(&pages), ' '), NULL);
    chars_fini(&pages);
    return count * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}
