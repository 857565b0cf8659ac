-- Questions for journal.sql.

-- Damage to the players, by attacker.
SELECT coalesce(attacker, 'the map') AS attacker, count(*) AS hits, sum(amount) AS damage
FROM journal.damage WHERE victim = 'player' GROUP BY 1 ORDER BY damage DESC, 1;

-- Kills by weapon.
SELECT weapon, count(*) AS kills FROM journal.kills WHERE weapon IS NOT NULL GROUP BY 1 ORDER BY kills DESC, 1;

-- Time by map.
SELECT v.map, count(DISTINCT p.tic) / 35 AS seconds,
       (SELECT count(*) FROM journal.pickups WHERE visit = v.visit) AS pickups
FROM journal.visits AS v JOIN journal.path AS p USING (visit) GROUP BY v.visit ORDER BY v.visit;

\png heat.png SELECT * FROM journal.heat_map
