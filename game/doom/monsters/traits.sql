-- What sets some types of thing apart, beyond the figures and flags that a DeHackEd patch can change.

CREATE FUNCTION type_named(wanted TEXT) RETURNS INTEGER RETURN (SELECT id FROM thing_defs WHERE name = wanted);
CREATE FUNCTION type_placed_as(number INTEGER) RETURNS INTEGER
RETURN (SELECT min(id) FROM thing_defs WHERE editor_number = number);

UPDATE thing_defs SET kin = type_named('hell knight') WHERE name = 'baron of hell';
UPDATE thing_defs SET kin = type_named('baron of hell') WHERE name = 'hell knight';

-- A clip, a shotgun and a chaingun.
UPDATE thing_defs SET dropped_type = type_placed_as(2007) WHERE name IN ('zombieman', 'ss guard');
UPDATE thing_defs SET dropped_type = type_placed_as(2001) WHERE name = 'shotgun guy';
UPDATE thing_defs SET dropped_type = type_placed_as(2002) WHERE name = 'chaingunner';

UPDATE thing_defs SET fast_speed = fixed(20) WHERE name IN ('imp fireball', 'cacodemon fireball', 'baron fireball');

UPDATE thing_defs SET trips_lines = FALSE
WHERE name IN ('imp fireball', 'cacodemon fireball', 'baron fireball', 'rocket', 'plasma bolt', 'bfg ball');

UPDATE thing_defs SET is_monster = TRUE, dies_aloft = TRUE, is_eager = TRUE WHERE name = 'lost soul';
UPDATE thing_defs SET is_eager = TRUE, shortest_shot = shortest_shot_if(TRUE) WHERE name = 'revenant';
UPDATE thing_defs SET is_above_feuds = TRUE, longest_shot = longest_shot_if(TRUE) WHERE name = 'arch-vile';
UPDATE thing_defs SET is_eager = TRUE, is_loud = TRUE, is_blast_proof = TRUE
WHERE name IN ('spider mastermind', 'cyberdemon');
UPDATE thing_defs SET most_reluctance = most_reluctance_if(TRUE) WHERE name = 'cyberdemon';
