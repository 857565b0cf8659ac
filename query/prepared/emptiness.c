#include "query/prepared/emptiness.h"

/* Shared views make a graph, so the search looks at no more than this many queries. */
enum { SEARCH_BUDGET = 64 };

typedef struct Arms {
    int count;
    unsigned tables[EMPTINESS_MAX_ARMS];
} Arms;

static const Arms never_empty = {1, {0}};

static Arms of_table(Emptiness *emptiness, const Table *table) {
    int at = 0;
    while (at < emptiness->table_count && emptiness->table_ids[at] != table->id) at++;
    if (at == EMPTINESS_MAX_TABLES) return never_empty;
    if (at == emptiness->table_count) emptiness->table_ids[emptiness->table_count++] = table->id;
    return (Arms){1, {1U << at}};
}

/* A join is empty if either side is. */
static Arms of_join(Arms left, Arms right) {
    if (left.count * right.count > EMPTINESS_MAX_ARMS) return left;
    Arms both = {0};
    for (int i = 0; i < left.count; i++)
        for (int j = 0; j < right.count; j++) both.tables[both.count++] = left.tables[i] | right.tables[j];
    return both;
}

static Arms of_query(Emptiness *emptiness, const Query *query, int *budget) {
    if (--*budget < 0 || (query->kind == QUERY_AGGREGATE && query->outputs.count == 0)) return never_empty;
    if (query->kind == QUERY_RECURSIVE) return of_query(emptiness, query->arms.items[0], budget);
    if (query->kind == QUERY_UNION) {
        Arms all = {0};
        for (int i = 0; i < query->arms.count; i++) {
            Arms arm = of_query(emptiness, query->arms.items[i], budget);
            if (all.count + arm.count > EMPTINESS_MAX_ARMS) return never_empty;
            for (int j = 0; j < arm.count; j++) all.tables[all.count++] = arm.tables[j];
        }
        return all;
    }
    Arms arms = never_empty;
    for (int i = 0; i < query->sources.count; i++) {
        const Source *source = query->sources.items[i];
        if (source->is_optional) continue;
        if (source->kind == SOURCE_TABLE) arms = of_join(arms, of_table(emptiness, source->table));
        if (source->kind == SOURCE_QUERY) arms = of_join(arms, of_query(emptiness, source->query, budget));
    }
    for (int i = 0; i < query->conditions.count; i++)
        if (query->conditions.items[i]->kind == EXPR_EXISTS)
            arms = of_join(arms, of_query(emptiness, query->conditions.items[i]->query, budget));
    return arms;
}

void emptiness_init(Emptiness *emptiness, const Query *query) {
    int budget = SEARCH_BUDGET;
    emptiness->table_count = 0;
    Arms arms = of_query(emptiness, query, &budget);
    emptiness->arm_count = arms.count;
    for (int i = 0; i < arms.count; i++) emptiness->arms[i] = arms.tables[i];
}
