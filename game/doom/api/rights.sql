-- A player reaches `api` and nothing else. A spectator reads the whole match, and changes nothing.

REVOKE EXECUTE ON ALL ROUTINES IN SCHEMA public, match, api FROM PUBLIC;
REVOKE EXECUTE ON ALL PROCEDURES IN SCHEMA host, wad, patch, art, render, screen FROM PUBLIC;

GRANT USAGE ON SCHEMA api TO player, spectator;
GRANT EXECUTE ON ALL ROUTINES IN SCHEMA api TO player;
GRANT SELECT ON ALL TABLES IN SCHEMA api TO player, spectator;

GRANT USAGE ON SCHEMA host, match, explorer, wad, patch, art, render, screen TO spectator;
GRANT SELECT ON ALL TABLES IN SCHEMA public, host, match, explorer, wad, patch, art, render, screen TO spectator;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public, match TO spectator;
