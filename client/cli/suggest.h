/* Finds what someone meant to type, among candidates that are offered one by one. */
#pragma once

typedef struct Suggestion {
    const char *typed;
    const char *best; /* NULL while no candidate is close */
    int distance;
} Suggestion;

/* Case and leading dashes are not counted as differences. */
void suggestion_offer(Suggestion *suggestion, const char *candidate);
