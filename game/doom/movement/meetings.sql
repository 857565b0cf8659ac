-- What it depends on whether one thing that meets another is stopped by it, or hurts it.

-- Whether a missile of one type's bursts harmlessly on another type. Players are never spared. MBF21's groups take the
-- place of kinship. MBF21: P_ProjectileImmune.
CREATE FUNCTION are_kin(a INTEGER, b INTEGER) RETURNS BOOLEAN
RETURN coalesce(b <> player_type() AND (
    SELECT spares_kin AND CASE WHEN in_mbf() AND coalesce(projectile_group, other_group) IS NOT NULL
                               THEN projectile_group = other_group AND projectile_group >= 0
                               ELSE b IN (id, kin) END
    FROM (SELECT *, (SELECT projectile_group FROM thing_defs WHERE id = b) AS other_group FROM thing_defs) AS own
    WHERE id = a), FALSE);

-- MBF21: PIT_CheckThing.
CREATE FUNCTION rips_through(missile INTEGER, victim INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT
               FROM things AS prey, things AS t
               LEFT JOIN body AS shooter ON shooter.entity = target_of(missile)
               WHERE t.entity = missile AND prey.entity = victim AND t.rips AND t.is_missile AND prey.is_shootable
                 AND t.z <= plus(prey.z, prey.height) AND plus(t.z, t.height) >= prey.z
                 AND prey.entity <> coalesce(shooter.entity, 0) AND NOT are_kin(shooter.type, prey.type));

-- A pain elemental and its souls count as one kind. MBF: PIT_CheckThing.
CREATE FUNCTION sets_off(mover INTEGER, mine INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT
               FROM things AS t, things AS other
               JOIN health AS h ON h.entity = other.entity
               WHERE t.entity = mover AND other.entity = mine AND other.is_touchy AND t.is_solid AND h.points > 0
                 AND (other.is_armed OR is_sentient(mine)) AND (t.type <> other.type OR t.type = player_type())
                 AND t.z <= plus(other.z, other.height) AND plus(t.z, t.height) >= other.z
                 AND (least(t.type, other.type), greatest(t.type, other.type))
                     <> (lost_soul_type(), pain_elemental_type()));
