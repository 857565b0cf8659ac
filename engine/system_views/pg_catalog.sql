-- As much of PostgreSQL's catalog as its tools read, as views over `catalog`. Anyone may query them, and sees the objects
-- on which their role has some right. Names that start with an underscore are this file's own.
--
-- An OID is an INTEGER, and an int2vector or oidvector a TEXT of numbers with spaces between them. The binder turns
-- casts to regclass and its kin, and subscripts of such texts, into calls of the functions here.

CREATE VIEW _objects AS
SELECT id, kind, schema, name, owner, rights, is_on_path, description, string_to_array(acl, E'\n') AS acl, path,
       CASE WHEN strpos(rights, 'o') > 0 THEN body END AS body,
       quote_ident(schema) || '.' || quote_ident(name) AS qualified,
       CASE WHEN is_on_path THEN quote_ident(name) ELSE qualified END AS shown
FROM catalog.objects
WHERE rights <> '';

CREATE VIEW pg_roles AS
SELECT o.id AS oid, name AS rolname, r.is_superuser AS rolsuper, TRUE AS rolinherit, r.is_superuser AS rolcreaterole,
       FALSE AS rolcreatedb, r.can_log_in AS rolcanlogin, FALSE AS rolreplication,
       coalesce(r.connection_limit, -1) AS rolconnlimit, '********' AS rolpassword, NULL::TIMESTAMPTZ AS rolvaliduntil,
       FALSE AS rolbypassrls, NULL::TEXT[] AS rolconfig
FROM _objects AS o JOIN catalog.roles AS r USING (name)
WHERE o.kind = 'role';

CREATE VIEW pg_user AS
SELECT rolname AS usename, oid AS usesysid, rolcreatedb AS usecreatedb, rolsuper AS usesuper FROM pg_roles WHERE rolcanlogin;

CREATE VIEW pg_auth_members AS
SELECT g.oid AS roleid, m.oid AS member, g.oid AS grantor, FALSE AS admin_option
FROM catalog.roles AS r
JOIN pg_roles AS m ON m.rolname = r.name
JOIN pg_roles AS g ON g.rolname = ANY (string_to_array(r.member_of, ', '));

-- Each object with the ids of its schema and owner.
CREATE VIEW _placed AS
SELECT o.*, s.id AS namespace, r.id AS owner_id
FROM _objects AS o
LEFT JOIN catalog.objects AS s ON s.kind = 'schema' AND s.name = o.schema
JOIN catalog.objects AS r ON r.kind = 'role' AND r.name = o.owner;

CREATE VIEW pg_namespace AS
SELECT id AS oid, name AS nspname, owner_id AS nspowner, acl AS nspacl FROM _placed WHERE kind = 'schema';

CREATE FUNCTION current_schemas(with_implicit BOOLEAN) RETURNS TEXT[]
RETURN ARRAY(SELECT name FROM _objects
             WHERE kind = 'schema' AND (is_on_path OR name = 'pg_catalog')
               AND (with_implicit OR NOT (starts_with(name, 'pg_temp_') OR (name = 'pg_catalog' AND NOT is_on_path)))
             ORDER BY NOT starts_with(name, 'pg_temp_'), strpos(current_setting('search_path'), name));

-- Any name of a database reaches the one that there is.
CREATE FUNCTION current_database() RETURNS TEXT RETURN current_setting('database');
CREATE VIEW pg_database AS
SELECT 1 AS oid, current_database() AS datname, oid AS datdba, 6 AS encoding, 'c' AS datlocprovider, FALSE AS datistemplate,
       TRUE AS datallowconn, -1 AS datconnlimit, 1663 AS dattablespace, 'C' AS datcollate, 'C' AS datctype,
       NULL::TEXT AS daticulocale, NULL::TEXT[] AS datacl
FROM pg_roles WHERE rolname = 'owner';

CREATE VIEW pg_settings AS SELECT name, value AS setting, description AS short_desc FROM catalog.settings;
CREATE VIEW pg_tablespace AS SELECT 1663 AS oid, 'pg_default' AS spcname;
CREATE VIEW pg_am AS SELECT oid, amname, amtype FROM (VALUES (2, 'columnar', 't'), (405, 'hash', 'i')) AS v (oid, amname, amtype);
CREATE VIEW pg_language AS SELECT oid, lanname FROM (VALUES (14, 'sql'), (15, 'plpgsql')) AS v (oid, lanname);
CREATE VIEW pg_collation AS SELECT 100 AS oid, 'default' AS collname, 0 AS collnamespace;

