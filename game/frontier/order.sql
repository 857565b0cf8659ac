-- The order of every system in the game. This file is installed last, and each list must name every system of its
-- schedule. Each system sees what those before it wrote, and the news is told in the order in which it is written.

-- After each step, and when a hero begins. The land must exist before it is described.
ALTER SCHEDULE arriving ORDER (explore, describe_tile, recover, tell_rumour, hear_rumour);

-- From land.grow(), for each batch of new land. Towns are founded before they are counted, built and given stories.
ALTER SCHEDULE settling ORDER (place_creatures, found_towns, count_towns, build_towns, spin_stories);

-- From play.fight(). The blow is told while the foe still has its old health. A dead foe gives up its loot before it
-- stops being a monster.
ALTER SCHEDULE fighting ORDER (tell_of_blow, wound_foes, drop_loot, end_monsters, end_lives);

-- After a blow, and sometimes when the hero flees. The wound is told while the hero still has the old health.
ALTER SCHEDULE retaliating ORDER (tell_of_wounds, wound_hero);

-- Last in every move. A hero who has died is carried home first, and so finishes no story.
ALTER SCHEDULE turn_end ORDER (revive, finish_story);
