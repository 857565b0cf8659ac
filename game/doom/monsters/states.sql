-- The state machine of every thing. A state lasts some tics, and entering one may call for an action.

-- Doom: the end of P_MobjThinker.
CREATE SYSTEM expire_states IN ageing AS
INSERT INTO state_changes (entity, state)
SELECT a.entity, s.next_state
FROM animation AS a
JOIN state_defs AS s ON s.id = a.state
WHERE a.last_tic <= level_time() AND in_wave(a.entity);

-- Doom: P_SetMobjState.
CREATE SYSTEM enter_states IN changing AS
UPDATE animation AS a
SET state = c.state,
    last_tic = last_tic_of(c.entity, state_tics(c.state),
                           CASE WHEN c.is_end AND NOT in_doom_order() THEN random_haste(c.entity, 0) ELSE c.haste END)
FROM state_changes AS c
WHERE a.entity = c.entity;

CREATE SYSTEM call_actions IN changing AS
INSERT INTO actions (entity, action, next_state)
SELECT c.entity, s.action, CASE WHEN state_tics(c.state) = 0 THEN s.next_state END
FROM state_changes AS c
JOIN state_defs AS s ON s.id = c.state
WHERE s.action <> 'none' OR state_tics(c.state) = 0;

CREATE SYSTEM remove_expired IN changing AS
DELETE FROM entities AS e USING state_changes AS c WHERE e.entity = c.entity AND c.state = 0;

-- A thing that is sent elsewhere from a state of no tics does not go on to that state's sequel.
CREATE SYSTEM cancel_sequels IN changing WHEN (in_mbf()) AS
DELETE FROM sequels WHERE entity IN (SELECT entity FROM state_changes);

CREATE SYSTEM forget_state_changes IN changing AS TRUNCATE state_changes;

-- Most actions are looks and steps, so the systems of all the others are passed over together.
CREATE SYSTEM act_specially IN acting WHEN (EXISTS (SELECT FROM actions WHERE action NOT IN ('look', 'chase'))) AS
RUN SCHEDULE special_acting;

CREATE PROCEDURE act() LANGUAGE plpgsql AS $$
BEGIN
    IF in_doom_order() AND EXISTS (SELECT FROM actions WHERE next_state IS NOT NULL) THEN
        CALL act_in_turn();
        RETURN;
    END IF;
    RUN SCHEDULE acting;
    INSERT INTO sequels (entity, state) SELECT entity, next_state FROM actions WHERE next_state IS NOT NULL;
    TRUNCATE actions;
END $$;

-- A state of no tics is left as soon as its action has taken effect, unless that has led to another.
CREATE SYSTEM pass_states IN passing AS
INSERT INTO state_changes (entity, state)
SELECT s.entity, s.state FROM sequels AS s JOIN animation AS a ON a.entity = s.entity WHERE state_tics(a.state) = 0;

CREATE SYSTEM forget_sequels IN passing AS TRUNCATE sequels;
