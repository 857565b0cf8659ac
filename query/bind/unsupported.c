/* Tells PostgreSQL's types and functions that are lacking here from mistakes, so that they can be refused by
 * name. */
#include "query/bind/clauses.h"

#include <fnmatch.h>

typedef struct Lack {
    const char *names; /* patterns, with spaces between */
    const char *hint;
} Lack;

static const Lack types[] = {
    {"date time timetz timestamp interval", "The one type for times is TIMESTAMPTZ."},
    {"char character bpchar citext uuid json jsonb xml inet cidr macaddr", "Use TEXT."},
    {"money", "Use NUMERIC."},
    {"bit varbit point line lseg box path polygon circle tsvector tsquery int[48]range numrange daterange "
     "tsrange "
     "tstzrange trigger refcursor any anyelement anyarray"},
};

static const Lack functions[] = {
    {"age clock_timestamp statement_timestamp transaction_timestamp timeofday timezone date date_bin "
     "make_date "
     "current_date current_time localtime* make_time* make_interval justify_* to_date",
     "For times there are now, extract, date_part, date_trunc and to_timestamp."},
    {"to_char to_number", "Use a cast, with round or lpad."},
    {"nextval currval lastval setval", "There are no sequences. Use an identity column, and RETURNING."},
    {"regexp_match regexp_matches regexp_split_to_* regexp_count regexp_instr regexp_like regexp_substr",
     "For regular expressions there are ~, substring and regexp_replace."},
    {"json_* jsonb_* to_json to_jsonb row_to_json array_to_json xml* to_tsvector to_tsquery gen_random_uuid "
     "percentile_disc mode covar_pop covar_samp regr_* grouping array_dims array_ndims array_fill "
     "array_replace "
     "array_positions trim_array string_to_table factorial scale min_scale trim_scale sind cosd tand "
     "sha[2-5]?? "
     "quote_nullable num_nulls num_nonnulls normalize enum_range enum_first enum_last pg_sleep pg_notify "
     "pg_advisory_* txid_current"},
};

static void refuse(Binder *b, const Lack *lacks, size_t count, const char *kind, AstPath path) {
    for (const Lack *lack = lacks; is_builtin_path(path) && lack < lacks + count; lack++) {
        char *rest = attempt_string(&b->scratch, lack->names);
        for (const char *pattern; (pattern = strsep(&rest, " "));) {
            if (fnmatch(pattern, path.name, 0) != 0) continue;
            if (lack->hint) binder_hint(b, "%s", lack->hint);
            binder_fail(b, path.position, STATE_FEATURE_NOT_SUPPORTED, "%s %s is not supported", kind,
                        path.name);
        }
    }
}

void refuse_lacking_type(Binder *b, AstPath path) {
    refuse(b, types, sizeof types / sizeof *types, "type", path);
}

void refuse_lacking_function(Binder *b, AstPath path) {
    refuse(b, functions, sizeof functions / sizeof *functions, "function", path);
}
