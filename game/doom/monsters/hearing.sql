-- A noise floods the sectors that are open to each other. The second line that blocks sound stops it.

-- Doom: P_NoiseAlert and P_RecursiveSound.
CREATE SYSTEM spread_noises IN hearing AS
UPDATE sectors AS s
SET noise_maker = heard.maker
FROM (WITH RECURSIVE flood (maker, sector, is_muffled) AS (
          SELECT n.maker, p.sector, FALSE
          FROM noises AS n
          JOIN position AS p ON p.entity = coalesce(n.origin, n.maker)
          UNION
          SELECT f.maker, l.neighbour, f.is_muffled OR l.blocks_sound
          FROM flood AS f
          JOIN sectors AS here ON here.id = f.sector
          JOIN sector_links AS l ON l.sector = f.sector
          JOIN sectors AS there ON there.id = l.neighbour
          WHERE NOT (f.is_muffled AND l.blocks_sound)
            AND least(here.ceiling_height, there.ceiling_height) > greatest(here.floor_height, there.floor_height)
      )
      SELECT sector, max(maker) AS maker FROM flood GROUP BY sector) AS heard
WHERE s.id = heard.sector;

CREATE SYSTEM forget_noises IN hearing AS TRUNCATE noises;
