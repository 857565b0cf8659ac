-- What the death of a boss does to the level.

-- A death can set off any line that a player could use or cross from afar without a key, but no teleporter.
CREATE FUNCTION is_boss_special(number INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM line_special_defs
               WHERE id = number AND kind <> 'shoot' AND NOT is_manual AND lock_message IS NULL
                 AND NOT is_teleport(effect))
    OR EXISTS (SELECT FROM generalized_classes
               WHERE number BETWEEN first_number AND last_number AND name <> 'locked door' AND field(number, 6) < 2);

-- A fault kept in Doom's order: before Ultimate Doom, any boss but a baron counts on an episode's eighth map.
CREATE FUNCTION stands_in_for_boss(its_type INTEGER) RETURNS BOOLEAN
RETURN in_doom_order() AND complevel() = 2 AND NOT is_commercial() AND (SELECT map = 8 FROM game)
       AND its_type <> type_named('baron of hell');

-- Doom: A_BossDeath and A_KeenDie.
CREATE VIEW victories AS
WITH fallen AS (
    SELECT b.type, d.motion, d.tag, d.special, d.needs_survivor, min(a.entity) AS boss
    FROM actions AS a
    JOIN boss_defs AS d ON d.action = a.action
    JOIN body AS b ON b.entity = a.entity
    WHERE coalesce(d.map = current_map(), TRUE) AND (coalesce(d.type = b.type, TRUE) OR stands_in_for_boss(b.type))
    GROUP BY b.type, d.motion, d.tag, d.special, d.needs_survivor
)
SELECT f.boss, f.motion, f.tag, f.special
FROM fallen AS f
WHERE (NOT f.needs_survivor OR EXISTS (SELECT FROM players WHERE health > 0))
  AND NOT EXISTS (SELECT FROM body AS b JOIN health AS h ON h.entity = b.entity WHERE b.type = f.type AND h.points > 0);

CREATE PROCEDURE celebrate_victories() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO level_exit SELECT FALSE FROM victories WHERE motion IS NULL AND special IS NULL;

    INSERT INTO line_triggers (line, entity, kind, special, tag)
    SELECT 0, boss, 'use', special, tag FROM victories WHERE motion IS NULL AND is_boss_special(special)
    ORDER BY boss, special, tag;

    INSERT INTO motion_orders (sector, motion)
    SELECT s.id, v.motion FROM victories AS v JOIN sectors AS s ON s.tag = v.tag WHERE v.motion IS NOT NULL;
    CALL start_motions();
END $$;

CREATE SYSTEM mourn_bosses IN acting
WHEN (EXISTS (SELECT FROM actions WHERE action IN ('boss_death', 'keen_die'))) AS
CALL celebrate_victories();

-- Doom: A_BrainDie.
CREATE SYSTEM end_with_the_brain IN acting WHEN (anyone_does('brain_die')) AS INSERT INTO level_exit VALUES (FALSE);
