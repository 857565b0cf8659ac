/* What can be said of a query's rows without running it, for as long as the constant tables stay the same. */
#pragma once

typedef enum VerdictKind {
    VERDICT_OPEN,
    VERDICT_NO_ROWS,
    VERDICT_ROW,
    VERDICT_ROW_IF_FILLED, /* one row if the table has any, and otherwise none */
} VerdictKind;

typedef struct Verdict {
    VerdictKind kind;
    int table_id;
} Verdict;
