// What both a player and a watcher see of a match: the picture, the scores and the news.
import {box, make} from "./dom.js";
import {together} from "./feed.js";
import {Grid} from "./grid.js";
import {Picture} from "./picture.js";

/** @typedef {import("./feed.js").Feed} Feed */

/**
 * Shows a query's pixels in the size and shape that the game asks for.
 * @param {Feed} feed @param {string} view @param {HTMLCanvasElement} canvas
 * @param {(error: string) => void} onPicture The error is empty when a picture has come.
 */
export function watchScreen(feed, view, canvas, onPicture, period = 1) {
    let stopPicture = () => {};
    return together(feed.watch("SELECT width, height, pixel_height FROM api.game", game => {
        if (!game.count) return;
        const [width, height, pixelHeight] = game.rows[0].map(Number);
        canvas.style.setProperty("--shape", String(width / height / pixelHeight));
        stopPicture();
        stopPicture = feed.watch(`SELECT x, y, rgb FROM ${view}`, ({error}) => onPicture(error?.message ?? ""), period,
            new Picture(canvas, width, height));
    }, 10), () => stopPicture());
}

/** @param {Feed} feed @returns {import("./dom.js").Panel} */
export function scoresPanel(feed) {
    const grid = new Grid();
    return {
        element: box("scores", grid.element),
        show: () => feed.watch("SELECT * EXCLUDE (place) FROM api.standings ORDER BY place", rows => grid.update(rows),
            5),
    };
}

/** @param {Feed} feed @returns {import("./dom.js").Panel} */
export function newsPanel(feed) {
    const element = box("news");
    element.setAttribute("role", "log");
    return {
        element,
        show: () => feed.watch("SELECT speaker, line FROM api.news ORDER BY id", news => element.replaceChildren(
            ...news.rows.map(([speaker, line]) =>
                make("p", {}, speaker === null ? "" : make("b", {}, make("bdi", {}, speaker), ": "), line ?? ""))), 2),
    };
}
