#include "client/console/prompt.h"

#include "client/console/complete.h"
#include "client/console/history.h"
#include "client/report.h"
#include "storage/base/clock.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { TABLE_MARGIN = 5 }; /* the lines that a result takes besides its rows */

typedef struct Prompt {
    Console *console;
    EditLine *editor;
    History *history;
    Chars entry; /* the lines typed for one statement, which are remembered together */
    pthread_t reader;
    atomic_bool is_over;
} Prompt;

static Prompt *prompt_of(EditLine *editor) {
    void *prompt;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return prompt;
}

static const char *prompt_text(EditLine *editor) { return console_prompt(prompt_of(editor)->console); }

static struct winsize terminal_size(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) || !size.ws_col ? (struct winsize){.ws_col = 80} : size;
}

static unsigned char complete_word(EditLine *editor, int key) {
    (void)key;
    Console *console = prompt_of(editor)->console;
    const LineInfo *line = el_line(editor);
    size_t cursor = console->pending.length + (line->cursor - line->buffer);
    Chars text = {0};
    Completion completion = {0};
    if (chars_set(&text, chars_text(&console->pending)) &&
        chars_append(&text, line->buffer, line->lastchar - line->buffer))
        completion_find(&completion, console->channel, text.bytes, cursor);
    unsigned char outcome = completion.count ? CC_REDISPLAY : CC_ERROR;
    if (completion.replacement.length > cursor - completion.start) {
        el_deletestr(editor, (int)(cursor - completion.start));
        el_insertstr(editor, completion.replacement.bytes);
        outcome = CC_REFRESH;
    } else if (completion.count) {
        putchar('\n');
        completion_print(&completion, stdout, terminal_size().ws_col);
    }
    completion_fini(&completion);
    chars_fini(&text);
    return outcome;
}

static void end_wait(int number) { (void)number; }

/* Ctrl-C cancels the statement. If the prompt's thread does not notice, it is in a read or a sleep, which
 * SIGUSR1 ends. Sent at once, that would also end the writing of the statement's error. */
static void *await_interrupts(void *argument) {
    enum { PATIENCE_MS = 50 };
    Prompt *prompt = argument;
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    for (int number; !sigwait(&interrupt, &number) && !prompt->is_over;) {
        console_interrupt(prompt->console);
        for (int i = 0; i < PATIENCE_MS && prompt->console->is_interrupted; i++) clock_sleep(0.001);
        if (prompt->console->is_interrupted) pthread_kill(prompt->reader, SIGUSR1);
    }
    return NULL;
}

static bool start_awaiting(Prompt *prompt, pthread_t *waiter) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = end_wait}, NULL);
    signal(SIGPIPE, SIG_IGN); /* a pager may quit early */
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    bool has_started = !pthread_create(waiter, NULL, await_interrupts, prompt);
    sigaddset(&usual, SIGINT);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return has_started;
}

static void configure(Prompt *prompt) {
    EditLine *editor = prompt->editor;
    el_set(editor, EL_CLIENTDATA, prompt);
    el_set(editor, EL_PROMPT, prompt_text);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, prompt->history);
    /* The narrow form of this call leaks its two texts. */
    el_wset(editor, EL_ADDFN, L"complete", L"Complete a name", complete_word);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\033[3~", "ed-delete-next-char", NULL);
    el_source(editor, NULL);
}

/* An entry recalled from the history may hold several lines. */
static void run_lines(Prompt *prompt, const char *text) {
    Console *console = prompt->console;
    int height = terminal_size().ws_row;
    console->page_height = height > TABLE_MARGIN ? height - TABLE_MARGIN : 0;
    if (!console->pending.length && (!strcmp(text, "exit\n") || !strcmp(text, "quit\n"))) text = "\\q";
    if (!console->pending.length && !strcmp(text, "help\n")) text = "\\?";
    while (*text) {
        size_t length = strcspn(text, "\n");
        char *line = strndup(text, length);
        if (!line) return;
        if (!prompt->entry.length || chars_append(&prompt->entry, "\n", 1))
            chars_append(&prompt->entry, line, length);
        console_feed(console, line);
        free(line);
        text += length + (text[length] == '\n');
    }
}

static void read_lines(Prompt *prompt) {
    Console *console = prompt->console;
    while (!console->wants_quit) {
        int length;
        const char *text = el_gets(prompt->editor, &length);
        bool is_at_end = !text && !(length < 0 && errno == EINTR);
        if (text) run_lines(prompt, text);
        if (is_at_end) console->wants_quit = true;
        if (atomic_exchange(&console->is_interrupted, false) || is_at_end) {
            chars_clear(&console->pending);
            putchar('\n');
            clearerr(stdout);
        }
        if (console->pending.length) continue;
        history_remember(prompt->history, chars_text(&prompt->entry));
        chars_clear(&prompt->entry);
    }
}

bool prompt_run(Console *console, const char *advice) {
    Prompt prompt = {
        .console = console,
        .editor = el_init("colonnade", stdin, stdout, stderr),
        .history = history_open(),
        .reader = pthread_self(),
    };
    pthread_t waiter;
    bool is_ready = prompt.editor && prompt.history && start_awaiting(&prompt, &waiter);
    if (is_ready) {
        configure(&prompt);
        if (!console->is_quiet)
            printf("Colonnade %s. Type \\? for help, \\d for the tables, and \\q to quit.\n%s",
                   colonnade_version(), advice);
        read_lines(&prompt);
        prompt.is_over = true;
        pthread_kill(waiter, SIGINT);
        pthread_join(waiter, NULL);
    }
    if (prompt.editor) el_end(prompt.editor);
    history_close(prompt.history);
    chars_fini(&prompt.entry);
    return is_ready || report_error(stderr, "cannot set up the prompt");
}
