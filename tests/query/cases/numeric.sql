SELECT count(*) / sum(count(*)) OVER () FROM generate_series(1, 4) AS n GROUP BY n
SELECT floor(0.29 * 100), round(2.5), round(1 / 2.0), round(1.5::NUMERIC, 2), round(-2.5), 2.5::INT, (-0.5)::BIGINT
SELECT 1.50, -0.0, .5, 5., 1e3, 1.5e-3, 12345678901234567890123, -9223372036854775809, 0.000, 1e-100 > 0, 00.10
SELECT pg_typeof(1.5), pg_typeof(1.5 + 1::REAL), pg_typeof(1.5 * 2), pg_typeof(round(1)), pg_typeof(round(1, 1))
SELECT pg_typeof(2 ^ 2), pg_typeof(2 ^ 2.0), pg_typeof(coalesce(1.5, 1::REAL)), pg_typeof(nullif(1, 1.5)), pg_typeof(div(7, 2))
SELECT pg_typeof(sum(1)), pg_typeof(sum(1::BIGINT)), pg_typeof(avg(1)), pg_typeof(avg(1::REAL)), pg_typeof(stddev(1))
SELECT ' +1.5e+2 '::NUMERIC, '-.5'::DECIMAL, 0.1::FLOAT8::NUMERIC, 1e20::FLOAT8::NUMERIC, 0.1::REAL::NUMERIC, 0.1::REAL
SELECT '1.5.2'::NUMERIC
SELECT ''::NUMERIC
SELECT '1e'::NUMERIC
SELECT 1.5 / 0
SELECT 1.5 % 0
SELECT 3e9::INTEGER
SELECT 9223372036854775807.5::BIGINT
SELECT 1e400::FLOAT8
SELECT 999.995::NUMERIC(5, 2)
SELECT 1::NUMERIC(0)
SELECT 1.5 & 1
SELECT sqrt(-1.0)
SELECT ln(0.0)
SELECT log(1.0, 5)
SELECT 0.0 ^ -1
SELECT (-8.0) ^ 0.5
SELECT 999.994::NUMERIC(5, 2), 1.5::NUMERIC(3), 1250::NUMERIC(3, -2), 0.00123::NUMERIC(2, 4), 0::NUMERIC(1, 1), '{1.25}'::NUMERIC(2, 1)[]
SELECT 1 / 3.0, 2 / 3.0, 1e10 / 3, 1e-10 / 3, 0 / 7.0, 12345.678 / 0.001, 1e30 / 7e-30, 9999 / 9999.0, 1 / 99999999999999999999.0
SELECT 7.5 % 2, -7.5 % 2, 7 % -2.25, mod(1e25, 7), div(-7.5, 2), div(7, 2) / 2, 1e40 - 1, 0.1 + 0.2, 1.10 * 1.10, - (1.5 - 1.5)
SELECT round(1234.5678, n), trunc(-1234.5678, n), round(-0.05, n), round(9999.9999, n) FROM generate_series(-5, 6) AS n
SELECT ceil(x), floor(x), sign(x), abs(x), trunc(x) FROM unnest('{-1.5,-1.0,-0.00001,0,0.00001,1.0,9999.5}'::NUMERIC[]) AS x
SELECT sqrt(2.0), sqrt(0.0), sqrt(1e-30), sqrt(1e41), sqrt(144.0), sqrt(2 / 3.0), sqrt(2.00000000000000000000000000000000000000001)
SELECT stddev_pop(x), sqrt(25825050648::NUMERIC * 25825050649) FROM (VALUES (0), (51650101297)) AS v (x)
SELECT ln(2.0), ln(1.0), ln(1.0001), log(1000.0), log(2, 8), log(2.0), exp(1.0), exp(-3.5), exp(10.0), exp(0.0), log10(0.001)
SELECT 2.0 ^ 10, 1.5 ^ -2, (-2.0) ^ 3, 0.0 ^ 0, 0.0 ^ 2, 0.0 ^ 2.5, 2 ^ 0.5, 10.0 ^ 40, 1.05 ^ 30, 9.0 ^ 1.5, round(1.0001 ^ 10000, 14)
SELECT width_bucket(x, 0, 0.9, 3), width_bucket(x, 0.9, 0, 3) FROM unnest('{-1,0,0.3,0.6,0.89,0.9,2}'::NUMERIC[]) AS x
CREATE TABLE t (id INTEGER PRIMARY KEY, n NUMERIC, p NUMERIC(6, 2) DEFAULT 1, g BIGINT)
INSERT INTO t VALUES (1, 1.5, 1.005, 9223372036854775807), (2, 1.50, -3, 9223372036854775807), (3, -1.5, '2.5', 5), (4, 0, 0.1::FLOAT8, -7)
INSERT INTO t (id, n) VALUES (5, -1.5001), (6, 10000), (7, 9999.99), (8, NULL), (9, -10000), (10, 0.00001), (11, -0.00001)
INSERT INTO t (id, p) VALUES (12, 10000)
SELECT * FROM t ORDER BY n, id
SELECT n * 1.000, count(*) FROM t WHERE id <> 2 GROUP BY n ORDER BY 1 DESC
SELECT count(DISTINCT n), sum(n), avg(n), min(n), max(p), sum(p), avg(p), cardinality(array_agg(DISTINCT n)) FROM t
SELECT sum(g), avg(g), sum(DISTINCT g), avg(DISTINCT g), sum(g) FILTER (WHERE id > 2) / 4, sum(id::BIGINT)::INTEGER FROM t
SELECT sum(g)::BIGINT FROM t
SELECT sum(g) OVER (ORDER BY id), sum(n) OVER (ORDER BY id ROWS 2 PRECEDING), avg(p) OVER (PARTITION BY n) FROM t ORDER BY id
SELECT var_pop(id), stddev(id), variance(n), stddev_pop(p), stddev(g), var_samp(DISTINCT id - 3), stddev(1), var_pop(1.5) FROM t
SELECT x.id, y.id FROM t AS x JOIN t AS y USING (n) ORDER BY 1, 2
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY n), percentile_cont(0.1) WITHIN GROUP (ORDER BY id DESC), corr(id, p) FROM t
SELECT id % 2, percentile_cont((id % 2) / 2.0) WITHIN GROUP (ORDER BY n) FILTER (WHERE id > 3), corr(n, id)::REAL FROM t GROUP BY id % 2 ORDER BY 1
SELECT percentile_cont(NULL::FLOAT8) WITHIN GROUP (ORDER BY id), percentile_cont(1) WITHIN GROUP (ORDER BY id), corr(id, 1) FROM t
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY id), corr(id, id), sum(n), avg(id), stddev(id) FROM t WHERE false
SELECT corr(n, id) OVER (ORDER BY id ROWS 3 PRECEDING) FROM t ORDER BY id
SELECT percentile_cont(2) WITHIN GROUP (ORDER BY id) FROM t
SELECT percentile_cont(id) WITHIN GROUP (ORDER BY id) FROM t
SELECT percentile_cont(0.5) FROM t
SELECT sum(1) WITHIN GROUP (ORDER BY id) FROM t
SELECT abs(1) WITHIN GROUP (ORDER BY id) FROM t
CREATE UNIQUE INDEX ON t (n)
CREATE INDEX ON t (n)
SELECT id FROM t WHERE n = 1.500 OR n IN (0, 1e4) ORDER BY 1
UPDATE t SET n = 1.5000 WHERE id = 1
SELECT n, n::TEXT, ARRAY[n], ARRAY[n] = '{1.5}', n::INTEGER, n::FLOAT8 FROM t ORDER BY id
SELECT id < 2.5, id <= 2.5, id > 2.5, id >= 2.5, 2.5 < id, 2.5 <= id, 2.0 > id, 2.0 >= id, id = 2.0, id < 1e30, id > n FROM t ORDER BY id
SELECT id FROM t WHERE id > (SELECT avg(id) FROM t) ORDER BY id LIMIT 2.5
SELECT 0.1::REAL IN (0.1, 0.2), 0.1::REAL = 0.1, 2 = ANY ('{1.5,2.0}'::NUMERIC[]), '{1.5,2.5}'::NUMERIC[]::INT[]
DO $$ DECLARE v NUMERIC(4, 1) := 1.25; w NUMERIC := 2.50; BEGIN UPDATE t SET n = v * w WHERE id = 8; END $$
SELECT n FROM t WHERE id = 8