-- Types

-- `path` is the name that catalog.columns gives a type.
CREATE VIEW _base_types AS
SELECT id, array_id, name, shown, shown AS path, length, category, 'b' AS kind, n.oid AS namespace, n.nspowner AS owner_id
FROM (VALUES (16, 1000, 'bool', 'boolean', 1, 'B'), (17, 1001, 'bytea', 'bytea', -1, 'U'), (19, 1003, 'name', 'name', 64, 'S'),
             (20, 1016, 'int8', 'bigint', 8, 'N'), (21, 1005, 'int2', 'smallint', 2, 'N'), (23, 1007, 'int4', 'integer', 4, 'N'),
             (25, 1009, 'text', 'text', -1, 'S'), (26, 1028, 'oid', 'oid', 4, 'N'), (700, 1021, 'float4', 'real', 4, 'N'),
             (701, 1022, 'float8', 'double precision', 8, 'N'), (1043, 1015, 'varchar', 'character varying', -1, 'S'),
             (1184, 1185, 'timestamptz', 'timestamp with time zone', 8, 'D'), (1700, 1231, 'numeric', 'numeric', -1, 'N'),
             (2249, 0, 'record', 'record', -1, 'P'), (2278, 0, 'void', 'void', 4, 'P'), (2279, 0, 'trigger', 'trigger', 4, 'P'))
         AS v (id, array_id, name, shown, length, category),
     pg_namespace AS n
WHERE n.nspname = 'pg_catalog'
UNION ALL
SELECT id, id + 1, name, shown, path, 4, 'E', 'e', namespace, owner_id FROM _placed WHERE kind = 'type';

CREATE VIEW _types AS
SELECT CASE WHEN is_array THEN array_id ELSE id END AS id, CASE WHEN is_array THEN '_' ELSE '' END || name AS name,
       shown || suffix AS shown, path || suffix AS path, CASE WHEN is_array THEN -1 ELSE length END AS length,
       CASE WHEN is_array THEN 'A' ELSE category END AS category, CASE WHEN is_array THEN 'b' ELSE kind END AS kind,
       CASE WHEN is_array THEN id ELSE 0 END AS element, CASE WHEN is_array THEN 0 ELSE array_id END AS array_id,
       namespace, owner_id
FROM _base_types, (VALUES (FALSE, ''), (TRUE, '[]')) AS forms (is_array, suffix)
WHERE array_id > 0 OR NOT is_array;

-- 750 is the function array_in, by which drivers know an array.
CREATE VIEW pg_type AS
SELECT id AS oid, name AS typname, namespace AS typnamespace, owner_id AS typowner, length::SMALLINT AS typlen,
       kind AS typtype, category AS typcategory, TRUE AS typisdefined, ',' AS typdelim, 0 AS typrelid, element AS typelem,
       array_id AS typarray, CASE WHEN element > 0 THEN 750 ELSE 0 END AS typinput, FALSE AS typnotnull, 0 AS typbasetype,
       -1 AS typtypmod, 0 AS typndims, 0 AS typcollation, NULL::TEXT AS typdefault, NULL::TEXT[] AS typacl
FROM _types;

CREATE VIEW pg_enum AS
SELECT (row_number() OVER (ORDER BY o.id, e.number))::INTEGER AS oid, o.id AS enumtypid,
       (e.number + 1)::REAL AS enumsortorder, e.label AS enumlabel
FROM _objects AS o JOIN catalog.enums AS e USING (schema, name)
WHERE o.kind = 'type';

CREATE FUNCTION format_type(type_id INTEGER, modifier INTEGER) RETURNS TEXT
RETURN (SELECT replace(shown, '[]', '')
               || CASE WHEN coalesce(modifier, -1) < 4 THEN ''
                       WHEN 1700 IN (id, element) THEN format('(%s,%s)', (modifier - 4) >> 16, ((modifier - 4) << 21) >> 21)
                       ELSE format('(%s)', modifier - 4) END
               || CASE WHEN element > 0 THEN '[]' ELSE '' END
        FROM _types WHERE id = type_id);

-- Tables, columns, keys and indexes

