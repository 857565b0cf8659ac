-- The order of every system in the game. tic() and settle(), in schema/tic.sql, say in which order the schedules run.
-- This file is installed last, and each list must name every system of its schedule.
--
-- Each system sees what those before it wrote. So a schedule usually fills a work table first, then lets several
-- systems read it, and ends with a `forget_` system that empties it. The comments give the other reasons for an order.
--
-- A mod's system runs after those listed here, unless it says BEFORE one of them.

-- == A tic, from start to end (P_Ticker) ==============================================================================

-- First in every tic, even between levels. Edits are followed before positions are remembered, so that a thing that a
-- user moved is not drawn gliding to its new place.
ALTER SCHEDULE tic_start ORDER (
    count_streams, forget_draws, forget_sounds, follow_edits, remember_positions, remember_heights, remember_views,
    remember_hands, embody_late_players, number_strays, obey_pause_keys);

-- From follow_edits, when a user has updated health, a place, a height or a player's body. A new body is adopted first,
-- because it is that body's health that must follow.
ALTER SCHEDULE following_edits ORDER (
    adopt_bodies, mark_adopted_bodies, note_bodies, follow_health, follow_places, follow_sector_heights);

-- In place of the rest of the tic, once the level is over.
ALTER SCHEDULE between_levels ORDER (share_buttons, advance_interlude);

-- The first half of P_PlayerThink. Thrust and turning both add the command's turn to the old angle, so the turn is
-- stored after the thrust. The eyes bob by the new momentum. The daze of a teleport wears off after it has been obeyed.
ALTER SCHEDULE player_motion ORDER (
    quicken_gaits, apply_thrust, spend_thrust, start_walking, turn_players, move_eyes, regain_control, mourn,
    feel_sectors, ask_for_rebirth);

-- From mourn, while a player is dead. The red fades only if the player faced the killer before this turn.
ALTER SCHEDULE mourning ORDER (fade_last_flash, face_killer);

-- From feel_sectors, when a player stands on a secret or a floor that hurts. A secret is credited before it is erased.
ALTER SCHEDULE treading ORDER (
    credit_secrets, reveal_secrets, draw_for_leaks, burn_feet, humble_gods, kill_trespassers);

-- The second half of P_PlayerThink. A weapon is chosen before it moves, and powers fade after it has used them.
ALTER SCHEDULE player_actions ORDER (use_lines, end_last_stands, choose_weapons, move_weapons, fade_effects);

-- From change_hands(), each time that a weapon or its flash enters a state.
ALTER SCHEDULE handling ORDER (
    place_weapons, relax_bodies, sound_handling, sway_weapons, pull_triggers, raise_and_lower_weapons,
    light_surroundings, fire_weapons, flash_before_firing, handle_as_told);

-- From fire_weapons. Ammunition is spent last, because the view `shots` leaves out a chaingun that has none.
ALTER SCHEDULE firing ORDER (
    draw_for_flashes, flash_muzzles, launch_player_missiles, shoot_pellets, draw_for_blows, aim_blows, strike_blows,
    shoot_in_turn, turn_to_targets, drag_holders, sound_shots, forget_blows, spend_ammunition);

-- From fade_effects. A power that has just reached 0 tics is undone before its row is deleted.
ALTER SCHEDULE fading ORDER (
    age_powers, reveal_bodies, shade_visions, end_powers, fade_damage_flashes, fade_pickup_flashes);

-- First in each wave: once for the players' bodies and once for the other things. Friction comes after the move, and
-- last of all that asks whether a thing comes to rest.
ALTER SCHEDULE movement ORDER (
    limit_speed, note_glide_starts, apply_momentum, stop_walking, slow_gaits, spend_friction, apply_friction,
    forget_gliders);

-- Second in each wave. Only a thing that was at rest already is tipped over a ledge.
ALTER SCHEDULE falling ORDER (find_falls, set_off_fallen, bounce, tip_over_ledges, apply_falls, kill_trapped_monsters);

-- From apply_falls. All of these read the old height through `fall_ends`, so the height changes last.
ALTER SCHEDULE landing ORDER (
    jolt_views, grunt_on_landing, burst_on_landing, apply_gravity, move_vertically, forget_falls);

