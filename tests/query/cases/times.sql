SELECT '2024-02-29'::TIMESTAMPTZ, '2024-2-9 1:2'::TIMESTAMPTZ, TIMESTAMPTZ '1999-12-31T23:59:59.9999996Z', 'epoch'::TIMESTAMPTZ
SELECT TIMESTAMP WITH TIME ZONE '2024-01-01 00:00:00.120+05:45', '0001-01-01 00:00 -0330'::TIMESTAMP(6) WITH TIME ZONE
SELECT ' 2024-12-31 24:00:00 UTC '::TIMESTAMPTZ, '2024-01-01 10:00:10+2'::TIMESTAMPTZ, '{infinity,-infinity,2024-01-01}'::TIMESTAMPTZ[]
SELECT '2023-02-29'::TIMESTAMPTZ
SELECT '2024-13-01'::TIMESTAMPTZ
SELECT '2024-01-01 24:00:01'::TIMESTAMPTZ
SELECT '2024-01-01 10:60'::TIMESTAMPTZ
SELECT '2024-01-01 10:00+16'::TIMESTAMPTZ
SELECT '0000-01-01'::TIMESTAMPTZ
SELECT 'soon'::TIMESTAMPTZ
SELECT 1::TIMESTAMPTZ
SELECT now()::BIGINT
SELECT now() + 1
SELECT extract(weekday FROM now())
CREATE TABLE t (id INTEGER, at TIMESTAMPTZ DEFAULT now() UNIQUE)
INSERT INTO t VALUES (1, '2021-01-03 04:05:06.789012'), (2, '2024-12-30 23:59:59+00'), (3, '1969-07-20 20:17:40.5'), (4, NULL), (5, '2000-01-01')
SELECT * FROM t WHERE at BETWEEN '1900-01-01' AND now() ORDER BY at DESC
SELECT min(at), max(at), count(DISTINCT at), array_agg(at ORDER BY id) FROM t
SELECT extract(YEAR FROM at), extract('month' FROM at), extract(day FROM at), extract(hour FROM at), extract(minutes FROM at) FROM t ORDER BY id
SELECT extract(second FROM at), extract(milliseconds FROM at), extract(microseconds FROM at), extract(epoch FROM at) FROM t ORDER BY id
SELECT date_part(f, at) FROM t, unnest('{week,quarter,decade,century,millennium,isoyear,dow,isodow,doy,epoch,timezone}'::TEXT[]) AS f ORDER BY id, f
SELECT date_trunc(f, at) FROM t, unnest('{microseconds,milliseconds,second,minute,hour,day,week,month,quarter,year}'::TEXT[]) AS f ORDER BY id, f
SELECT to_timestamp(0), to_timestamp(1700000000.25), to_timestamp(extract(epoch FROM at) + 86400) FROM t ORDER BY id
BEGIN; INSERT INTO t (id) VALUES (6); SELECT at = now(), at = current_timestamp FROM t WHERE id = 6; COMMIT
SELECT at < now(), extract(epoch FROM now()) - extract(epoch FROM at) < 600 FROM t WHERE id = 6
