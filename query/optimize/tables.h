/* Reading relations, with what the planner may assume of tables: their sizes, and all about the contents of
 * built-in and derived ones. Each assumption is recorded in the plan, which is dropped when one fails. */
#pragma once

#include "query/optimize/terms.h"

/* The relation of a SOURCE_TABLE or SOURCE_INPUT. */
RelationDraft *table_relation(Planner *planner, const Source *source);
/* The most rows that it has been seen to have. If that is 0 or 1, the plan never sees more than 1. */
int32_t table_size(const RelationDraft *relation);
bool table_is_constant(const RelationDraft *relation);

/* `anchor`, if any, is the operator at which the rows change. */
Node *relation_count(Planner *planner, RelationDraft *relation, OperatorDraft *anchor);
/* A row that is not there gives zero. */
Node *relation_gather(Planner *planner, RelationDraft *relation, int column, PhysicalType physical,
                      Node *rows);
Node *relation_gather_nulls(Planner *planner, RelationDraft *relation, int column, Node *rows);
Term table_column(Planner *planner, RelationDraft *relation, int column, Node *rows);

/* NODE_FIND or NODE_RANGES, in a table's index or a sink's join table. The subject is a ProbeDraft. */
Node *relation_probe(Planner *planner, NodeKind kind, RelationDraft *relation, int index, Node **keys,
                     int count);
/* The row that a unique index has for the keys, one for each of its columns. It is NULL where there is none.
 */
Term table_find(Planner *planner, RelationDraft *relation, int index, const Term *keys);
/* A key in the physical type of an index's column. It is NULL where it could not be in that column. */
Term table_key(Planner *planner, Term key, PhysicalType physical);