-- Third in each wave. settle() then enters the new states and runs their actions.
ALTER SCHEDULE ageing ORDER (expire_states, respawn);

-- From respawn, when monsters respawn. A corpse is removed after its type and place have been read.
ALTER SCHEDULE respawning ORDER (
    count_rest, draw_for_respawns, find_respawns, spawn_again, fog_respawns, remove_respawned, forget_respawns);

-- Under Boom, once the things that the map placed have had their turn. A conveyor's speed comes from its scroller.
ALTER SCHEDULE drifting ORDER (scroll_scenery, carry_things, carry_straddlers, hand_over_traction, push_things);

-- After the waves.
ALTER SCHEDULE sector_motion ORDER (
    order_lanes, move_sectors, move_later_lanes, draw_for_lights, choose_light_levels, change_lights);

-- From refit_things(), after floors or ceilings have moved. Things first take their new heights. Then spare_fitting
-- drops those that fit from `refits`, and the rest deal with those that do not.
ALTER SCHEDULE refitting ORDER (
    touch_while_riding, take_while_riding, upset_balances, follow_heights, end_charges_in_turn, spare_fitting,
    set_off_squeezed, block_sectors, crush_living, spray_crushed, mash_corpses, flatten_corpses, crush_dropped,
    crush_at_once, crush_in_turn, upset_turns_by_heights, forget_refits);

-- Last in every tic of a level, before the clock advances. A message expires before a new one is shown.
ALTER SCHEDULE tic_end ORDER (
    show_switches, scroll_walls, animate_surfaces, return_items, arm_mines, expire_messages, show_messages,
    forget_announcements, change_moods, show_moods, record_tallies, restart_level, forget_last_try);

-- == Moves, which gliding, sliding, walking and new missiles all make (P_TryMove) =====================================

-- For each round of `moves`. Pickups are taken and obstacles struck whether or not the move is then made.
ALTER SCHEDULE colliding ORDER (
    judge_moves, forget_moves, watch_moves, touch_pickups, take_touched, draw_for_strikes, strike_obstacles, find_rips,
    make_moves, excuse_stuck_players);

-- Makes the allowed `outcomes`. Crossed lines are found from the old position, so before it changes.
ALTER SCHEDULE moving ORDER (refuse_clashes, set_off_touchy, cross_lines, move_horizontally, link_moved, note_dropoffs);

-- From take_pickups(), when a player's body overlaps items.
ALTER SCHEDULE touching ORDER (pick_up_items);

-- From take_items(), for one item of each player. The item is removed after its type has been read.
ALTER SCHEDULE taking ORDER (announce_pickups, sound_pickups, count_items, note_absences, remove_items);

-- From hand_over_gifts(), for pickups and cheats. Which weapon to draw depends on what the player lacked, and so does
-- the flash for a key, so each is decided before the gift is added. A backpack's capacity counts for its own
-- ammunition.
ALTER SCHEDULE giving ORDER (
    follow_health_before_gifts, give_health_and_armor, heal_bodies, note_given_health, draw_reloaded_weapons,
    give_ammunition, give_backpacks, draw_new_weapons, give_weapons, flash_gold, give_keys, give_powers, blur_bodies);

-- == Intents, in the order in which settle() looks for them ===========================================================

-- For `actions`. An arch-vile that raises a corpse deletes its own action, so special actions come before the chase.
ALTER SCHEDULE acting ORDER (act_specially, look, choose_tactics, chase, mourn_bosses, end_with_the_brain);

-- From act_specially, for all actions but looking and chasing. A pain elemental turns to its target in `attack`, and
-- only then spits.
ALTER SCHEDULE special_acting ORDER (
    spray_bfg_rays, guide_missiles, explode, fall, sound_actions, draw_for_screams, cry_out, raise_dead, act_as_told,
    begin_attacks, attack, break_off_bursts, draw_for_bursts, end_bursts, relent, spit_souls, queue_sprays, move_fires,
    work_brain);

-- From guide_missiles. Smoke is left by the old momentum, and steering reads the old angle.
ALTER SCHEDULE homing ORDER (draw_for_smoke, trail_smoke, steer_missiles, turn_missiles);

