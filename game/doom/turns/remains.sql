-- A fault kept on purpose: Doom frees a thing that is gone, but those who point at it go on reading it. So a cyberdemon
-- finishes its volley at the place where a lost soul burst. Such a thing leaves remains, which have a position and a
-- body but no animation or momentum, and which nothing can touch.

CREATE VIEW remembered_things AS
SELECT target AS entity FROM mind WHERE target IS NOT NULL
UNION ALL
SELECT attacker FROM players WHERE attacker IS NOT NULL
UNION ALL
SELECT shooter FROM projectile
UNION ALL
SELECT quarry FROM projectile WHERE quarry IS NOT NULL;

CREATE VIEW vanishing_minds AS
SELECT c.entity FROM state_changes AS c JOIN mind AS k ON k.entity = c.entity WHERE c.state = 0;

-- Older remains go once nobody remembers them. Doom: P_RemoveMobj.
CREATE PROCEDURE leave_remains() LANGUAGE plpgsql AS $$
DECLARE
    thing INTEGER;
BEGIN
    DELETE FROM entities
    WHERE entity IN (SELECT entity FROM position WHERE entity NOT IN (SELECT entity FROM animation))
      AND entity NOT IN (SELECT entity FROM remembered_things);

    FOR thing IN SELECT entity FROM vanishing_minds WHERE entity IN (SELECT entity FROM remembered_things) LOOP
        UPDATE position SET cell = no_cell() WHERE entity = thing;
        DELETE FROM animation WHERE entity = thing;
        DELETE FROM momentum WHERE entity = thing;
        DELETE FROM mind WHERE entity = thing;
        DELETE FROM state_changes WHERE entity = thing;
    END LOOP;
END $$;

CREATE SYSTEM leave_remains IN changing WHEN (in_doom_order() AND EXISTS (SELECT FROM vanishing_minds)) AS
CALL leave_remains();