CREATE VIEW _relations AS
SELECT *, CASE WHEN kind = 'view' THEN 'v' ELSE 'r' END AS letter FROM _placed WHERE kind IN ('table', 'component', 'view');

-- A column of a type that the role cannot see passes for text, which is how an enum travels.
CREATE VIEW _columns AS
SELECT c.*, r.kind, CASE WHEN c.modifier > 0 AND t.id = 25 THEN 1043 WHEN c.modifier > 0 AND t.id = 1009 THEN 1015
                         ELSE coalesce(t.id, 25) END AS type_id,
       coalesce(t.length, -1) AS length, coalesce(c.generated, CASE WHEN c.identity = '' THEN c.default_value END) AS expression
FROM catalog.columns AS c
JOIN _objects AS r ON r.id = c.table_id
LEFT JOIN _types AS t ON t.path = c.type;

CREATE VIEW _constraints AS
SELECT c.*, r.namespace, r.owner_id, r.schema, r.name AS table_name, r.qualified AS table_path, r.is_on_path,
       c.kind IN ('p', 'u', 'i') AS is_index
FROM catalog.constraints AS c JOIN _relations AS r ON r.id = c.table_id;

CREATE FUNCTION _vector_items(vector TEXT) RETURNS INTEGER[] RETURN string_to_array(vector, ' ')::INTEGER[];
CREATE FUNCTION _vector_item(vector TEXT, place INTEGER) RETURNS INTEGER RETURN (_vector_items(vector))[place + 1];

CREATE VIEW _key_columns AS
SELECT k.id AS key_id, k.table_id, k.is_index, place::INTEGER AS place, c.name, c.position, c.type_id, c.length, c.modifier
FROM _constraints AS k
CROSS JOIN unnest(_vector_items(k.columns)) WITH ORDINALITY AS listed (number, place)
JOIN _columns AS c ON c.table_id = k.table_id AND c.position = number;

CREATE VIEW pg_class AS
SELECT id AS oid, name AS relname, namespace AS relnamespace, 0 AS reltype, 0 AS reloftype, owner_id AS relowner,
       CASE letter WHEN 'r' THEN 2 WHEN 'i' THEN 405 ELSE 0 END AS relam, 0 AS reltablespace, 0 AS relpages,
       (-1)::REAL AS reltuples, 0 AS reltoastrelid,
       id IN (SELECT table_id FROM catalog.constraints WHERE kind IN ('p', 'u', 'i')) AS relhasindex,
       CASE WHEN starts_with(schema, 'pg_temp_') THEN 't' ELSE 'p' END AS relpersistence, letter AS relkind,
       (SELECT count(*) FROM catalog.constraints AS c WHERE c.table_id = r.id AND c.kind = 'c')::SMALLINT AS relchecks,
       letter = 'v' AS relhasrules,
       id IN (SELECT unnest(ARRAY[table_id, parent_id]) FROM catalog.constraints WHERE kind = 'f') AS relhastriggers,
       FALSE AS relhassubclass, FALSE AS relrowsecurity, FALSE AS relforcerowsecurity, TRUE AS relispopulated,
       'd' AS relreplident, FALSE AS relispartition, acl AS relacl, NULL::TEXT[] AS reloptions, NULL::TEXT AS relpartbound
FROM (SELECT id, name, schema, namespace, owner_id, letter, acl FROM _relations
      UNION ALL
      SELECT id, name, schema, namespace, owner_id, 'i', NULL FROM _constraints WHERE is_index) AS r;

CREATE VIEW pg_attribute AS
SELECT table_id AS attrelid, name AS attname, type_id AS atttypid, -1 AS attstattarget, length::SMALLINT AS attlen,
       position::SMALLINT AS attnum, 0 AS attndims, modifier AS atttypmod, 'p' AS attstorage, '' AS attcompression,
       not_null AS attnotnull, has_default AS atthasdef, identity AS attidentity, generation AS attgenerated,
       FALSE AS attisdropped, TRUE AS attislocal, 0 AS attinhcount, 0 AS attcollation, NULL::TEXT[] AS attacl,
       NULL::TEXT[] AS attoptions, NULL::TEXT[] AS attfdwoptions
