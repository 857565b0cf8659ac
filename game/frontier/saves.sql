-- All that was built into version 0.1.0, whose saves do not say which of their definitions are replacements.
-- docs/save-format.md explains the words. The list never changes.
CREATE SCHEMA saves;

CREATE FUNCTION saves.names_of_version_1() RETURNS TEXT RETURN '
beings.finds beings.foes beings.here beings.hero beings.in_sight beings.journals beings.looks beings.me beings.monster
beings.news beings.packs beings.place beings.quests beings.story_here beings.surroundings beings.symbols beings.vitals
catalog.columns catalog.components catalog.enums catalog.grants catalog.indexes catalog.memory catalog.problems
catalog.roles catalog.routines catalog.systems catalog.tables entities land.creatures land.directions land.fresh
land.fresh_encounters land.fresh_towns land.items land.map land.maps land.modifiers land.stories land.town_plan
land.types land.world metadata.audit metadata.log metadata.schemas pg_catalog.pg_am pg_catalog.pg_class
pg_catalog.pg_namespace pg_catalog.pg_proc pg_catalog.pg_roles pg_catalog.pg_type play.help play.journal play.legend
play.look play.map play.me play.pack play.quests

beings.add_entities/1 beings.blow/2 beings.end_turn/2 beings.finish_story/0 beings.is_at_inn/0 beings.my_entity/0
beings.receive/2 beings.require_foe/1 beings.require_hero/0 beings.revive/0 beings.sight/0 beings.step_to/2 inbox.wait/0
land.at/3 land.chance/3 land.choose/6 land.factor/2 land.grow/4 land.pick/2 land.place_creatures/0 land.scramble/1
land.stir/2 metadata.debug/2 metadata.record/2 pg_catalog.pg_function_is_visible/1
pg_catalog.pg_get_function_arguments/1 pg_catalog.pg_get_function_result/1 pg_catalog.pg_get_userbyid/1
pg_catalog.pg_table_is_visible/1 play.begin/1 play.fight/0 play.flee/0 play.go/1 play.take/0

explore@arriving describe_tile@arriving recover@arriving tell_rumour@arriving hear_rumour@arriving tell_of_blow@fighting
wound_foes@fighting drop_loot@fighting end_monsters@fighting end_lives@fighting tell_of_wounds@retaliating
wound_hero@retaliating place_creatures@settling found_towns@settling count_towns@settling build_towns@settling
spin_stories@settling revive@turn_end finish_story@turn_end
';
