#include "storage/base/attempt.h"

#include <assert.h>
#include <setjmp.h>

struct AttemptExit {
    jmp_buf place;
};

bool attempt_run(Attempt *attempt, void (*work)(Attempt *attempt)) {
    struct AttemptExit exit;
    attempt->exit = &exit;
    if (setjmp(exit.place)) {
        attempt->exit = NULL;
        return false;
    }
    work(attempt);
    attempt->exit = NULL;
    return true;
}

void attempt_stop(const Attempt *attempt) {
    assert(attempt->exit);
    longjmp(attempt->exit->place, 1);
}
