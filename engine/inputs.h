/* What a program needs besides tables and variables: settings, identity values, and the rows of virtual
 * tables and of earlier moments. */
#pragma once

#include "engine/command.h"

typedef struct Inputs Inputs;

/* Sets the command's `inputs`, if it needs any. */
bool inputs_bind(Session *session, Command *command);
void inputs_free(Inputs *inputs);
/* The rows of a FORM_LOAD. */
void inputs_give(Inputs *inputs, const Rows *rows);
/* Completes `context`, whose parameters are the variables. */
bool inputs_open(Session *session, Command *command, RunContext *context);
void inputs_close(Inputs *inputs);
