-- All that was built into version 0.1.0, whose saves do not say which of their definitions are replacements.
-- docs/save-format.md explains the words. The list never changes.
CREATE SCHEMA saves;

CREATE FUNCTION saves.names_of_version_1() RETURNS TEXT RETURN '
absent_items action_sounds actions activated_sectors activations alerts all_keys ammo_defs ammo_gifts ammunition
animated_surfaces animation animation_defs announcements api.frame api.me api.scoreboard api.sounds api.status
arrived_motions arsenals art.batch art.composed_runs art.flats art.new_runs art.patch_columns art.patches art.sheets
art.sprite_frames art.sprite_uses art.sprite_views art.state_frames art.strokes art.surfaces art.texture_runs
art.texture_shapes art.textures art.tones attack_defs attack_missiles attacks attempted_shots audible_sounds avatar
blasts blow_effects blows bodiless_players body borders boss_defs casualties catalog.columns catalog.components
catalog.enums catalog.grants catalog.indexes catalog.memory catalog.problems catalog.roles catalog.routines
catalog.systems catalog.tables cell_lines cells chase_steps chasers chosen_starts commands dealt_blows deaths decisions
departure entities entrances expressions faces fall_ends falls first_outcomes fitting_triggers flat_frames
following_flights following_steps footings frag_counts frame game gifts gliders grid grounded_gliders gun_slopes
hand_actions hand_layers handled_doors handling_sounds handlings hands heading_sets headings health held_sprites hits
hitscans homing_missiles immolations impacts inbox.commands inbox.wishes keys landed_blows landed_cubes landed_shots
last_looks level level_exit lights line_faces line_special_defs line_triggers lines lines_in_use living_players
map_things match.clock match.echoes match.free_seats match.leavers match.members match.next_map match.queue
match.rotation match.rules messages mind momentum mood_defs moods motion_defs motion_orders motions moved_sectors movers
moves muzzle_flashes neighbours noises octant_angles openings outcomes par_times partitions patch.applied
patch.assignments patch.clues patch.fields patch.flag_words patch.flags patch.left_out patch.named_pointers
patch.numeric_entries patch.pars patch.sections patch.sprite_names patch.sprites patch.strange_flags patch.texts pellets
pg_catalog.pg_am pg_catalog.pg_class pg_catalog.pg_namespace pg_catalog.pg_proc pg_catalog.pg_roles pg_catalog.pg_type
pickup_defs pickups placement player_defs player_missiles player_state player_tints players poses position power_defs
powers projectile raisings refits refitted_things render.ammunition render.bar_middle render.bar_sides render.blur
render.branch_sizes render.camera render.clashes render.clumps render.clumps_ahead render.cut_spans render.cut_strips
render.face render.far_clumps render.far_ends render.forks render.horizon render.layer_room render.leaves render.lineage
render.masked_fragments render.masked_strips render.message render.message_extents render.message_fragments
render.missing_surfaces render.moment render.near_horizon render.near_segs render.overlay render.overlay_bands
render.overlay_columns render.overlay_extents render.overlay_strips render.painting render.plane_columns
render.projected_segs render.rays render.screen render.sectors render.segs render.sheet_columns render.silhouettes
render.sky render.sky_strips render.span_borders render.span_extents render.spans render.sprite_columns render.sprites
render.stacked_edges render.status render.status_bar render.status_numbers render.status_page render.status_pictures
render.thing_posts render.things_ahead render.tint render.view_pixels render.void_strips render.wall_columns
render.wall_edges render.wall_faces render.wall_geometry render.wall_posts render.wall_runs render.wall_strips
render.walls render.weapon_posts render.weapon_sprites repaints respawns resting_corpses rising_corpses route_defs
screen.automap screen.automap_dots screen.automap_pictures screen.automap_texts screen.badges screen.cast_defs
screen.cast_dots screen.cast_pictures screen.cast_sounds screen.cast_texts screen.chart_pictures screen.cheat_defs
screen.cursors screen.dots screen.ending_pictures screen.fighters screen.figure_pictures screen.figure_strokes
screen.figures screen.flickers screen.free_buttons screen.gamma screen.goals screen.grid_strokes screen.heading_pictures
screen.held_keys screen.interlude screen.intermission screen.intermission_pictures screen.item_defs screen.items
screen.label_pictures screen.level_box screen.map_figures screen.map_motions screen.map_music screen.map_places
screen.map_view screen.marks screen.menu_defs screen.menu_dots screen.menu_pictures screen.menu_texts screen.menu_titles
screen.music screen.old_picture screen.page screen.panorama screen.patched_cheats screen.performance screen.performer
screen.pictures screen.placed_tallies screen.requests screen.score_labels screen.seats screen.seen_lines screen.settings
screen.shortcuts screen.shown_stage screen.sliders screen.slots screen.state screen.status screen.story
screen.story_defs screen.story_dots screen.story_texts screen.strips screen.strokes screen.symbols screen.tallies
screen.text_lines screen.texts screen.title_pictures screen.title_steps screen.wall_strokes screen.wipe_pixels scrollers
sector_bounds sector_links sector_special_defs sectors sequels sequence_steps shots sides sines slides sound_variants
sounds spawns special_lines special_sectors spent_activations squeezed_things stair_builders starts state_changes
state_defs state_sequences steering steps stopped_things stops strobed_sectors strokes summons surfaces switch_defs
switch_faces tangents teleport_ends teleport_exits teleportations teleports text_defs texture_frames thing_defs
thing_state things thrown_switches touches turning_frames unknown_features unwrapped_gifts usable_weapons victories
visions wad.colours wad.columns wad.current_map wad.files wad.flats wad.linedefs wad.lumps wad.map wad.map_request
wad.nodes wad.patch_entries wad.pictures wad.posts wad.sectors wad.segs wad.sidedefs wad.strings wad.subsectors
wad.texels wad.texture_patches wad.textures wad.things wad.vertexes wakers walkers wanted_touches weapon_defs
weapons_put_away wounds

