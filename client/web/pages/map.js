// The world from above: explorer.walls and explorer.things, or else any component that has an x and a y.
import {box, button, cssColour, make, setText, sharpen} from "./dom.js";
import {inspect} from "./entity.js";
import {together} from "./feed.js";
import {quoteName} from "./wire.js";

/** @typedef {Record<"entity" | "x" | "y" | "radius" | "angle", number> & {colour: string, name: string}} Thing */

const MOST_THINGS = 5000, SMALLEST_DOT = 2.5, REACH = 14, DRAG_PIXELS = 5;
const COMPONENTS = "SELECT schema, name FROM catalog.tables WHERE kind = 'component'";
const PLACED = `SELECT c.schema, table_name FROM catalog.columns AS c
    JOIN catalog.tables AS t ON t.schema = c.schema AND t.name = table_name AND kind = 'component'
    WHERE c.name IN ('x', 'y') GROUP BY 1, 2 HAVING count(*) = 2 ORDER BY max(row_count) DESC, 2 LIMIT 1`;

export class MapPanel {
    /** @param {import("./feed.js").Feed} feed @param {boolean} isOwner */
    constructor(feed, isOwner) {
        this.feed = feed;
        this.isOwner = isOwner;
        /**
         * Each is x1, y1, x2, y2 and rgb.
         * @type {number[][]}
         */
        this.walls = [];
        /** @type {Thing[]} */
        this.things = [];
        /** @type {Thing | undefined} */
        this.chosen = undefined;
        /** @type {import("./wire.js").Row[]} */
        this.components = [];
        /** The place in the middle, and the pixels for each unit. Until the reader moves it, it fits all. */
        this.view = {x: 0, y: 0, scale: 1, isMoved: false};
        this.stopInspecting = () => {};
        this.canvas = make("canvas", {id: "map"});
        this.caption = make("span", {className: "tally"});
        this.inspector = make("aside", {className: "inspector", hidden: true});
        const tools = box("toolbar", button("+", () => this.zoom(1.5)), button("−", () => this.zoom(1 / 1.5)),
            button("Fit", () => {
            this.view.isMoved = false;
            this.draw();
        }), this.caption);
        this.element = box("map", box("chart-room", this.canvas, tools), this.inspector);
        new ResizeObserver(() => this.draw()).observe(this.canvas);
        this.listen();
    }

    show() {
        /** @type {(() => void) | null} */
        let stop = () => {};
        this.findThings().then(things => {
            if (!stop) return;
            setText(this.caption, things ? "" : "No component has an x and a y, and there is no view explorer.things.");
            if (things) stop = this.watch(things);
            this.select(this.chosen);
        });
        return () => {
            stop?.();
            stop = null;
            this.stopInspecting();
        };
    }

    async findThings() {
        this.components = (await this.feed.run(COMPONENTS)).rows;
        const own = "SELECT entity, x, y, radius, angle, rgb, name FROM explorer.things";
        if (!(await this.feed.run(own + " LIMIT 0")).error) return own;
        const path = (await this.feed.run(PLACED)).rows[0]?.map(part => quoteName(String(part))).join(".");
        return path && `SELECT entity, x, y, 0, NULL, ${0xFF8A3D}, 'Entity' FROM ${path}`;
    }

    /** @param {string} things */
    watch(things) {
        return together(this.feed.watch("SELECT x1, y1, x2, y2, rgb FROM explorer.walls", ({rows}) => {
            if (rows.length !== this.walls.length) this.view.isMoved = false;
            this.walls = rows.map(row => row.map(Number));
            this.draw();
        }, 18), this.feed.watch(`${things} LIMIT ${MOST_THINGS}`, ({rows, count, error}) => {
            this.things = rows.map(row => {
                const [entity, x, y, radius, angle, rgb] = row.map(value => Number(value ?? NaN));
                return {entity, x, y, radius, angle, colour: cssColour(rgb), name: row[6] ?? ""};
            });
            setText(this.caption, error?.message ??
                `${count < MOST_THINGS ? "" : "The first "}${count} entities · click one`);
            this.draw();
        }, 2));
    }

    /** @param {Thing | undefined} thing */
    select(thing) {
        this.stopInspecting();
        this.chosen = thing;
        this.inspector.hidden = !thing;
        this.stopInspecting = thing
            ? inspect(this.feed, this.isOwner, this.inspector, this.components, thing, () => this.select(undefined))
                : () => {};
        this.draw();
    }

    /**
     * Keeps the place at a pixel, counted from the middle, where it is.
     * @param {number} factor
     */
    zoom(factor, dx = 0, dy = 0) {
        const {x, y, scale} = this.view, shift = (1 - 1 / factor) / scale;
        this.view = {x: x + dx * shift, y: y + dy * shift, scale: scale * factor, isMoved: true};
        this.draw();
    }

