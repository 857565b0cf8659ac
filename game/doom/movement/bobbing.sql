-- How far a player's eyes and weapon bob. In Doom and Boom that follows the body's speed. MBF keeps a second speed for
-- it, which only the player's own steps add to, so that riding a conveyor is smooth.

SET origin = 'state';

CREATE COMPONENT gait (x INTEGER NOT NULL, y INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION bob_at(speed_x INTEGER, speed_y INTEGER) RETURNS INTEGER
RETURN least(plus(fixed_mul(speed_x, speed_x), fixed_mul(speed_y, speed_y)) >> 2, fixed(16));

-- With the square of the speed, and in Boom less on ice. Doom: P_CalcHeight.
CREATE FUNCTION bob_of(thing INTEGER) RETURNS INTEGER
RETURN CASE WHEN NOT (SELECT player_bobbing FROM compatibility) THEN 0
            WHEN in_mbf() THEN coalesce((SELECT bob_at(x, y) FROM gait WHERE entity = thing), 0)
            ELSE least((SELECT bob_at(x, y) FROM momentum WHERE entity = thing),
                       CASE WHEN is_on_ice(thing) THEN fixed(4) ELSE fixed(16) END) END;

-- The eyes bob once in 20 tics, and stay 4 units below the ceiling. In the air Doom lets them rise into it, and Boom
-- forgets a dip.
CREATE FUNCTION eye_level(z INTEGER, ceiling_z INTEGER, view_height INTEGER, bob INTEGER, is_on_ground BOOLEAN)
RETURNS INTEGER
RETURN CASE WHEN is_on_ground
                THEN least(plus(z, view_height
                                   + fixed_mul(bob / 2, sine(((level_time()::BIGINT * (8192 / 20)) & 8191) << 19))),
                           minus(ceiling_z, fixed(4)))
            WHEN in_boom() THEN least(plus(z, eye_height()), minus(ceiling_z, fixed(4)))
            ELSE plus(z, view_height) END;

-- It is the effort that shows on ice, and the progress in mud. MBF: P_Bob.
CREATE SYSTEM quicken_gaits IN player_motion WHEN (in_mbf()) AS
INSERT INTO gait (entity, x, y)
SELECT s.entity, t.x, t.y
FROM steering AS s, grip_of(s.entity) AS g,
     thrust_of(s.ahead, s.aside, s.new_angle,
               CASE WHEN g.friction < friction() THEN g.thrust ELSE usual_thrust() END) AS t
WHERE s.can_move AND s.wants_to_move AND s.touches_ground
ON CONFLICT (entity) DO UPDATE SET x = plus(gait.x, excluded.x), y = plus(gait.y, excluded.y);

CREATE SYSTEM slow_gaits IN movement AS
UPDATE gait AS w
SET x = CASE WHEN g.comes_to_rest THEN 0 ELSE fixed_mul(w.x, friction()) END,
    y = CASE WHEN g.comes_to_rest THEN 0 ELSE fixed_mul(w.y, friction()) END
FROM grounded_gliders AS g
WHERE w.entity = g.entity;