:action :ammo :arrival :draw :edition :flash_choice :height_mark :key_colour :life :light_pattern :line_effect :makeover
:mood :motion_family :obstruction :power :recoil :screen.scene :screen.score :screen.stage :side_part :sound :stride
:tactic :trigger_kind :wad.section

act/0 admit_players/0 advance_hands/0 advance_level/0 aim/3 aimed_missile/5 aiming_pose/0 along_x/2 along_y/2
ammo_left/2 any_hand_does/1 anyone_does/1 api.input/6 api.join/0 api.leave/0 api.next_tic/0 api.steer/4 approach_walls/0
are_kin/2 are_within/3 arrange_makeovers/0 art.black_texel/0 art.blackness/1 art.channel/1 art.compose_batch/1
art.compose_surfaces/0 art.digits/3 art.doom_period/0 art.flat_size/0 art.letter_picture/1 art.letters/1
art.picture_pixels/3 art.picture_width/1 art.placeholder/0 art.rgb/2 art.shaded/2 art.tone/2 art.tone_count/0
art.unlit/0 art.wad_texels/2 art.wrapped/2 attack_damage/3 auto_aim/1 auto_aim_range/0 bearing/2 bearing/4 best_weapon/1
bfg_flash_type/0 blood_type/0 brain_blast_state/0 branch_of/1 bring_back_items/0 bullet_range/0 bullet_reach/0 bury/0
button_tics/0 can_see/2 celebrate_victories/0 cell_at/2 cells_along/5 cells_around/3 cells_in_box/4 cells_in_column/3
certain_death/0 chainsaw_weapon/0 change_hands/0 charge_speed/0 clamp/3 climb_rate/3 column_at/1 column_start/1
columns_between/2 cosine/1 crossing/6 crush_damage/0 cube_fire_type/0 cube_target_type/0 cube_type/0 current_map/0
darkest_around/2 deathmatch_start_number/0 define_states/0 deflection/5 deg/1 diagonal_step/1 doors_met/3
dragged_angle/2 drift/2 drop_weapons/0 end_journeys/0 end_round/0 eye_height/0 feels_like_shooting/3 find_steps/0
fire_distance/0 firing_pose/0 fixed/1 fixed_div/2 fixed_mul/2 flash_layer/0 flat_id/1 float_speed/0 follow_decisions/0
follow_walls/0 follow_with_fire/0 footing/4 free_headings/1 friction/0 full_grudge/0 game_edition/0 game_text/1
gibs_state/0 give_command/5 give_new_bodies/0 glide/0 glide_round/0 go_to_map/2 gravity/0 grid_height/0 grid_width/0
hand_over_gifts/0 has_key/2 has_map/1 has_power/2 headings_abreast/3 healing_state/0 hearing/2 height_of/4
highest_fixed/0 highest_step/0 homing_turn/0 in_wave/1 inbox.wait/0 includes/2 invulnerability_limit/0 is_activated/1
is_behind/3 is_chase/1 is_commercial/0 is_easiest_skill/0 is_in_melee_range/2 is_left/4 is_left_of_partition/4
is_left_of_ray/4 is_moving/1 is_nightmare/0 is_rejected/2 is_unobstructed/3 is_vacant/3 item_absence/0 item_fog_type/0
last_look_step/0 last_rank/0 last_tic_of/3 level_time/0 light_strobes/0 limited/1 line_crossing/5 line_crossings/4
line_of_fire/3 lines_along/4 lines_between/4 lines_in_fire/3 lines_met/3 lines_touching/3 list_surfaces/0 load_level/0
lost_soul_type/0 lowest_fixed/0 make_attacks/0 make_strokes/0 map_name/2 match.now/0 match.own_seat/0 match.rotate/0
match.seat/0 match.see_off/0 match.tic/0 match.tics_per_second/0 match.top_speed/0 match.top_turn/0 may_stomp/1
meet_obstructions/0 melee_range/0 message_tics/0 minus/2 missile_speed/1 monster_can_use/1 monsters_are_fast/0
monsters_respawn/0 most_corpses/0 most_souls/0 move_by_momentum/0 moves_floor/1 muzzle_height/0 needs_two_rounds/2
never/0 new_cell/3 new_game/8 new_heading/5 new_light/2 next_slot/2 next_spat_soul/0 no_cell/0 no_heading/0 nudged_ray/4
obey_lines/0 obstacle_at/3 octant_angle/2 octant_slope/2 origin_place/1 owns/2 passage/3 patch.apply/0
patch.change_misc/0 patch.change_states/0 patch.change_texts/0 patch.change_things/0 patch.change_weapons/0
patch.full_bright/0 patch.has_flag/2 patch.misc/2 patch.thing/3 patch.thing_sound/3 patch.touches/1 patch.value/3
patch.whole_number/1 pg_catalog.pg_function_is_visible/1 pg_catalog.pg_get_function_arguments/1
pg_catalog.pg_get_function_result/1 pg_catalog.pg_get_userbyid/1 pg_catalog.pg_table_is_visible/1 pickup_flash_tics/0
pickups_met/4 player_type/0 plus/2 power_shows/1 pressed_slot/1 presses_fire/1 presses_use/1 puff_type/0 pull_faces/0
raise_first_weapons/0 raise_stairs/0 random_byte/2 random_haste/2 rattle_locks/0 refit_things/0 render.band/1
render.bar_pixels/2 render.clump_size/0 render.column_aside/2 render.column_at/1 render.edge/4 render.flat_step/2
render.flat_texel/1 render.half_view/0 render.half_width/0 render.has_shadows/0 render.hypotenuse/2 render.ink/2
render.is_behind/7 render.is_hidden/2 render.last_row/0 render.layer_behind/2 render.lit/2 render.load_level/0
render.magnified/1 render.message_layer/0 render.middle_row/0 render.near_distance/0 render.outermost_column/4
render.overlay_ink/2 render.pack_uv/2 render.page_place/2 render.palette/0 render.pixel/2 render.place/2
render.projection/2 render.ray/1 render.row_above/1 render.row_below/1 render.segs_before/3 render.setting/2
render.shade/2 render.shade_at_distance/2 render.shade_at_scale/2 render.shown_flat/1 render.shown_texture/1
render.shrink/0 render.span_tone/5 render.spot/2 render.sprite_posts/5 render.surface_tone/3 render.tone_of/1
render.tween/2 render.uniform/1 render.v/3 render.view_height/0 render.viewer/0 render.wall_scale/3 render.wall_step/1
render.weapon_layer/0 render.width/0 render.zoom/0 repaint_sides/0 report_unknown_features/0 require_start/0
resting_pose/0 rocket_type/0 roll/2 roll/3 root_branch/0 rough_distance/2 rough_distance/4 row_at/1 row_start/1
run_late_waves/0 run_wave/1 saw_jerk/0 saw_miss/0 scramble/1 screen.adjust/3 screen.advance_interlude/0
screen.advance_title/0 screen.answer/1 screen.ask/2 screen.backdrop_layer/0 screen.begin_interlude/0
screen.begin_tally/0 screen.begin_wipe/1 screen.call_performer/1 screen.centred/1 screen.cheat/3 screen.cheat_arms/1
screen.cheat_ghost/0 screen.cheat_god/0 screen.cheat_power/1 screen.close_menu/0 screen.coded_map/1 screen.confirm/1
screen.count_tallies/0 screen.current_look/0 screen.end_interlude/0 screen.enter_stage/1 screen.fits/3 screen.has_lump/1
screen.is_at/1 screen.is_hurried/0 screen.is_in_level/0 screen.is_playing/0 screen.is_wiping/0 screen.item_for/1
screen.label_layer/0 screen.leave_for/2 screen.map_code/1 screen.map_column/1 screen.map_row/1 screen.map_title/0
screen.mark_map/0 screen.melt/0 screen.menu_layer/0 screen.music_of/1 screen.name_picture/2 screen.obey/2
screen.open_menu/1 screen.order_picture/0 screen.percent/2 screen.perform/0 screen.picture_height/1 screen.play/1
screen.press/1 screen.release/1 screen.request/3 screen.save/2 screen.say/1 screen.scenery_layer/0 screen.set_company/1
screen.setting/1 screen.setting_words/1 screen.show/1 screen.show_game/0 screen.show_title/0 screen.shows_automap/0
screen.slot_name/1 screen.stage_tics/0 screen.start_title_step/1 screen.steer_automap/1 screen.steer_menu/1
screen.story_is_over/0 screen.stroke_dots/4 screen.tally_length/0 screen.tally_pause/0 screen.text_or/2 screen.tic/0
screen.tics_per_letter/0 screen.two_digits/1 screen.type_name/1 screen.units/1 screen.watch_for_cheats/1
screen.wipe_layer/0 sector_at/2 sector_in_branch/3 settle/0 shift_planes/1 shortest_lower_texture/1 side_of/4 sine/1
single/1 sky_flat/0 slide/0 slide_margin/0 slide_round/0 slide_weapons/0 slope_to/4 slot_radians/1 slow_strobe/0
smoke_type/0 spares_life/1 speed_off_ceiling/2 speed_off_floor/2 spread/3 square_distance/4 start_flashes/0
start_level/0 start_motions/0 state_tics/1 steepest_aim/0 stomped_by/3 stopping_speed/0 straddles_ray/6 straight_step/1
swap_weapons/0 table_pi/0 take_items/0 take_pickups/0 tangent/1 teleport_daze/0 teleport_exit_type/0 teleport_fog_type/0
texture_id/1 things_in_fire/3 things_on_ray/4 things_touching/4 thrust_of/1 tic/0 top_speed/0 trigger_lines/0
turn_frames/0 turned_left/1 type_named/1 type_placed_as/1 use_reach/0 varied/2 vile_fire_type/0 visible_player/2 walk/0
wall_ahead/1 weapon_bottom/0 weapon_layer/0 weapon_speed/0 weapon_top/0 widest_radius/0 work_use_key/0 wrap/1
wrap_signed/1