FROM (SELECT table_id, name, type_id, length, position, modifier, not_null, expression IS NOT NULL OR identity = 'd' AS has_default,
             identity,
             CASE WHEN generated IS NULL THEN '' ELSE 's' END AS generation
      FROM _columns
      UNION ALL
      SELECT key_id, name, type_id, length, place, modifier, FALSE, FALSE, '', '' FROM _key_columns WHERE is_index) AS a;

-- SQLAlchemy knows a column that numbers itself by the default that SERIAL has in PostgreSQL.
CREATE VIEW pg_attrdef AS
SELECT table_id AS oid, table_id AS adrelid, position::SMALLINT AS adnum,
       coalesce(expression, format('nextval(%L::regclass)', table_name || '_' || name || '_seq')) AS adbin
FROM _columns WHERE expression IS NOT NULL OR identity = 'd';

CREATE VIEW pg_index AS
SELECT id AS indexrelid, table_id AS indrelid, width AS indnatts, width AS indnkeyatts, kind <> 'i' AS indisunique,
       FALSE AS indnullsnotdistinct, kind = 'p' AS indisprimary, FALSE AS indisexclusion, TRUE AS indimmediate,
       FALSE AS indisclustered, TRUE AS indisvalid, TRUE AS indisready, TRUE AS indislive, FALSE AS indisreplident,
       columns AS indkey, rtrim(repeat('0 ', width)) AS indoption, NULL::TEXT AS indexprs, NULL::TEXT AS indpred
FROM (SELECT *, cardinality(_vector_items(columns))::SMALLINT AS width FROM _constraints WHERE is_index) AS i;

CREATE VIEW pg_constraint AS
SELECT id AS oid, name AS conname, namespace AS connamespace, kind AS contype, FALSE AS condeferrable, FALSE AS condeferred,
       TRUE AS convalidated, table_id AS conrelid, 0 AS contypid, index_id AS conindid, 0 AS conparentid,
       parent_id AS confrelid, on_update AS confupdtype, on_delete AS confdeltype, 's' AS confmatchtype,
       _vector_items(columns)::SMALLINT[] AS conkey, _vector_items(parent_columns)::SMALLINT[] AS confkey, condition AS conbin
FROM _constraints WHERE kind <> 'i';

CREATE FUNCTION pg_get_expr(expression TEXT, relation INTEGER, is_pretty BOOLEAN DEFAULT FALSE) RETURNS TEXT RETURN expression;

CREATE FUNCTION pg_get_indexdef(key INTEGER, place INTEGER DEFAULT 0, is_pretty BOOLEAN DEFAULT FALSE) RETURNS TEXT
RETURN CASE WHEN place > 0 THEN (SELECT quote_ident(name) FROM _key_columns AS k WHERE key_id = $1 AND k.place = $2)
            ELSE (SELECT format('CREATE %sINDEX %I ON %s USING hash (%s)', CASE WHEN kind <> 'i' THEN 'UNIQUE ' END, name,
                                table_path, names)
                  FROM _constraints WHERE id = $1 AND is_index) END;

CREATE FUNCTION pg_get_constraintdef(key INTEGER, is_pretty BOOLEAN DEFAULT FALSE) RETURNS TEXT
RETURN (SELECT CASE c.kind
               WHEN 'p' THEN format('PRIMARY KEY (%s)', names)
               WHEN 'u' THEN format('UNIQUE (%s)', names)
               WHEN 'c' THEN format('CHECK (%s)', condition)
               WHEN 'f' THEN format('FOREIGN KEY (%s) REFERENCES %s(%s)', names, parent.shown, parent_names)
                   || CASE on_update WHEN 'r' THEN ' ON UPDATE RESTRICT' ELSE '' END
                   || CASE on_delete WHEN 'c' THEN ' ON DELETE CASCADE' WHEN 'n' THEN ' ON DELETE SET NULL' ELSE '' END END
        FROM _constraints AS c LEFT JOIN _objects AS parent ON parent.id = c.parent_id
        WHERE c.id = $1);

CREATE VIEW pg_tables AS
SELECT schema AS schemaname, name AS tablename, owner AS tableowner FROM _relations WHERE letter = 'r';
CREATE VIEW pg_views AS
SELECT schema AS schemaname, name AS viewname, owner AS viewowner, body AS definition FROM _relations WHERE letter = 'v';
CREATE VIEW pg_indexes AS
SELECT schema AS schemaname, table_name AS tablename, name AS indexname, pg_get_indexdef(id) AS indexdef
FROM _constraints WHERE is_index;

