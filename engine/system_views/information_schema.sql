-- The standard's views of the catalog, over those of pg_catalog.sql.

CREATE VIEW information_schema.schemata AS
SELECT current_database() AS catalog_name, name AS schema_name, owner AS schema_owner FROM _objects WHERE kind = 'schema';

CREATE VIEW information_schema.tables AS
SELECT current_database() AS table_catalog, schema AS table_schema, name AS table_name,
       CASE WHEN letter = 'v' THEN 'VIEW' WHEN starts_with(schema, 'pg_temp_') THEN 'LOCAL TEMPORARY' ELSE 'BASE TABLE' END
           AS table_type,
       CASE WHEN letter = 'v' THEN 'NO' ELSE 'YES' END AS is_insertable_into
FROM _relations;

CREATE VIEW information_schema.views AS
SELECT current_database() AS table_catalog, schema AS table_schema, name AS table_name, body AS view_definition,
       'NO' AS is_updatable
FROM _relations WHERE letter = 'v';

CREATE VIEW information_schema.columns AS
SELECT current_database() AS table_catalog, c.schema AS table_schema, table_name, c.name AS column_name,
       position AS ordinal_position, CASE WHEN generated IS NULL THEN expression END AS column_default,
       CASE WHEN not_null THEN 'NO' ELSE 'YES' END AS is_nullable,
       CASE WHEN t.element > 0 THEN 'ARRAY' WHEN t.kind = 'e' THEN 'USER-DEFINED' ELSE t.shown END AS data_type,
       CASE WHEN type_id = 1043 THEN modifier - 4 END AS character_maximum_length,
       CASE WHEN type_id = 1700 AND modifier > 0 THEN (modifier - 4) >> 16 WHEN type_id = 700 THEN 24 WHEN type_id = 701 THEN 53
            WHEN type_id IN (20, 21, 23) THEN 8 * t.length END AS numeric_precision,
       CASE WHEN type_id = 1700 AND modifier > 0 THEN ((modifier - 4) << 21) >> 21 WHEN type_id IN (20, 21, 23) THEN 0 END
           AS numeric_scale,
       t.name AS udt_name, CASE WHEN identity = '' THEN 'NO' ELSE 'YES' END AS is_identity,
       CASE identity WHEN 'a' THEN 'ALWAYS' WHEN 'd' THEN 'BY DEFAULT' END AS identity_generation,
       CASE WHEN generated IS NULL THEN 'NEVER' ELSE 'ALWAYS' END AS is_generated, generated AS generation_expression
FROM _columns AS c JOIN _types AS t ON t.id = c.type_id;

CREATE VIEW information_schema.table_constraints AS
SELECT current_database() AS constraint_catalog, schema AS constraint_schema, name AS constraint_name,
       current_database() AS table_catalog, schema AS table_schema, table_name,
       CASE kind WHEN 'p' THEN 'PRIMARY KEY' WHEN 'u' THEN 'UNIQUE' WHEN 'f' THEN 'FOREIGN KEY' ELSE 'CHECK' END AS constraint_type
FROM _constraints WHERE kind <> 'i';

CREATE VIEW information_schema.key_column_usage AS
SELECT current_database() AS constraint_catalog, k.schema AS constraint_schema, k.name AS constraint_name,
       current_database() AS table_catalog, k.schema AS table_schema, k.table_name, c.name AS column_name,
       c.place AS ordinal_position
FROM _constraints AS k JOIN _key_columns AS c ON c.key_id = k.id
WHERE k.kind <> 'i';

-- For a foreign key, these are the columns that it refers to.
CREATE VIEW information_schema.constraint_column_usage AS
SELECT current_database() AS table_catalog, i.schema AS table_schema, i.table_name, c.name AS column_name,
       current_database() AS constraint_catalog, k.schema AS constraint_schema, k.name AS constraint_name
FROM _constraints AS k JOIN _constraints AS i ON i.id = k.index_id JOIN _key_columns AS c ON c.key_id = i.id
WHERE k.kind <> 'i';

CREATE VIEW information_schema.referential_constraints AS
SELECT current_database() AS constraint_catalog, k.schema AS constraint_schema, k.name AS constraint_name,
       i.schema AS unique_constraint_schema, i.name AS unique_constraint_name,
       CASE k.on_update WHEN 'r' THEN 'RESTRICT' ELSE 'NO ACTION' END AS update_rule,
       CASE k.on_delete WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' ELSE 'NO ACTION' END AS delete_rule
FROM _constraints AS k LEFT JOIN _constraints AS i ON i.id = k.index_id
WHERE k.kind = 'f';

CREATE VIEW information_schema.routines AS
SELECT current_database() AS routine_catalog, schema AS routine_schema, name AS routine_name, name || '_' || id AS specific_name,
       upper(kind) AS routine_type, result AS data_type, body AS routine_definition
FROM _routines;

GRANT SELECT ON ALL TABLES IN SCHEMA pg_catalog, information_schema TO PUBLIC;