act_specially@acting look@acting choose_tactics@acting chase@acting mourn_bosses@acting end_with_the_brain@acting
spend_lines@activating start_movers@activating stop_movers@activating take_exits@activating use_teleporters@activating
build_stairs@activating make_donuts@activating set_lights@activating brighten_lights@activating darken_lights@activating
start_strobes@activating throw_switches@activating expire_states@ageing respawn@ageing clear_muzzles@arriving
try_first_places@arriving judge_first_places@arriving burst_at_muzzle@arriving apply_veer@arriving
apply_head_start@arriving release_souls@arriving forget_first_outcomes@arriving receive_summoned@arriving
reach_targets@attacking face_targets@attacking leave_ambush@attacking land_blows@attacking sound_blows@attacking
throw_missiles@attacking fire_bullets@attacking start_charges@attacking aim_charges@attacking conjure@attacking
advance_interlude@between_levels apply_blasts@blasting forget_blasts@blasting spit_cubes@brain count_spit_turns@brain
sound_spitting@brain burn_fuses@brain kindle_cubes@brain summon@brain remove_cubes@brain burst_brain@brain
enter_states@changing call_actions@changing remove_expired@changing forget_state_changes@changing count_steps@chasing
turn_to_headings@chasing check_sight@chasing seek_players@chasing switch_players@chasing follow_tactics@chasing
remember_tactics@chasing growl@chasing set_out@chasing forget_chasers@chasing walk@chasing judge_moves@colliding
forget_moves@colliding touch_pickups@colliding take_touched@colliding strike_obstacles@colliding make_moves@colliding
light_fires@conjuring lose_sight_of_prey@conjuring burn_prey@conjuring sound_immolations@conjuring toss_prey@conjuring
place_fires@conjuring explode_fires@conjuring clear_drawing@drawing_set_up list_forks@drawing_set_up
list_segs@drawing_set_up list_clumps@drawing_set_up become_corpses@dying start_dying@dying drop_items@dying
count_kills@dying count_frags@dying kill_players@dying disarm_players@dying tally_frags@dying give_avatars@embodying
note_entrances@embodying take_bodies@embodying age_powers@fading reveal_bodies@fading shade_visions@fading
end_powers@fading fade_damage_flashes@fading fade_pickup_flashes@fading find_falls@falling apply_falls@falling
read_strings@files_loaded patch_cheats@files_loaded note_patched_cheats@files_loaded apply_patches@files_loaded
mix_tones@files_loaded compose_surfaces@files_loaded number_sprite_frames@files_loaded choose_sprite_views@files_loaded
patch_cheat_armor@files_loaded flash_muzzles@firing launch_player_missiles@firing shoot_pellets@firing aim_blows@firing
strike_blows@firing turn_to_targets@firing drag_holders@firing sound_shots@firing forget_blows@firing
spend_ammunition@firing give_health_and_armor@giving heal_bodies@giving draw_reloaded_weapons@giving
give_ammunition@giving give_backpacks@giving draw_new_weapons@giving give_weapons@giving flash_gold@giving
give_keys@giving give_powers@giving blur_bodies@giving relax_bodies@handling sound_handling@handling
sway_weapons@handling pull_triggers@handling raise_and_lower_weapons@handling light_surroundings@handling
fire_weapons@handling flash_before_firing@handling spread_noises@hearing forget_noises@hearing trail_smoke@homing
steer_missiles@homing turn_missiles@homing add_up_hits@hurting forget_hits@hurting push_victims@hurting
lose_health@hurting hurt_players@hurting provoke@hurting flinch@hurting find_deaths@hurting forget_wounds@hurting
apply_deaths@hurting jolt_views@landing grunt_on_landing@landing burst_on_landing@landing apply_gravity@landing
move_vertically@landing forget_falls@landing aim_player_missiles@launching forget_player_missiles@launching
derive_lines@level_loading derive_sector_links@level_loading derive_sector_bounds@level_loading
derive_partitions@level_loading derive_grid@level_loading derive_cell_lines@level_loading derive_cells@level_loading
check_features@level_loading find_teleport_exits@level_ready embody_first_players@level_ready remove_things@level_reset
empty_level@level_reset reset_level@level_reset shuffle_dice@level_reset reset_players@level_reset
reset_sectors@level_reset reset_sides@level_reset reset_special_lines@level_reset clear_interlude@level_reset
forget_map@level_reset put_map_away@level_reset forget_look@level_reset forget_movers@level_start
forget_teleport_exits@level_start forget_lights@level_start start_lights@level_start count_secrets@level_start
order_timed_doors@level_start start_timed_doors@level_start find_surfaces@level_start forget_absences@level_start
forget_messages@level_start forget_exit@level_start forget_frags@level_start notice_players@looking
spring_ambushes@looking calm_lookers@looking take_notice@looking wake@looking roar@looking forget_alerts@looking
fade_last_flash@mourning face_killer@mourning limit_speed@movement apply_momentum@movement stop_walking@movement
apply_friction@movement forget_gliders@movement refuse_clashes@moving cross_lines@moving move_horizontally@moving
pass_states@passing forget_sequels@passing use_lines@player_actions end_last_stands@player_actions
choose_weapons@player_actions move_weapons@player_actions fade_effects@player_actions take_away_keys@player_entry
take_away_powers@player_entry take_away_weapons@player_entry clear_visions@player_entry restore_health@player_entry
issue_weapons@player_entry issue_ammunition@player_entry issue_keys@player_entry arm_players@player_entry
give_faces@player_entry calm_moods@player_entry apply_thrust@player_motion start_walking@player_motion
turn_players@player_motion move_eyes@player_motion regain_control@player_motion mourn@player_motion
feel_sectors@player_motion ask_for_rebirth@player_motion place_things@populating count_placed@populating
place_players@populating require_start@populating find_corpses@raising share_corpses@raising interrupt_chases@raising
face_corpses@raising start_rising@raising sound_rising@raising restore_bodies@raising heal_corpses@raising
restore_minds@raising halt_corpses@raising forget_raisings@raising advance_match_clock@reception enrol_members@reception
note_activity@reception see_off_leavers@reception seat_the_queue@reception finish_turns@reception
take_commands@reception empty_inbox@reception forget_echoes@reception keep_echoes@refereeing call_the_limit@refereeing
touch_while_riding@refitting take_while_riding@refitting follow_heights@refitting spare_fitting@refitting
block_sectors@refitting crush_living@refitting spray_crushed@refitting mash_corpses@refitting flatten_corpses@refitting
crush_dropped@refitting forget_refits@refitting count_rest@respawning find_respawns@respawning spawn_again@respawning
fog_respawns@respawning remove_respawned@respawning forget_respawns@respawning turn_title_page@screen_tic
leave_title_page@screen_tic show_interlude@screen_tic discover_lines@screen_tic move_automap@screen_tic melt@screen_tic
hide_messages@screen_tic plan_strokes@sector_motion announce_departures@sector_motion count_down_waits@sector_motion
move_sectors@sector_motion choose_light_levels@sector_motion change_lights@sector_motion trace_bullets@shooting
trace_bfg_rays@shooting hold_back_pellets@shooting shoot_lines@shooting wound_victims@shooting mark_impacts@shooting
mark_bfg_rays@shooting keep_late_pellets@shooting renumber_hitscans@shooting forget_impacts@shooting
number_spawns@spawning create_entities@spawning give_positions@spawning give_momenta@spawning give_bodies@spawning
give_animations@spawning give_health@spawning give_minds@spawning give_shooters@spawning give_placements@spawning
announce_spawns@spawning count_spawns@spawning embody_players@spawning make_arrivals@spawning forget_spawns@spawning
spray_bfg_rays@special_acting guide_missiles@special_acting explode@special_acting fall@special_acting
sound_actions@special_acting cry_out@special_acting raise_dead@special_acting begin_attacks@special_acting
attack@special_acting end_bursts@special_acting spit_souls@special_acting move_fires@special_acting
work_brain@special_acting kill_misfit_souls@spitting inherit_targets@spitting send_souls@spitting try_headings@stepping
forget_walkers@stepping retry_barred@stepping forget_barred@stepping vanish_into_sky@stopping lose_momentum@stopping
end_flights@stopping sound_explosions@stopping disarm@stopping forget_stops@stopping stomp_on_summons@summoning
alert_summoned@summoning rouse_summoned@summoning announce_pickups@taking sound_pickups@taking count_items@taking
note_absences@taking remove_items@taking wait_for_exits@teleporting queue_for_exits@teleporting raise_fog@teleporting
teleport@teleporting telefrag@teleporting halt_teleported@teleporting daze_teleported@teleporting
teleport_views@teleporting forget_teleports@teleporting show_switches@tic_end scroll_walls@tic_end
animate_surfaces@tic_end return_items@tic_end expire_messages@tic_end show_messages@tic_end forget_announcements@tic_end
change_moods@tic_end show_moods@tic_end restart_level@tic_end forget_sounds@tic_start remember_positions@tic_start
remember_heights@tic_start remember_views@tic_start remember_hands@tic_start embody_late_players@tic_start
pick_up_items@touching credit_secrets@treading reveal_secrets@treading burn_feet@treading humble_gods@treading
accept_triggers@triggering refuse_keyless@triggering cut_steps_short@triggering activate_lines@triggering
forget_activations@triggering survey_neighbours@walking choose_steps@walking propose_steps@walking make_steps@walking
retry_clashes@walking forget_step_outcomes@walking set_headings@walking float_to_openings@walking note_climbers@walking
open_doors@walking forget_steps@walking
';