-- From raise_dead, for arch-viles.
ALTER SCHEDULE raising ORDER (
    find_corpses, halt_tried_corpses, share_corpses, heal_as_told, interrupt_chases, draw_for_corpses, face_corpses,
    start_rising, sound_rising, restore_bodies, restore_flags, heal_corpses, restore_minds, halt_corpses,
    upset_turns_by_raising, forget_raisings);

-- From attack. Bullets, charges and the arch-vile's fire all use the angle that face_targets sets.
ALTER SCHEDULE attacking ORDER (
    reach_targets, draw_for_facing, face_targets, leave_ambush, draw_for_damage, land_blows, sound_blows,
    throw_missiles, fire_bullets, queue_volleys, start_charges, aim_charges, conjure, attack_as_told);

-- From conjure, for arch-viles. One that has lost sight of its prey drops out before any harm is done.
ALTER SCHEDULE conjuring ORDER (
    light_fires, lose_sight_of_prey, burn_prey, sound_immolations, toss_prey, place_fires, explode_fires);

-- From work_brain, for the last boss. A fuse burns before it is tested, and a cube is removed after it has summoned.
ALTER SCHEDULE brain ORDER (
    watch_cubes, draw_for_cubes, spit_cubes, count_spit_turns, sound_spitting, burn_fuses, draw_for_summons,
    kindle_cubes, summon, remove_cubes, draw_for_bursting, burst_brain);

-- From look. A monster's distraction ends after it has spoilt this look.
ALTER SCHEDULE looking ORDER (
    notice_in_turn, notice_players, spring_ambushes, calm_lookers, end_pursuits, look_further, take_notice,
    heed_alerts);

-- From heed_alerts, for the lookers that have noticed someone.
ALTER SCHEDULE waking ORDER (wake, draw_for_roars, roar, forget_alerts);

-- From chase. The three systems from check_sight on may change a monster's tactic, and those after them carry it out.
ALTER SCHEDULE chasing ORDER (
    count_steps, turn_to_headings, check_sight, draw_for_urges, hold_fire, seek_players, follow_tactics,
    remember_tactics, set_out, walk, draw_for_growls, growl, forget_chasers);

-- From walk(), for the monsters that take a step.
ALTER SCHEDULE walking ORDER (
    survey_neighbours, plan_detours, choose_steps, propose_steps, note_dangers, find_skaters, make_steps, skate,
    retry_clashes, forget_step_outcomes, cross_in_turn, think_twice, draw_for_step_counts, set_headings, end_detours,
    float_to_openings, note_climbers, open_doors, forget_steps);

-- From find_steps(), until each walker has a heading or none is left. The barred become the next round's walkers.
ALTER SCHEDULE stepping ORDER (
    draw_for_headings, try_headings, try_luck_at_doors, forget_walkers, watch_steps, note_last_try, retry_barred,
    forget_barred, retry_balked, collide_in_turn);

-- For `state_changes`.
ALTER SCHEDULE changing ORDER (
    enter_states, call_actions, leave_remains, remove_expired, cancel_sequels, forget_state_changes);

-- For `line_triggers`. A teleport cancels the later lines of its step before any line takes effect.
ALTER SCHEDULE triggering ORDER (
    define_triggered_lines, accept_triggers, refuse_keyless, queue_triggers, cut_steps_short, activate_lines,
    forget_activations);

-- From activate_lines: one system for each effect that a line can have. What is futile is known before a line is
-- spent.
ALTER SCHEDULE activating ORDER (
    find_futile, use_teleporters, judge_teleporters, spend_lines, watch_lines, double_doors, start_movers, stop_movers,
    take_exits, build_stairs, double_rings, make_donuts, call_elevators, copy_floors, set_lights, brighten_lights,
    brighten_each_light, darken_lights, double_lights, start_strobes, throw_switches, number_activated, watch_movers);

-- For `teleports`. Monsters that must wait drop out first. Fog needs the old place, and telefrags and views the new.
ALTER SCHEDULE teleporting ORDER (
    wait_for_exits, raise_fog, turn_momenta, teleport, telefrag, halt_teleported, halt_gaits, daze_teleported,
    teleport_views, forget_teleports);

-- For `noises`.
ALTER SCHEDULE hearing ORDER (spread_noises, forget_noises);