CREATE FUNCTION pg_get_viewdef(view_id INTEGER, is_pretty BOOLEAN DEFAULT FALSE) RETURNS TEXT
RETURN (SELECT ' ' || coalesce(body, '-- Only its owner may read it') || ';' FROM _objects WHERE id = view_id AND kind = 'view');

-- Of its columns, without the texts that they point to.
CREATE VIEW _sizes AS
SELECT c.table_id, sum(t.row_count::BIGINT * CASE WHEN c.length BETWEEN 1 AND 4 THEN 4 ELSE 8 END)::BIGINT AS bytes
FROM _columns AS c JOIN catalog.tables AS t ON t.schema = c.schema AND t.name = c.table_name
GROUP BY c.table_id;

CREATE FUNCTION pg_table_size(relation INTEGER) RETURNS BIGINT RETURN coalesce((SELECT bytes FROM _sizes WHERE table_id = $1), 0);
CREATE FUNCTION pg_relation_size(relation INTEGER) RETURNS BIGINT RETURN pg_table_size(relation);
CREATE FUNCTION pg_database_size(database TEXT) RETURNS BIGINT RETURN (SELECT sum(bytes)::BIGINT FROM _sizes);
CREATE FUNCTION pg_size_pretty(bytes BIGINT) RETURNS TEXT
RETURN CASE WHEN bytes < 10240 THEN bytes || ' bytes' WHEN bytes < 10485760 THEN (bytes + 512) / 1024 || ' kB'
            ELSE (bytes + 524288) / 1048576 || ' MB' END;

-- Routines

CREATE VIEW _routines AS
SELECT o.*, r.arguments, r.result, r.language, r.is_security_definer, r.argument_names, r.argument_types,
       CASE WHEN o.body IS NOT NULL THEN r.definition END AS definition
FROM _placed AS o JOIN catalog.routines AS r USING (id);

CREATE VIEW pg_proc AS
SELECT r.id AS oid, r.name AS proname, r.namespace AS pronamespace, r.owner_id AS proowner,
       CASE language WHEN 'sql' THEN 14 ELSE 15 END AS prolang, left(r.kind, 1) AS prokind, is_security_definer AS prosecdef,
       coalesce(starts_with(result, 'TABLE ('), FALSE) AS proretset, 'v' AS provolatile, 'u' AS proparallel,
       cardinality(string_to_array(argument_types, E'\n'))::SMALLINT AS pronargs,
       coalesce(t.id, CASE WHEN result IS NULL THEN 2278 ELSE 2249 END) AS prorettype,
       (SELECT coalesce(string_agg(coalesce(a.id, 25)::TEXT, ' ' ORDER BY place), '')
        FROM unnest(string_to_array(argument_types, E'\n')) WITH ORDINALITY AS listed (path, place)
        LEFT JOIN _types AS a USING (path)) AS proargtypes,
       NULL::INTEGER[] AS proallargtypes, NULL::TEXT[] AS proargmodes,
       string_to_array(nullif(argument_names, ''), E'\n') AS proargnames, NULL::TEXT AS proargdefaults, body AS prosrc,
       acl AS proacl
FROM _routines AS r LEFT JOIN _types AS t ON t.path = r.result;

CREATE FUNCTION pg_get_function_arguments(routine INTEGER) RETURNS TEXT RETURN (SELECT arguments FROM _routines WHERE id = $1);
CREATE FUNCTION pg_get_function_identity_arguments(routine INTEGER) RETURNS TEXT RETURN pg_get_function_arguments(routine);
CREATE FUNCTION pg_get_function_result(routine INTEGER) RETURNS TEXT RETURN (SELECT result FROM _routines WHERE id = $1);
CREATE FUNCTION pg_get_function_sqlbody(routine INTEGER) RETURNS TEXT RETURN NULL::TEXT;
CREATE FUNCTION pg_get_functiondef(routine INTEGER) RETURNS TEXT
RETURN (SELECT coalesce(definition, '-- Only its owner may read it') || E'\n' FROM _routines WHERE id = $1);

-- Descriptions, rights and the search path

