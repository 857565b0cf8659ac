-- The finished levels as Chocolate Doom's -statdump prints them, which is as id's statdump.exe did.

-- That program knows only numbers, and tells the two games apart by the first level whose numbers or par time can
-- belong to just one. NULL if none does.
CREATE FUNCTION statdump_is_commercial() RETURNS BOOLEAN
RETURN (SELECT arg_min(verdict, visit)
        FROM (SELECT visit, CASE WHEN episode > 1 THEN FALSE
                                 WHEN map > 9 THEN TRUE
                                 WHEN (par_seconds = doom) <> (par_seconds = doom_2) THEN par_seconds = doom_2 END
              FROM level_tallies
              LEFT JOIN (VALUES (2, 75, 90), (4, 90, 120), (5, 165, 90), (6, 180, 150), (7, 180, 120), (8, 30, 120),
                                (9, 165, 270)) AS pars (map, doom, doom_2) USING (map)) AS verdicts (visit, verdict)
        WHERE verdict IS NOT NULL);

CREATE FUNCTION statdump_time(seconds INTEGER) RETURNS TEXT
RETURN concat(seconds / 60, ':', lpad((seconds % 60)::TEXT, 2, '0'));

-- The product wraps around at 16 bits, as it did there.
CREATE FUNCTION statdump_share(part INTEGER, whole INTEGER) RETURNS TEXT
RETURN CASE WHEN whole = 0 THEN '0'
            ELSE concat(part, ' / ', whole, ' (', (((part::BIGINT * 100 + 32768) & 65535) - 32768) / whole, '%)') END;

CREATE FUNCTION statdump_colour(player INTEGER) RETURNS TEXT
RETURN split_part('Green Indigo Brown Red', ' ', player + 1);

-- The file is these rows' words, in the order of the other columns.
CREATE VIEW statdump (visit, part, player, words) AS
WITH levels AS (
    SELECT visit, episode, map, tics, par_seconds, count(*) AS company,
           string_agg(statdump_colour(player) || E'\t', '' ORDER BY player) AS colours
    FROM level_tallies
    GROUP BY visit, episode, map, tics, par_seconds
)
SELECT visit, 1, 0,
       concat(repeat('=', 43), E'\n',
              concat_ws(' / ', CASE WHEN statdump_is_commercial() IS NOT TRUE THEN concat('E', episode, 'M', map) END,
                        CASE WHEN statdump_is_commercial() IS NOT FALSE THEN concat('MAP', map / 10, map % 10) END),
              E'\n', repeat('=', 43), E'\n\nTime: ', statdump_time(tics / 35),
              ' (par: ', statdump_time(par_seconds), E')\n\n')
FROM levels
UNION ALL
SELECT visit, 2, player,
       concat('Player ', player + 1, ' (', statdump_colour(player), E'):\n\tKills: ', statdump_share(kills, total_kills),
              E'\n\tItems: ', statdump_share(items, total_items),
              E'\n\tSecrets: ', statdump_share(secrets, total_secrets), E'\n')
FROM level_tallies
UNION ALL
SELECT visit, 3, 0, concat(E'Frags:\n\t\t', colours, E'\n\t\t', repeat('-', 32), E' VICTIMS\n')
FROM levels
WHERE company > 1
UNION ALL
SELECT k.visit, 4, k.player,
       concat(E'\t', statdump_colour(k.player), E'\t|',
              string_agg(coalesce(f.frags, 0)::TEXT || E'\t', '' ORDER BY v.player), E'\n')
FROM level_tallies AS k
JOIN level_tallies AS v ON v.visit = k.visit
LEFT JOIN level_frags AS f ON f.visit = k.visit AND f.killer = k.player AND f.victim = v.player
GROUP BY k.visit, k.player
HAVING count(*) > 1
UNION ALL
SELECT visit, 5, 0, CASE WHEN company > 1 THEN E'\t\t|\n\t     KILLERS\n\n' ELSE E'\n' END FROM levels;
