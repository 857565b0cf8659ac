// The components of one entity, as they change.
import {box, button, make} from "./dom.js";
import {together} from "./feed.js";
import {Grid, writerFor} from "./grid.js";
import {shortName} from "./query.js";
import {quoteName} from "./wire.js";

/**
 * Fills `parent`, and returns what stops it.
 * @param {import("./feed.js").Feed} feed @param {boolean} isOwner @param {HTMLElement} parent
 * @param {import("./wire.js").Row[]} components The schema and name of each that there is.
 * @param {{entity: number, name: string}} thing @param {() => void} onClose
 */
export function inspect(feed, isOwner, parent, components, {entity, name}, onClose) {
    const paths = components.map(path => path.map(part => quoteName(String(part))).join(".")), cards = box("cards");
    const owned = paths.map((path, i) => `SELECT ${i} FROM ${path} WHERE entity = ${entity}`).join(" UNION ALL ");
    let stopCards = () => {};
    parent.replaceChildren(make("h2", {}, name, make("small", {}, `entity ${entity}`), button("Close", onClose)),
        cards);
    return together(feed.watch(owned + " ORDER BY 1", ({rows, error}) => {
        stopCards();
        cards.replaceChildren(rows.length ? "" : box("empty", error?.message ?? "This entity is gone."));
        stopCards = together(...rows.map(([number]) => {
            const path = paths[Number(number)], [schema, component] = components[Number(number)];
            const grid = new Grid(isOwner ? writerFor(feed, path, ["entity"]) : undefined, true);
            cards.append(make("details", {open: true}, make("summary", {}, shortName(schema, component)),
                grid.element));
            return feed.watch(`SELECT * FROM ${path} WHERE entity = ${entity}`, result => grid.update(result), 2);
        }));
    }, 10), () => stopCards());
}