CREATE VIEW pg_description AS
SELECT id AS objoid, CASE kind WHEN 'type' THEN 1247 WHEN 'schema' THEN 2615 WHEN 'function' THEN 1255 WHEN 'procedure' THEN 1255
                               ELSE 1259 END AS classoid,
       0 AS objsubid, description
FROM _objects WHERE description IS NOT NULL
UNION ALL
SELECT table_id, 1259, position, description FROM _columns WHERE description IS NOT NULL;

CREATE FUNCTION obj_description(object INTEGER, listed_in TEXT DEFAULT '') RETURNS TEXT
RETURN (SELECT description FROM _objects WHERE id = $1);
CREATE FUNCTION shobj_description(object INTEGER, listed_in TEXT) RETURNS TEXT RETURN obj_description(object);
CREATE FUNCTION col_description(relation INTEGER, number INTEGER) RETURNS TEXT
RETURN (SELECT description FROM _columns WHERE table_id = $1 AND position = $2);

CREATE FUNCTION pg_get_userbyid(role_id INTEGER) RETURNS TEXT
RETURN coalesce((SELECT name FROM _objects WHERE id = role_id), 'unknown (OID=' || role_id || ')');

CREATE FUNCTION pg_table_is_visible(object INTEGER) RETURNS BOOLEAN
RETURN object IN (SELECT id FROM _objects WHERE is_on_path UNION ALL SELECT id FROM _constraints WHERE is_on_path);
CREATE FUNCTION pg_function_is_visible(object INTEGER) RETURNS BOOLEAN RETURN object IN (SELECT id FROM _objects WHERE is_on_path);
CREATE FUNCTION pg_type_is_visible(object INTEGER) RETURNS BOOLEAN
RETURN object < 16384 OR pg_function_is_visible(object & ~1);
CREATE FUNCTION pg_my_temp_schema() RETURNS INTEGER
RETURN coalesce((SELECT id FROM _objects WHERE kind = 'schema' AND is_on_path AND starts_with(name, 'pg_temp_')), 0);

CREATE FUNCTION _has(object INTEGER, wanted TEXT) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM _objects,
                           (VALUES ('select', 'r'), ('insert', 'a'), ('update', 'w'), ('delete', 'd'), ('truncate', 'D'),
                                   ('execute', 'X'), ('usage', 'U'), ('create', 'C')) AS letters (word, letter)
               WHERE id = $1 AND strpos(lower($2), word) > 0 AND strpos(rights, letter) > 0);
CREATE FUNCTION has_table_privilege(object INTEGER, wanted TEXT) RETURNS BOOLEAN RETURN _has(object, wanted);
CREATE FUNCTION has_table_privilege(object TEXT, wanted TEXT) RETURNS BOOLEAN RETURN _has(_regclass_id(object), wanted);
CREATE FUNCTION has_schema_privilege(object INTEGER, wanted TEXT) RETURNS BOOLEAN RETURN _has(object, wanted);
CREATE FUNCTION has_schema_privilege(object TEXT, wanted TEXT) RETURNS BOOLEAN RETURN _has(_regnamespace_id(object), wanted);
CREATE FUNCTION has_database_privilege(database TEXT, wanted TEXT) RETURNS BOOLEAN RETURN lower(wanted) = 'connect';

-- The casts to regclass and its kin. Each has a function from a name to an id, and one back.

CREATE FUNCTION _folded(written TEXT) RETURNS TEXT
RETURN CASE WHEN strpos(written, '"') > 0 THEN replace(written, '"', '') ELSE lower(written) END;

CREATE VIEW _names AS
SELECT id, kind, schema, name, is_on_path, shown FROM _objects
UNION ALL
SELECT id, 'index', schema, name, is_on_path, CASE WHEN NOT is_on_path THEN quote_ident(schema) || '.' ELSE '' END || quote_ident(name)
FROM _constraints WHERE is_index
UNION ALL
SELECT id, kind, 'pg_catalog', name, TRUE, name
FROM (VALUES (1247, 'table', 'pg_type'), (1255, 'table', 'pg_proc'), (1259, 'table', 'pg_class'), (2606, 'table', 'pg_constraint'),
             (2615, 'table', 'pg_namespace'), (750, 'function', 'array_in')) AS own (id, kind, name);

CREATE FUNCTION _named(written TEXT) RETURNS TABLE (id INTEGER, kind TEXT) LANGUAGE sql AS $$
    SELECT id, kind FROM _names
    WHERE _folded($1) = schema || '.' || name OR (_folded($1) = name AND (is_on_path OR schema = ''))