-- For `hits`. Edits of health are followed first, so that damage is taken from the edited value. Hits become one row of
-- `wounds` for each victim, and deaths come last, when everything else about the wound has been applied.
ALTER SCHEDULE hurting ORDER (
    follow_health_before_hits, draw_for_hits, add_up_hits, forget_hits, push_victims, lose_health, hurt_players,
    note_lost_health, queue_players, remember_enemies, provoke, flinch, find_deaths, forget_wounds, apply_deaths,
    upset_turns_by_hits);

-- From bury(), for the things that have just been killed.
ALTER SCHEDULE dying ORDER (
    become_corpses, start_dying, drop_items, count_kills, share_kills, count_frags, kill_players, disarm_players,
    tally_frags, report_deaths);

-- For `stops`. A missile that meets the sky is removed before it can explode. The flags that tell missiles and charging
-- souls from other things are cleared last.
ALTER SCHEDULE stopping ORDER (vanish_into_sky, lose_momentum, end_flights, sound_explosions, disarm, forget_stops);

-- For `blasts`.
ALTER SCHEDULE blasting ORDER (apply_blasts, forget_blasts);

-- For `hitscans`. A pellet that would hit an already dead victim is held back, and stays in `hitscans` for another
-- pass.
ALTER SCHEDULE shooting ORDER (
    watch_shots, trace_bullets, trace_bfg_rays, watch_impacts, hold_back_pellets, shoot_lines, trigger_in_turn,
    wound_victims, draw_for_marks, mark_impacts, note_reach, mark_bfg_rays, keep_late_pellets, renumber_hitscans,
    forget_impacts);

-- For `player_missiles`.
ALTER SCHEDULE launching ORDER (
    watch_aims, draw_for_player_missiles, note_aim, aim_player_missiles, forget_player_missiles);

-- For `spawns`. A thing needs a number and an entity before its components, and all its components before it first
-- moves.
ALTER SCHEDULE spawning ORDER (
    find_free_numbers, number_spawns, draw_for_spawns, create_entities, give_positions, give_momenta, give_bodies,
    give_animations, give_health, give_minds, give_shooters, give_placements, announce_spawns, count_spawns,
    note_last_spawn, embody_players, make_arrivals, send_fires, forget_spawns);

-- From embody_players. An entrance notes whether the player was reborn before take_bodies makes the player alive.
ALTER SCHEDULE embodying ORDER (give_avatars, note_entrances, take_bodies);

-- From make_arrivals. A missile veers or jumps ahead only after its first place has been judged, as in Doom.
ALTER SCHEDULE arriving ORDER (
    clear_muzzles, try_first_places, judge_first_places, burst_at_muzzle, apply_veer, apply_head_start, note_swerves,
    release_souls, forget_first_outcomes, receive_summoned);

-- From release_souls. A soul needs its target before it charges.
ALTER SCHEDULE spitting ORDER (kill_misfit_souls, inherit_targets, send_souls);

-- From receive_summoned. A monster wakes only if its look has found a target.
ALTER SCHEDULE summoning ORDER (stomp_on_summons, alert_summoned, rouse_summoned);

-- For `sequels`.
ALTER SCHEDULE passing ORDER (pass_states, forget_sequels);

-- For `entrances`. The old outfit goes before the new is issued, and the weapon is raised once it is known.
ALTER SCHEDULE player_entry ORDER (
    take_away_keys, take_away_powers, take_away_weapons, clear_visions, restore_health, issue_weapons, issue_ammunition,
    issue_keys, arm_players, give_faces, calm_moods);

-- == The actions of MBF and MBF21 =====================================================================================

-- From act_as_told. A seeker gives up a dead quarry before it steers.
ALTER SCHEDULE mbf_acting ORDER (
    count_acting_round, die, detonate, grow_mushrooms, turn_as_told, halt, play_sounds, raise_alarms, take_line_effects,
    spawn_above, spawn_objects, change_flags, lose_quarries, steer_seekers, find_quarries, draw_for_jumps,
    jump_by_chance, jump_on_conditions);

-- From change_flags.
ALTER SCHEDULE flagging ORDER (
    work_out_flags, flag_bodies, flag_minds, flag_positions, note_flagged_radii, trim_own_flags, upset_turns_by_flags);

-- From attack_as_told, when the attackers have turned to their targets.
ALTER SCHEDULE mbf_attacking ORDER (
    reach_as_told, draw_for_told_blows, land_told_blows, sound_told_attacks, order_salvos);

