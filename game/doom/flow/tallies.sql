-- The record of each finished level.

-- Doom itself cannot read a patch's par times, and an intermission lasts until it has counted up to the par.
CREATE FUNCTION has_original_pars() RETURNS BOOLEAN RETURN in_doom_order() AND NOT in_boom();

CREATE VIEW pars_in_force AS
SELECT * FROM original_par_times WHERE has_original_pars()
UNION ALL
SELECT * FROM par_times WHERE NOT has_original_pars();

-- Doom has no par times for a fourth episode, and reads on into those of Doom II. Doom: G_DoCompleted.
CREATE FUNCTION par_seconds() RETURNS INTEGER
RETURN coalesce((SELECT seconds FROM pars_in_force WHERE map = current_map()),
                (SELECT p.seconds FROM game AS g, pars_in_force AS p
                 WHERE g.episode = 4 AND p.map = 'MAP' || lpad((g.map + 1)::TEXT, 2, '0')), 0);

-- It runs before the clock counts the level's last tic.
CREATE PROCEDURE record_tallies() LANGUAGE plpgsql AS $$
DECLARE
    this_visit INTEGER := (SELECT coalesce(max(visit), 0) + 1 FROM level_tallies);
BEGIN
    INSERT INTO level_tallies (visit, episode, map, tics, par_seconds, total_kills, total_items, total_secrets,
                               player, kills, items, secrets)
    SELECT this_visit, g.episode, g.map, l.tics + 1, par_seconds(), l.total_kills, l.total_items, l.total_secrets,
           pl.player, pl.kills, pl.items, pl.secrets
    FROM game AS g, level AS l, players AS pl;

    INSERT INTO level_frags (visit, killer, victim, frags)
    SELECT this_visit, killer, victim, frags FROM frag_counts
    ON CONFLICT DO NOTHING;
END $$;

-- An episode's last map leads straight to its story, and has no tallies.
CREATE SYSTEM record_tallies IN tic_end
WHEN (EXISTS (SELECT FROM level_exit) AND (is_commercial() OR (SELECT map <> 8 FROM game))) AS
CALL record_tallies();