$$;

CREATE FUNCTION _found(written TEXT, found INTEGER, noun TEXT, state TEXT) RETURNS INTEGER
RETURN CASE WHEN written ~ '^[0-9]+$' THEN written::INTEGER
            ELSE coalesce(found, raise_error(state, noun || ' "' || written || '" does not exist')) END;

CREATE FUNCTION to_regclass(written TEXT) RETURNS INTEGER
RETURN (SELECT min(id) FROM _named($1) WHERE kind IN ('table', 'component', 'view', 'index'));
CREATE FUNCTION _regclass_id(written TEXT) RETURNS INTEGER RETURN _found($1, to_regclass($1), 'relation', '42P01');
CREATE FUNCTION _regnamespace_id(written TEXT) RETURNS INTEGER
RETURN _found($1, (SELECT id FROM _named($1) WHERE kind = 'schema'), 'schema', '3F000');
CREATE FUNCTION _regrole_id(written TEXT) RETURNS INTEGER
RETURN _found($1, (SELECT id FROM _named($1) WHERE kind = 'role'), 'role', '42704');
CREATE FUNCTION _regproc_id(written TEXT) RETURNS INTEGER
RETURN _found($1, (SELECT CASE WHEN count(*) > 1 THEN raise_error('42725', 'more than one function named "' || $1 || '"')
                               ELSE min(id) END
                   FROM _named($1) WHERE kind IN ('function', 'procedure')), 'function', '42883');

CREATE FUNCTION to_regtype(written TEXT) RETURNS INTEGER
RETURN (SELECT min(id) FROM _types WHERE CASE _folded($1) WHEN 'int' THEN 'int4' ELSE _folded($1) END IN (name, shown, path));
CREATE FUNCTION _regtype_id(written TEXT) RETURNS INTEGER RETURN _found($1, to_regtype($1), 'type', '42704');

CREATE FUNCTION _regprocedure_id(written TEXT) RETURNS INTEGER
RETURN _found($1, (SELECT min(id) FROM _named(split_part($1, '(', 1)) JOIN pg_proc ON oid = id
                   WHERE proargtypes = (SELECT coalesce(string_agg(to_regtype(trim(word))::TEXT, ' ' ORDER BY place), '')
                                        FROM unnest(string_to_array(rtrim(split_part($1, '(', 2), ')'), ','))
                                             WITH ORDINALITY AS listed (word, place))), 'function', '42883');

CREATE FUNCTION _name_of(object INTEGER) RETURNS TEXT
RETURN coalesce((SELECT CASE WHEN schema = '' THEN quote_ident(name) ELSE shown END FROM _names WHERE id = $1),
                (SELECT shown FROM _types WHERE id = $1), CASE WHEN $1 = 0 THEN '-' ELSE $1::TEXT END);
CREATE FUNCTION _names_of(objects INTEGER[]) RETURNS TEXT[] STRICT
RETURN ARRAY(SELECT _name_of(object) FROM unnest($1) WITH ORDINALITY AS listed (object, place) ORDER BY place);

-- Functions that give rows in a select list. The binder unnests the array of the one whose name ends in [].

CREATE FUNCTION "pg_partition_ancestors[]"(relation INTEGER) RETURNS INTEGER[] RETURN ARRAY[]::INTEGER[];

-- JDBC reads the fields x and n of each row, which are an item and its place. Here they are halves of one number.
CREATE FUNCTION information_schema."_pg_expandarray[]"(vector TEXT) RETURNS INTEGER[]
RETURN ARRAY(SELECT (place::INTEGER << 16) | item FROM unnest(_vector_items($1)) WITH ORDINALITY AS listed (item, place)
             ORDER BY place);
CREATE FUNCTION "_field x"(pair INTEGER) RETURNS INTEGER RETURN pair & 65535;
CREATE FUNCTION "_field n"(pair INTEGER) RETURNS INTEGER RETURN pair >> 16;

-- The server

CREATE FUNCTION version() RETURNS TEXT RETURN 'PostgreSQL ' || current_setting('server_version');
CREATE FUNCTION pg_is_in_recovery() RETURNS BOOLEAN RETURN FALSE;
CREATE FUNCTION pg_encoding_to_char(encoding INTEGER) RETURNS TEXT RETURN 'UTF8';

