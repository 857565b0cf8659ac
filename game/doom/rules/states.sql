-- The sequences become states, and from here on every reference to a state must lead to one.

CALL define_states();

-- A demon runs, bites and flinches twice as fast when monsters are fast.
UPDATE state_defs SET is_hurried = TRUE WHERE id BETWEEN 477 AND 489;

ALTER TABLE state_defs ADD FOREIGN KEY (next_state) REFERENCES state_defs;
ALTER TABLE thing_defs ADD FOREIGN KEY (spawn_state) REFERENCES state_defs;
ALTER TABLE thing_defs ADD FOREIGN KEY (see_state) REFERENCES state_defs;
ALTER TABLE thing_defs ADD FOREIGN KEY (pain_state) REFERENCES state_defs;
ALTER TABLE thing_defs ADD FOREIGN KEY (melee_state) REFERENCES state_defs;
ALTER TABLE thing_defs ADD FOREIGN KEY (missile_state) REFERENCES state_defs;
ALTER TABLE thing_defs ADD FOREIGN KEY (death_state) REFERENCES state_defs;
ALTER TABLE thing_defs ADD FOREIGN KEY (gib_state) REFERENCES state_defs;
ALTER TABLE thing_defs ADD FOREIGN KEY (raise_state) REFERENCES state_defs;
