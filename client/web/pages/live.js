// The match beside the explorer: a player's view, the scores and the news.
import {box, button, choose, make} from "./dom.js";
import {together} from "./feed.js";
import {newsPanel, scoresPanel, watchScreen} from "./match.js";

/** @param {import("./feed.js").Feed} feed @returns {import("./dom.js").Panel} */
export function livePanel(feed) {
    const canvas = make("canvas", {className: "screen", id: "screen"}), note = make("p", {className: "caption"});
    const eyes = box("examples"), scores = scoresPanel(feed), news = newsPanel(feed);
    /** @type {string[]} */
    let seats = [];
    let watched = "";
    /** @param {string | undefined} seat */
    const look = seat => {
        watched = seat ?? "0";
        choose(eyes, eyes.children[seats.indexOf(watched)] ?? null);
        feed.set("render.player", Number(watched));
    };
    // Every panel draws through these eyes, so this goes on while the match is hidden.
    feed.watch("SELECT player, name FROM api.scoreboard ORDER BY player", result => {
        const players = result.records();
        seats = players.map(({player}) => player);
        eyes.replaceChildren(...players.map(({player, name}) => button(name, () => look(player))));
        scores.element.hidden = !seats.length;
        note.textContent = seats.length ? "" : "Nobody is playing yet. The play link gives a seat.";
        look(seats.includes(watched) ? watched : seats[0]);
    }, 10);
    return {
        element: make("aside", {className: "live"}, canvas, box("beside", eyes, note, scores.element, news.element)),
        show: () => together(scores.show(), news.show(), watchScreen(feed, "frame", canvas, error => {
            canvas.title = error;
        })),
    };
}
