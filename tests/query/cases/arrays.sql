SELECT ARRAY[1, 2, NULL], ARRAY['a', 'b c', '', 'null', 'q"\', NULL], '{}'::INT[], ARRAY[]::TEXT[], ARRAY[true, false]
SELECT '{ 1 , 2 }'::BIGINT[], '{"a,b", c d ,\N\U\L\L,NULL,"NULL",""}'::TEXT[], ARRAY['\x0001'::BYTEA, '']
SELECT ARRAY[1, 2::BIGINT], pg_typeof(ARRAY[1, 2::BIGINT]), ARRAY['-0'::FLOAT8, 'NaN', '-inf', 1e300]
SELECT '{1,2'::INT[]
SELECT '{1,,2}'::INT[]
SELECT '{1,}'::TEXT[]
SELECT '{1} x'::TEXT[]
SELECT '{"a"b}'::TEXT[]
SELECT '1'::INT[]
SELECT '{x}'::INT[]
SELECT ARRAY[]
SELECT ARRAY[1, 'a'::TEXT]
SELECT (1)[1]
SELECT 1 = ANY (1)
SELECT ARRAY[70000]::SMALLINT[]
SELECT ARRAY['1', '2']::INT[], ARRAY[1, 2]::TEXT[], '{1,2}'::TEXT[]::INT[], ARRAY[true]::BOOL[]::TEXT[], '{abc}'::VARCHAR(2)[]
CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad')
CREATE TABLE t (id INTEGER PRIMARY KEY, a INTEGER[], s TEXT[] DEFAULT '{x}', m mood[], CHECK (id <> ALL (ARRAY[98, 99])))
INSERT INTO t VALUES (1, '{3,1,2}', '{a,b}', '{glad,sad}'), (2, '{}', '{}', NULL), (3, NULL, NULL, '{ok}')
INSERT INTO t VALUES (4, '{3,NULL}', '{a,NULL}', '{}'), (5, '{3}', '{ab}', '{sad}'), (6, '{-3,9}', '{a,""}', '{ok,ok}')
INSERT INTO t (id, a) VALUES (7, ARRAY[3::BIGINT]) RETURNING *
INSERT INTO t (id) VALUES (99)
SELECT * FROM t ORDER BY a, id
SELECT id FROM t ORDER BY s DESC, id
SELECT id, m[1] FROM t ORDER BY m, id
SELECT a, count(*), min(s), max(s) FROM t GROUP BY a ORDER BY 1
SELECT ARRAY[id % 2]::INTEGER[], count(*) FROM t GROUP BY ARRAY[id % 2] ORDER BY 1
SELECT x.id, y.id FROM t AS x JOIN t AS y USING (a) ORDER BY 1, 2
CREATE UNIQUE INDEX ON t (s)
UPDATE t SET s = '{ab}' WHERE id = 1
SELECT id FROM t WHERE s = '{a,b}'
SELECT a[0], a[1], a[2], a[4], a[NULL], a[2:], a[:1], a[2:1], a[-5:9], cardinality(a), array_length(a, 1) FROM t ORDER BY id
SELECT array_lower(a, 1), array_upper(a, 1), array_length(a, 2), array_position(a, 3), array_position(a, NULL) FROM t ORDER BY id
SELECT a || 1, 1 || a, a || a, a || '{5}', a || NULL, array_append(a, NULL), array_prepend(id, a) FROM t ORDER BY id
SELECT array_remove(a, 3), array_remove(s, NULL), a @> '{3}', a <@ '{1,2,3}', a && ARRAY[9, NULL], a @> a FROM t ORDER BY id
SELECT 3 = ANY (a), 1 = ANY (a), NULL = ANY (a), 1 <> ALL (a), id < ALL (a), id > SOME (a), 'ok' = ANY (m) FROM t ORDER BY id
SELECT id FROM t WHERE id = ANY ('{1,5,5,NULL}') ORDER BY 1
SELECT id FROM t WHERE id <> ALL (ARRAY[1, 2]) AND NOT 1 = ANY (a) ORDER BY 1
SELECT 1 = ANY (NULL), 1 = ANY ('{}'), NULL::INT = ANY ('{}'), 1 = ALL ('{}'), 1 = ANY ((SELECT a FROM t WHERE id = 1)::INT[])
SELECT array_agg(id ORDER BY id DESC), array_agg(a[1] ORDER BY id), array_agg(DISTINCT a[1]), array_agg(id) FILTER (WHERE false) FROM t
SELECT array_agg(DISTINCT s[1] ORDER BY s[1] DESC), array_agg(m[1] ORDER BY id) FROM t
SELECT array_agg(a[1]) OVER (ORDER BY id ROWS 1 PRECEDING) FROM t ORDER BY id
SELECT ARRAY(SELECT id FROM t ORDER BY a DESC, id), ARRAY(SELECT id FROM t WHERE false), ARRAY(VALUES ('a'), (NULL))
SELECT ARRAY(SELECT id FROM t WHERE id < o.id ORDER BY id DESC LIMIT 2), ARRAY(SELECT unnest(a) ORDER BY 1) FROM t AS o ORDER BY id
SELECT id, unnest(a) FROM t ORDER BY 1, 2
SELECT id, u.* FROM t LEFT JOIN unnest(s) WITH ORDINALITY AS u ON true ORDER BY 1, ordinality
SELECT * FROM unnest(ARRAY[1, 2, 3], ARRAY['a']) WITH ORDINALITY AS u (n, s, place)
SELECT * FROM generate_series(9, 5, -2) WITH ORDINALITY
SELECT id, g.* FROM t, generate_series(id, 3) WITH ORDINALITY AS g ORDER BY 1, 2
SELECT id, generate_subscripts(a, 1) FROM t ORDER BY 1, 2
CREATE FUNCTION ids(most INTEGER) RETURNS TABLE (id INTEGER, s TEXT[]) LANGUAGE sql AS 'SELECT id, s FROM t WHERE id <= most ORDER BY id DESC'
SELECT * FROM ids(3) WITH ORDINALITY ORDER BY ordinality
CREATE FUNCTION total(v BIGINT[]) RETURNS BIGINT RETURN (SELECT sum(x) FROM unnest(v) AS x)
SELECT total(a), total('{1,2}') FROM t ORDER BY id
SELECT string_to_array('a,b,,c,', ','), string_to_array('', ','), string_to_array('aé', NULL), string_to_array('ab', '')
SELECT string_to_array('a--b--', '--', 'b'), string_to_array(NULL, ','), string_to_array('a,,b', ',', '')
SELECT array_to_string(a, ','), array_to_string(s, '', '*'), array_to_string(m, NULL), a::TEXT, concat(s) FROM t ORDER BY id
DO $$ DECLARE v TEXT[] := '{}'; BEGIN FOR i IN 1..3 LOOP v := v || i::TEXT; END LOOP; UPDATE t SET s = v WHERE id = 2; END $$
SELECT s FROM t WHERE id = 2
WITH RECURSIVE p (path) AS (SELECT ARRAY[1] UNION ALL SELECT path || id FROM p, t WHERE id < 4 AND id <> ALL (path)) SELECT * FROM p ORDER BY 1