-- From handle_as_told.
ALTER SCHEDULE mbf_handling ORDER (
    count_handling_round, draw_for_hand_jumps, jump_hands, flash_as_told, consume_ammunition, sound_as_told,
    alert_as_told, order_player_salvos, strike_as_told);

-- For `salvos`.
ALTER SCHEDULE loosing ORDER (
    draw_for_rounds, loose_bullets, loose_missiles, loose_player_missiles, loose_bolts, loose_mushrooms);

-- For `swerves`. The new momentum is worked out from the old angle.
ALTER SCHEDULE swerving ORDER (alter_momenta, shift_missiles, weigh_debris, forget_swerves);

-- == Loading files, levels and saves ==================================================================================

-- Once, when the importer has read the WADs and patches. Patches may rename sprites, so they come before the art.
ALTER SCHEDULE files_loaded ORDER (
    read_strings, patch_cheats, note_patched_cheats, apply_patches, mix_tones, compose_surfaces, number_sprite_frames,
    choose_sprite_views, patch_cheat_armor, check_map_names, guard_single_rows);

-- From load_level(), when the importer has read a map. All else is derived from the lines, and cells need the tree too.
ALTER SCHEDULE level_loading ORDER (
    fix_rules, expect_work, fix_compatibility, seed_generator, add_later_things, derive_lines, read_past_reject,
    derive_sector_links, derive_sector_bounds, derive_partitions, derive_grid, derive_cell_lines, derive_cells,
    derive_sector_pairs, derive_controls, derive_conveyor_edges, define_map_lines, list_lift_lines, check_features);

-- From render.load_level(), after that. Clumps are measured from their segs.
ALTER SCHEDULE drawing_set_up ORDER (clear_drawing, list_forks, list_segs, list_clumps);

-- First in start_level(): puts the map back as the WAD has it.
ALTER SCHEDULE level_reset ORDER (
    return_to_save, remove_things, empty_level, reset_level, shuffle_dice, reset_players, reset_sectors, reset_sides,
    reset_special_lines, clear_interlude, forget_map, put_map_away, forget_look);

-- Second: forgets what the last level left, and counts and lists what this one has.
ALTER SCHEDULE level_start ORDER (
    forget_movers, forget_overruns, forget_old_bodies, forget_teleport_exits, forget_lights, count_secrets,
    find_surfaces, forget_absences, forget_messages, forget_exit, forget_frags, renew_line_effects,
    forget_queued_players, find_scrolls, list_look_rounds);

-- Third: asks for the map's things (P_LoadThings). They are counted before the players' bodies join them in `spawns`.
ALTER SCHEDULE populating ORDER (place_things, place_dogs, count_placed, place_players, require_start);

-- Last, when the things exist. Doors and lights come after them in Doom's order (P_SpawnSpecials).
ALTER SCHEDULE level_ready ORDER (
    find_teleport_exits, embody_first_players, order_timed_doors, start_timed_doors, start_lights, find_pushers);

-- After a save has been loaded, to bring one of an older version up to date.
ALTER SCHEDULE save_loaded ORDER (forget_unknown_spawns, note_old_saves, list_picture_settings, mark_single_rows);

-- == Around a tic =====================================================================================================

-- From screen.tic() for the first player, and from the host for each other one who shares the window.
ALTER SCHEDULE view_tic ORDER (discover_lines);

-- From screen.tic(), 35 times a second in the window, even while the game is paused.
ALTER SCHEDULE screen_tic ORDER (
    turn_title_page, leave_title_page, show_interlude, move_automap, sample_waterfall, melt, mention_ignored,
    hide_messages);

-- On a server, before each tic. Leavers free their seats before the queue is seated, and the inbox is emptied once
-- read.
ALTER SCHEDULE reception ORDER (
    advance_match_clock, enrol_members, note_activity, see_off_leavers, seat_the_queue, finish_turns, take_commands,
    take_grips, steer_by_grips, cycle_weapons, switch_maps, remember_grips, empty_inbox, forget_echoes,
    chalk_results, wipe_results);

-- On a server, after each tic.
ALTER SCHEDULE refereeing ORDER (keep_echoes, call_the_limit);
