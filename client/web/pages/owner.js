// What only the owner can do to the whole match: stop its clock, and replace its links.
import {box, button, make, randomSecret, setText, toast} from "./dom.js";

/** @typedef {import("./feed.js").Feed} Feed */

/** @param {Feed} feed @param {string} sql */
async function attempt(feed, sql) {
    const {error} = await feed.run(sql);
    if (error) toast(error.message);
    return !error;
}

/** @param {Feed} feed @param {boolean} isOwner */
export function clockControls(feed, isOwner) {
    let isPaused = false;
    const clock = make("span", {className: "clock"});
    const pause = button("Pause", () => attempt(feed, isPaused ? "CALL match.resume()" : "CALL match.pause()"));
    const step = button("Step", () => attempt(feed, "CALL match.advance()"));
    feed.watch("SELECT tics, is_paused FROM api.clock", ({rows: [row]}) => {
        isPaused = row?.[1] === "t";
        setText(clock, row ? `tic ${row[0]}` : "");
        setText(pause, isPaused ? "Resume" : "Pause");
        pause.classList.toggle("on", isPaused);
    }, 2);
    return box("toolbar", clock, ...isOwner ? [pause, step] : []);
}

/**
 * The server keeps no secret that it could show again, so the page makes a new one.
 * @param {Feed} feed
 */
export function linksButton(feed) {
    const rows = [["play", "Gives a seat, and shows no more than a player sees."],
        ["watch", "Reads everything, and changes nothing."]]
        .map(([name, meaning]) => {
            const link = make("input", {readOnly: true, hidden: true, ariaLabel: `The ${name} link`});
            link.onfocus = () => link.select();
            const renew = async () => {
                const secret = randomSecret();
                if (!await attempt(feed, `ALTER ROLE ${name}_link PASSWORD '${secret}'`)) return;
                Object.assign(link, {hidden: false, value: `${location.origin}/${name}#${secret}`}).focus();
            };
            return box("link", make("h3", {}, `The ${name} link`), make("p", {}, meaning),
                button("Revoke and replace", renew), link);
        });
    const dialog = make("dialog", {className: "card"});
    dialog.append(make("h2", {}, "Links", button("Close", () => dialog.close())),
        make("p", {}, "The server printed its links when it started. Replacing one disconnects all who came by it."),
            ...rows);
    document.body.append(dialog);
    return button("Links", () => dialog.showModal());
}
