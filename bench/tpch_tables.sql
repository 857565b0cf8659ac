-- Tables of TPC-H's shapes, in SQL that DuckDB runs too. The table `scale` gives the number of suppliers, which is
-- 1,000 at scale 0.1. Money is in cents, rates are in percent, and a date counts days, 360 to a year.
CREATE TABLE dice AS
SELECT n::INTEGER AS n, a::INTEGER AS a, b::INTEGER AS b, ((b * b + n) % 2147483587)::INTEGER AS c, suppliers AS s
FROM (SELECT *, (a * a + n) % 2147483629 AS b
      FROM (SELECT *, (n::BIGINT * n % 2147483647 * 48271 + n::BIGINT * 2654435761) % 2147483647 AS a
            FROM scale, generate_series(0, 1050 * suppliers - 1) AS numbers (n)) AS once) AS twice
ORDER BY n;

CREATE TABLE region AS SELECT n AS r_key, 'region ' || n::TEXT AS r_name FROM dice WHERE n < 5;
CREATE TABLE nation AS SELECT n AS n_key, 'nation ' || n::TEXT AS n_name, n % 5 AS n_region FROM dice WHERE n < 25;

CREATE TABLE supplier AS
SELECT n AS s_key, 'supplier ' || n::TEXT AS s_name, b % 25 AS s_nation, c % 1100000 - 100000 AS s_balance,
       'ships ' || a::TEXT || CASE WHEN a % 200 = 0 THEN ' buyers often complain' ELSE ' crates on time' END AS s_comment
FROM dice WHERE n < s;

CREATE TABLE customer AS
SELECT n AS c_key, 'customer ' || n::TEXT AS c_name, c % 25 AS c_nation, b % 1100000 - 100000 AS c_balance,
       (10 + c % 25)::TEXT || '-' || a::TEXT AS c_phone, 'segment ' || (a % 5)::TEXT AS c_segment
FROM dice WHERE n < 15 * s;

CREATE TABLE part AS
SELECT n AS p_key, 'hue' || (10 + a % 90)::TEXT || ' hue' || (10 + b % 90)::TEXT || ' hue' || (10 + c % 90)::TEXT
         || ' hue' || (10 + a / 90 % 90)::TEXT || ' hue' || (10 + b / 90 % 90)::TEXT AS p_name,
       'brand ' || (c / 90 % 25)::TEXT AS p_brand, 1 + a / 8100 % 50 AS p_size,
       'grade' || (b / 8100 % 6)::TEXT || ' finish' || (b / 48600 % 5)::TEXT || ' metal' || (c / 2250 % 5)::TEXT AS p_type,
       'box ' || (c / 11250 % 40)::TEXT AS p_container
FROM dice WHERE n < 20 * s;

CREATE TABLE partsupp AS
SELECT n / 4 AS ps_part, (n / 4 + n % 4 * (s / 4)) % s AS ps_supplier, 1 + b % 9999 AS ps_available,
       100 + c % 99900 AS ps_cost
FROM dice WHERE n < 80 * s;

-- A third of the customers never order.
CREATE TABLE orders AS
SELECT 4 * n AS o_key, b % (5 * s) * 3 + 1 + a % 2 AS o_customer, c % 2400 AS o_date, 90000 + a % 40000000 AS o_total,
       CASE WHEN c % 2400 < 1200 THEN 'F' ELSE 'O' END AS o_status, 'priority ' || (a / 2 % 5)::TEXT AS o_priority,
       'leave ' || b::TEXT || CASE WHEN c / 2400 % 10 = 0 THEN ' unusual' ELSE ' regular' END || ' parcels at the '
         || CASE WHEN a / 10 % 9 = 0 THEN 'returns' ELSE 'loading' END || ' desk' AS o_comment, 1 + b / 15000 % 7 AS o_lines
FROM dice WHERE n < 150 * s;

CREATE TABLE lineitem AS
SELECT o_key AS l_order, n % 7 AS l_number, a % (20 * s) AS l_part, (a % (20 * s) + b % 4 * (s / 4)) % s AS l_supplier,
       1 + c % 50 AS l_quantity, (1 + c % 50) * (90000 + a % (20 * s))::BIGINT AS l_price, b / 4 % 11 AS l_discount,
       b / 44 % 9 AS l_tax, o_date + 1 + c / 50 % 121 AS l_shipped, o_date + 30 + b / 396 % 61 AS l_promised,
       o_date + 2 + c / 50 % 121 + c / 6050 % 30 AS l_received,
       CASE WHEN o_date > 1200 THEN 'N' WHEN a / 20000 % 2 = 0 THEN 'R' ELSE 'A' END AS l_flag, o_status AS l_status,
       'mode ' || (a / 40000 % 7)::TEXT AS l_mode, 'handling ' || (a / 280000 % 4)::TEXT AS l_handling
FROM dice JOIN orders ON o_key = n / 7 * 4 WHERE n % 7 < o_lines
ORDER BY n;

DROP TABLE dice;
