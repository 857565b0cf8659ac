-- A fault kept on purpose: some lines start a mover or a light in a sector that has one already. Both then run, so a
-- door opens twice as fast. The sector knows only of the newer, and the older moves to a lane of its own, below 0.

CREATE SYSTEM double_doors IN activating WHEN (in_doom_order()) AS
UPDATE movers AS m
SET lane = -m.turn
FROM handled_doors AS h
WHERE m.sector = h.sector AND m.lane = lane_of('door') AND NOT h.repeats AND m.turn > 0;

CREATE SYSTEM double_rings IN activating WHEN (in_doom_order() AND is_activated('donut')) AS
UPDATE movers AS m SET lane = -m.turn FROM donuts AS d WHERE m.sector = d.ring AND m.lane = 0 AND m.turn > 0;

CREATE SYSTEM double_lights IN activating WHEN (in_doom_order() AND is_activated('strobe')) AS
UPDATE lights AS l SET lane = -l.turn FROM strobed_sectors AS s WHERE l.sector = s.sector AND l.turn > 0;

-- When the older ends, the sector forgets the newer too, and takes further orders.
CREATE PROCEDURE disown_movers() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE movers AS m
    SET lane = -m.turn
    FROM arrived_motions AS a
    WHERE a.lane < 0 AND a.wait_at_goal IS NULL AND m.sector = a.sector AND m.lane = lane_of(a.family) AND m.turn > 0;
END $$;
