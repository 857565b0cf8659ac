-- What the death of a boss does to the level.

-- Doom: A_BossDeath and A_KeenDie.
CREATE VIEW victories AS
WITH fallen AS (
    SELECT DISTINCT b.type, d.motion, d.tag, d.special, d.needs_survivor
    FROM actions AS a
    JOIN boss_defs AS d ON d.action = a.action
    JOIN body AS b ON b.entity = a.entity
    WHERE coalesce(d.map = current_map(), TRUE) AND coalesce(d.type = b.type, TRUE)
)
SELECT coalesce(f.motion, s.motion) AS motion, f.tag,
       CASE WHEN f.special IS NOT NULL THEN s.effect WHEN f.motion IS NULL THEN 'exit' ELSE 'move' END AS effect
FROM fallen AS f
LEFT JOIN line_special_defs AS s ON s.id = f.special
WHERE (NOT f.needs_survivor OR EXISTS (SELECT FROM players WHERE health > 0))
  AND NOT EXISTS (SELECT FROM body AS b JOIN health AS h ON h.entity = b.entity WHERE b.type = f.type AND h.points > 0);

CREATE PROCEDURE celebrate_victories() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO level_exit SELECT effect = 'secret_exit' FROM victories WHERE effect IN ('exit', 'secret_exit');

    INSERT INTO motion_orders (sector, motion)
    SELECT s.id, v.motion FROM victories AS v JOIN sectors AS s ON s.tag = v.tag WHERE v.effect = 'move';
    CALL start_motions();
END $$;

CREATE SYSTEM mourn_bosses IN acting
WHEN (EXISTS (SELECT FROM actions WHERE action IN ('boss_death', 'keen_die'))) AS
CALL celebrate_victories();

-- Doom: A_BrainDie.
CREATE SYSTEM end_with_the_brain IN acting WHEN (anyone_does('brain_die')) AS INSERT INTO level_exit VALUES (FALSE);
