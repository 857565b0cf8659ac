-- Q1, totals of what has shipped
SELECT l_flag, l_status, sum(l_quantity), sum(l_price), sum(l_price * (100 - l_discount)),
       sum(l_price * (100 - l_discount) * (100 + l_tax)), floor(avg(l_quantity))::BIGINT, floor(avg(l_price))::BIGINT,
       floor(avg(l_discount))::BIGINT, count(*)
FROM lineitem WHERE l_shipped <= 2430 GROUP BY l_flag, l_status ORDER BY 1, 2;
-- Q2, the cheapest supplier
SELECT s_balance, s_name, n_name, p_key, s_comment FROM part, supplier, partsupp, nation, region
WHERE p_key = ps_part AND s_key = ps_supplier AND p_size = 15 AND p_type LIKE '%metal2' AND s_nation = n_key
  AND n_region = r_key AND r_name = 'region 3'
  AND ps_cost = (SELECT min(ps_cost) FROM partsupp, supplier, nation, region
                 WHERE p_key = ps_part AND s_key = ps_supplier AND s_nation = n_key AND n_region = r_key
                   AND r_name = 'region 3')
ORDER BY 1 DESC, 3, 2, 4 LIMIT 100;
-- Q3, the dearest open orders
SELECT l_order, sum(l_price * (100 - l_discount)), o_date FROM customer, orders, lineitem
WHERE c_segment = 'segment 1' AND c_key = o_customer AND l_order = o_key AND o_date < 1155 AND l_shipped > 1155
GROUP BY l_order, o_date ORDER BY 2 DESC, 3, 1 LIMIT 10;
-- Q4, late orders by priority
SELECT o_priority, count(*) FROM orders
WHERE o_date >= 540 AND o_date < 630 AND EXISTS (SELECT 1 FROM lineitem WHERE l_order = o_key AND l_promised < l_received)
GROUP BY o_priority ORDER BY 1;
-- Q5, trade within nations
SELECT n_name, sum(l_price * (100 - l_discount)) FROM customer, orders, lineitem, supplier, nation, region
WHERE c_key = o_customer AND l_order = o_key AND l_supplier = s_key AND c_nation = s_nation AND s_nation = n_key
  AND n_region = r_key AND r_name = 'region 2' AND o_date >= 720 AND o_date < 1080
GROUP BY n_name ORDER BY 2 DESC;
-- Q6, the cost of discounts
SELECT sum(l_price * l_discount) FROM lineitem
WHERE l_shipped >= 720 AND l_shipped < 1080 AND l_discount BETWEEN 5 AND 7 AND l_quantity < 24;
-- Q7, trade between two nations
SELECT seller.n_name, buyer.n_name, l_shipped / 360, sum(l_price * (100 - l_discount))
FROM supplier, lineitem, orders, customer, nation AS seller, nation AS buyer
WHERE s_key = l_supplier AND o_key = l_order AND c_key = o_customer AND s_nation = seller.n_key AND c_nation = buyer.n_key
  AND (seller.n_name = 'nation 6' AND buyer.n_name = 'nation 7' OR seller.n_name = 'nation 7' AND buyer.n_name = 'nation 6')
  AND l_shipped BETWEEN 1080 AND 1799
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;
-- Q8, a nation's share of a market
SELECT o_date / 360, 10000 * sum(CASE WHEN seller.n_name = 'nation 2' THEN l_price * (100 - l_discount) ELSE 0 END)::BIGINT
                     / sum(l_price * (100 - l_discount))::BIGINT
FROM part, supplier, lineitem, orders, customer, nation AS buyer, nation AS seller, region
WHERE p_key = l_part AND s_key = l_supplier AND l_order = o_key AND o_customer = c_key AND c_nation = buyer.n_key
  AND buyer.n_region = r_key AND r_name = 'region 1' AND s_nation = seller.n_key AND o_date BETWEEN 1080 AND 1799
  AND p_type = 'grade4 finish0 metal3'
GROUP BY 1 ORDER BY 1;
-- Q9, profit on one colour
SELECT n_name, o_date / 360, sum(l_price * (100 - l_discount) - 100 * ps_cost * l_quantity)
FROM part, supplier, lineitem, partsupp, orders, nation
WHERE s_key = l_supplier AND ps_supplier = l_supplier AND ps_part = l_part AND p_key = l_part AND o_key = l_order
  AND s_nation = n_key AND p_name LIKE '%hue42%'
GROUP BY 1, 2 ORDER BY 1, 2 DESC;
-- Q10, who returns the most
SELECT c_key, c_name, sum(l_price * (100 - l_discount)), c_balance, n_name, c_phone FROM customer, orders, lineitem, nation
WHERE c_key = o_customer AND l_order = o_key AND o_date >= 630 AND o_date < 720 AND l_flag = 'R' AND c_nation = n_key
GROUP BY c_key, c_name, c_balance, c_phone, n_name ORDER BY 3 DESC, 1 LIMIT 20;
-- Q11, a nation's main stock
SELECT ps_part, sum(ps_cost * ps_available) FROM partsupp, supplier, nation
WHERE ps_supplier = s_key AND s_nation = n_key AND n_name = 'nation 7' GROUP BY ps_part
HAVING sum(ps_cost * ps_available) > (SELECT sum(ps_cost * ps_available) / 2000 FROM partsupp, supplier, nation
                                      WHERE ps_supplier = s_key AND s_nation = n_key AND n_name = 'nation 7')
ORDER BY 2 DESC, 1;
-- Q12, late lines by mode
SELECT l_mode, sum(CASE WHEN o_priority = 'priority 0' OR o_priority = 'priority 1' THEN 1 ELSE 0 END),
       sum(CASE WHEN o_priority <> 'priority 0' AND o_priority <> 'priority 1' THEN 1 ELSE 0 END)
