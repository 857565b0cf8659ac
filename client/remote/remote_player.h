/* The thread that plays on a server. It sends what the player holds as soon as that changes, and shows and
 * plays what the server's feed brings. */
#pragma once

#include "client/cli/arguments.h"
#include "client/remote/remote_sounds.h"
#include "client/window/shared_state.h"

/* The feed's slots. Those up to the screen are watched. */
typedef enum Slot {
    SLOT_GAME = 1,
    SLOT_STATUS,
    SLOT_SOUNDS,
    SLOT_SCORES,
    SLOT_NEWS,
    SLOT_SCREEN,
    SLOT_JOIN,
    SLOT_LEAVE,
    SLOT_HOLD,
    SLOT_FILE,
    SLOT_OTHER
} Slot;

#define SCREEN_QUERY "SELECT x, y, rgb FROM api.screen"

enum { LONGEST_CHAT = 120 };

/* What lasts for one connection. */
typedef struct Visit {
    bool is_spectator, is_seated, is_paused, is_joining;
    int place_in_queue;
    int stale_screens; /* changes of the screen's query that the server has not confirmed */
    double heard_at, asked_at, sent_at;
    Held sent;
} Visit;

typedef struct RemotePlayer {
    SharedState *shared;
    Link *link; /* open at first; the remote player opens it again when it is lost */
    const Arguments *arguments;

    Visit visit;
    RemoteSounds sounds;
    GameInfo game;
    Picture picture, versions;
    bool has_new_picture;
    Chars scores, news, fault; /* in lines, for the banner */

    /* remote_input.c */
    ButtonName chat_key;
    char hints[128]; /* the game's own keys */
    bool shows_scores, shows_help, is_chatting;
    char words[LONGEST_CHAT + 1];
    int watched;       /* the player whose view a spectator has */
    double mouse_rest; /* what was too little to send */
} RemotePlayer;

/* Checks that the server has a game, given the first three fields. Reports a failure. Call remote_player_fini
 * either way. */
bool remote_player_init(RemotePlayer *remote);
void remote_player_fini(RemotePlayer *remote);
/* Takes a RemotePlayer, and returns when the program quits. */
void *remote_player_run(void *argument);
/* Starts a feed, and watches the slots before the screen. */
bool remote_start_watching(Link *link);

/* remote_input.c */

/* Obeys the keys that are this program's own. */
void remote_read_keys(RemotePlayer *remote);
void remote_send_input(RemotePlayer *remote);
/* Tells the server whose view a spectator wants. */
void remote_look(RemotePlayer *remote);