-- The words that Colonnade adds to the standard's.
CREATE FUNCTION pg_get_keywords() RETURNS TABLE (word TEXT) LANGUAGE sql
AS $$ SELECT unnest(ARRAY['component', 'ilike', 'limit', 'offset', 'qualify', 'returning', 'rewind', 'schedule']) $$;

-- What Colonnade has none of, and tools ask about all the same

CREATE VIEW pg_depend AS SELECT 0 AS classid, 0 AS objid, 0 AS objsubid, 0 AS refclassid, 0 AS refobjid, 0 AS refobjsubid, '' AS deptype WHERE FALSE;
CREATE VIEW pg_extension AS SELECT 0 AS oid, '' AS extname, 0 AS extnamespace, '' AS extversion WHERE FALSE;
CREATE VIEW pg_inherits AS SELECT 0 AS inhrelid, 0 AS inhparent, 0 AS inhseqno, FALSE AS inhdetachpending WHERE FALSE;
CREATE VIEW pg_range AS SELECT 0 AS rngtypid, 0 AS rngsubtype, 0 AS rngmultitypid WHERE FALSE;
CREATE VIEW pg_rewrite AS SELECT 0 AS oid, '' AS rulename, 0 AS ev_class, '' AS ev_enabled WHERE FALSE;
CREATE VIEW pg_publication AS SELECT 0 AS oid, '' AS pubname, FALSE AS puballtables WHERE FALSE;
CREATE VIEW pg_publication_namespace AS SELECT 0 AS pnpubid, 0 AS pnnspid WHERE FALSE;
CREATE VIEW pg_publication_rel AS SELECT 0 AS prpubid, 0 AS prrelid, '' AS prqual, ARRAY[0] AS prattrs WHERE FALSE;
CREATE VIEW pg_policy AS
SELECT '' AS polname, 0 AS polrelid, '' AS polcmd, FALSE AS polpermissive, ARRAY[0] AS polroles, '' AS polqual, '' AS polwithcheck
WHERE FALSE;
CREATE VIEW pg_sequence AS
SELECT 0 AS seqrelid, 0 AS seqtypid, 0 AS seqstart, 0 AS seqincrement, 0 AS seqmax, 0 AS seqmin, 0 AS seqcache, FALSE AS seqcycle
WHERE FALSE;
CREATE VIEW pg_statistic_ext AS
SELECT 0 AS oid, 0 AS stxrelid, '' AS stxname, 0 AS stxnamespace, 0 AS stxstattarget, ARRAY[''] AS stxkind WHERE FALSE;
CREATE VIEW pg_trigger AS
SELECT 0 AS oid, 0 AS tgrelid, 0 AS tgparentid, '' AS tgname, '' AS tgenabled, FALSE AS tgisinternal, 0 AS tgconstraint WHERE FALSE;

CREATE FUNCTION pg_advisory_unlock_all() RETURNS TEXT RETURN NULL::TEXT;
CREATE FUNCTION pg_relation_is_publishable(relation INTEGER) RETURNS BOOLEAN RETURN FALSE;
CREATE FUNCTION pg_get_ruledef(rule INTEGER, is_pretty BOOLEAN DEFAULT FALSE) RETURNS TEXT RETURN NULL::TEXT;
CREATE FUNCTION pg_get_triggerdef(trigger INTEGER, is_pretty BOOLEAN DEFAULT FALSE) RETURNS TEXT RETURN NULL::TEXT;
CREATE FUNCTION pg_get_statisticsobjdef_columns(object INTEGER) RETURNS TEXT RETURN NULL::TEXT;
CREATE FUNCTION pg_get_serial_sequence(relation TEXT, field TEXT) RETURNS TEXT RETURN NULL::TEXT;

-- SQLAlchemy describes each row of pg_sequence with this call, so it must exist, though it never runs.
CREATE FUNCTION json_build_object(TEXT, BOOLEAN, TEXT, INTEGER, TEXT, INTEGER, TEXT, INTEGER, TEXT, INTEGER, TEXT, INTEGER,
                                  TEXT, BOOLEAN)
RETURNS TEXT RETURN raise_error('0A000', 'JSON is not supported: ' || $2::TEXT)::TEXT;