FROM orders, lineitem
WHERE o_key = l_order AND l_mode IN ('mode 2', 'mode 5') AND l_promised < l_received AND l_shipped < l_promised
  AND l_received >= 720 AND l_received < 1080
GROUP BY l_mode ORDER BY 1;
-- Q13, customers by their orders
SELECT placed, count(*)
FROM (SELECT c_key, count(o_key) AS placed
      FROM customer LEFT JOIN orders ON c_key = o_customer AND o_comment NOT LIKE '%unusual%returns%'
      GROUP BY c_key) AS counts
GROUP BY placed ORDER BY 2 DESC, 1 DESC;
-- Q14, one grade's share
SELECT 10000 * sum(CASE WHEN p_type LIKE 'grade5%' THEN l_price * (100 - l_discount) ELSE 0 END)::BIGINT
       / sum(l_price * (100 - l_discount))::BIGINT
FROM lineitem, part WHERE l_part = p_key AND l_shipped >= 1320 AND l_shipped < 1350;
-- Q15, the best supplier
WITH sales AS (SELECT l_supplier, sum(l_price * (100 - l_discount)) AS total FROM lineitem
               WHERE l_shipped >= 1440 AND l_shipped < 1530 GROUP BY l_supplier)
SELECT s_key, s_name, total FROM supplier, sales WHERE s_key = l_supplier AND total = (SELECT max(total) FROM sales)
ORDER BY 1;
-- Q16, suppliers of each kind of part
SELECT p_brand, p_type, p_size, count(DISTINCT ps_supplier) FROM partsupp, part
WHERE p_key = ps_part AND p_brand <> 'brand 19' AND p_type NOT LIKE 'grade2 finish3%'
  AND p_size IN (2, 8, 13, 21, 27, 34, 41, 48)
  AND ps_supplier NOT IN (SELECT s_key FROM supplier WHERE s_comment LIKE '%buyers%complain%')
GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3;
-- Q17, small orders
SELECT coalesce(sum(l_price), 0)::BIGINT / 7 FROM lineitem, part
WHERE p_key = l_part AND p_brand = 'brand 7' AND p_container = 'box 17'
  AND 5 * l_quantity < (SELECT avg(l_quantity) FROM lineitem WHERE l_part = p_key);
-- Q18, large orders
SELECT c_name, c_key, o_key, o_date, o_total, sum(l_quantity) FROM customer, orders, lineitem
WHERE o_key IN (SELECT l_order FROM lineitem GROUP BY l_order HAVING sum(l_quantity) > 300)
  AND c_key = o_customer AND o_key = l_order
GROUP BY 1, 2, 3, 4, 5 ORDER BY 5 DESC, 4, 3 LIMIT 100;
-- Q19, three kinds of sale
SELECT coalesce(sum(l_price * (100 - l_discount)), 0) FROM lineitem, part
WHERE p_key = l_part AND p_brand = 'brand 1' AND p_container IN ('box 0', 'box 1', 'box 2', 'box 3')
      AND l_quantity BETWEEN 1 AND 11 AND p_size BETWEEN 1 AND 5 AND l_mode IN ('mode 0', 'mode 1') AND l_handling = 'handling 2'
   OR p_key = l_part AND p_brand = 'brand 7' AND p_container IN ('box 10', 'box 11', 'box 12', 'box 13')
      AND l_quantity BETWEEN 10 AND 20 AND p_size BETWEEN 1 AND 10 AND l_mode IN ('mode 0', 'mode 1') AND l_handling = 'handling 2'
   OR p_key = l_part AND p_brand = 'brand 13' AND p_container IN ('box 20', 'box 21', 'box 22', 'box 23')
      AND l_quantity BETWEEN 20 AND 30 AND p_size BETWEEN 1 AND 15 AND l_mode IN ('mode 0', 'mode 1') AND l_handling = 'handling 2';
-- Q20, suppliers with too much stock
SELECT s_name FROM supplier, nation
WHERE s_key IN (SELECT ps_supplier FROM partsupp
                WHERE ps_part IN (SELECT p_key FROM part WHERE p_name LIKE 'hue33%')
                  AND 2 * ps_available > (SELECT sum(l_quantity) FROM lineitem
                                          WHERE l_part = ps_part AND l_supplier = ps_supplier
                                            AND l_shipped >= 720 AND l_shipped < 1080))
  AND s_nation = n_key AND n_name = 'nation 3'
ORDER BY 1;
-- Q21, suppliers who alone were late
SELECT s_name, count(*) FROM supplier, lineitem AS mine, orders, nation
WHERE s_key = mine.l_supplier AND o_key = mine.l_order AND o_status = 'F' AND mine.l_received > mine.l_promised
  AND EXISTS (SELECT 1 FROM lineitem WHERE l_order = mine.l_order AND l_supplier <> mine.l_supplier)
  AND NOT EXISTS (SELECT 1 FROM lineitem
                  WHERE l_order = mine.l_order AND l_supplier <> mine.l_supplier AND l_received > l_promised)
  AND s_nation = n_key AND n_name = 'nation 20'
GROUP BY s_name ORDER BY 2 DESC, 1 LIMIT 100;
-- Q22, rich customers without orders
SELECT substr(c_phone, 1, 2), count(*), sum(c_balance) FROM customer
WHERE substr(c_phone, 1, 2) IN ('11', '14', '19', '22', '26', '30', '33')
  AND c_balance > (SELECT avg(c_balance) FROM customer
                   WHERE c_balance > 0 AND substr(c_phone, 1, 2) IN ('11', '14', '19', '22', '26', '30', '33'))
  AND NOT EXISTS (SELECT 1 FROM orders WHERE o_customer = c_key)
GROUP BY 1 ORDER BY 1;
