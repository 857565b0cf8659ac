-- A component with its systems: whatever a player wounds loses 3 more points a second, for five seconds.

CREATE COMPONENT IF NOT EXISTS poison (poisoner INTEGER NOT NULL, tics INTEGER NOT NULL CHECK (tics >= 0));

CREATE OR REPLACE SYSTEM poison_wounds IN hurting AFTER add_up_hits BEFORE forget_wounds AS
INSERT INTO poison
SELECT w.victim, a.entity, 5 * 35
FROM wounds AS w
JOIN avatar AS a ON a.entity = w.last_attacker
ON CONFLICT DO NOTHING;

CREATE OR REPLACE SYSTEM cure_poison IN tic_start AS DELETE FROM poison WHERE tics = 0;

CREATE OR REPLACE SYSTEM age_poison IN tic_end AS UPDATE poison SET tics = tics - 1;

CREATE OR REPLACE SYSTEM suffer_poison IN tic_end AFTER age_poison AS
INSERT INTO hits (victim, amount, attacker) SELECT entity, 3, poisoner FROM poison WHERE tics % 35 = 0;