    /** @param {number} x @param {number} y */
    toPixel(x, y) {
        const {view, canvas} = this;
        return [canvas.clientWidth / 2 + (x - view.x) * view.scale,
            canvas.clientHeight / 2 + (y - view.y) * view.scale];
    }

    /** @param {MouseEvent} event */
    thingAt({offsetX, offsetY}) {
        let best, least = REACH;
        for (const thing of this.things) {
            const [x, y] = this.toPixel(thing.x, thing.y);
            const gap = Math.hypot(x - offsetX, y - offsetY) - thing.radius * this.view.scale;
            if (gap < least) [best, least] = [thing, gap];
        }
        return best;
    }

    listen() {
        const {canvas} = this;
        /** @type {Map<number, PointerEvent>} */
        const fingers = new Map();
        let dragged = 0;
        canvas.onpointerdown = event => {
            canvas.setPointerCapture(event.pointerId);
            fingers.set(event.pointerId, event);
            dragged = 0;
        };
        canvas.onlostpointercapture = event => fingers.delete(event.pointerId);
        canvas.onpointermove = event => {
            const last = fingers.get(event.pointerId), other = [...fingers.values()].find(one => one !== last);
            canvas.title = last ? "" : this.thingAt(event)?.name ?? "";
            canvas.style.cursor = canvas.title ? "pointer" : "";
            if (!last) return;
            fingers.set(event.pointerId, event);
            const dx = (event.x - last.x) / fingers.size, dy = (event.y - last.y) / fingers.size;
            dragged += Math.hypot(dx, dy);
            this.view.x -= dx / this.view.scale;
            this.view.y -= dy / this.view.scale;
            const spread = (/** @type {PointerEvent} */ one) => other
                ? Math.hypot(one.x - other.x, one.y - other.y) || 1 : 1;
            this.zoom(spread(event) / spread(last));
        };
        canvas.onclick = event => {
            if (dragged < DRAG_PIXELS) this.select(this.thingAt(event));
        };
        canvas.onwheel = event => {
            event.preventDefault();
            this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, event.offsetX - canvas.clientWidth / 2,
                event.offsetY - canvas.clientHeight / 2);
        };
    }

    fit() {
        const points = this.walls.length ? this.walls
            : this.things.map(({x, y}) => [x, y]).filter(point => point.every(isFinite));
        const [[west, east], [north, south]] = [0, 1].map(axis => points.reduce(
            ([least, most], point) => [Math.min(least, point[axis]), Math.max(most, point[axis])],
                [Infinity, -Infinity]));
        const scale = 0.88 * Math.min(this.canvas.clientWidth / (east - west || 1),
            this.canvas.clientHeight / (south - north || 1));
        if (points.length) this.view = {x: (west + east) / 2, y: (north + south) / 2, scale, isMoved: false};
    }

    draw() {
        if (!this.view.isMoved) this.fit();
        const painter = sharpen(this.canvas);
        /** @type {Map<number, Path2D>} */
        const strokes = new Map();
        for (const [x1, y1, x2, y2, rgb] of this.walls) {
            const path = strokes.get(rgb) ?? new Path2D(), from = this.toPixel(x1, y1), to = this.toPixel(x2, y2);
            path.moveTo(from[0], from[1]);
            path.lineTo(to[0], to[1]);
            strokes.set(rgb, path);
        }
        for (const [rgb, path] of [...strokes].sort(([a], [b]) => a - b)) {
            painter.strokeStyle = cssColour(rgb);
            painter.stroke(path);
        }
        for (const thing of this.things) this.drawThing(painter, thing);
    }

    /** @param {CanvasRenderingContext2D} painter @param {Thing} thing */
    drawThing(painter, thing) {
        const [x, y] = this.toPixel(thing.x, thing.y), radius = Math.max(thing.radius * this.view.scale, SMALLEST_DOT);
        painter.fillStyle = thing.colour;
        painter.beginPath();
        // One that faces somewhere is a drop, which points that way.
        if (isNaN(thing.angle)) {
            painter.arc(x, y, radius, 0, 2 * Math.PI);
        } else {
            painter.arc(x, y, radius, thing.angle + Math.PI / 3, thing.angle - Math.PI / 3);
            painter.lineTo(x + 2 * radius * Math.cos(thing.angle), y + 2 * radius * Math.sin(thing.angle));
        }
        painter.fill();
        if (thing.entity !== this.chosen?.entity) return;
        Object.assign(painter, {strokeStyle: "#fff", lineWidth: 1.5});
        painter.beginPath();
        painter.arc(x, y, 2 * radius + 4, 0, 2 * Math.PI);
        painter.stroke();
    }
}
