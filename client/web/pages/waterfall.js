// The steps of the last tic or frame, each as a bar at its place in time. They come from host.waterfall.
import {box, make, setText} from "./dom.js";

const PERIOD = 12;

export class Waterfall {
    /** @param {import("./feed.js").Feed} feed @param {"tic" | "frame"} part @param {(name: string) => void} onChoose */
    constructor(feed, part, onChoose) {
        this.feed = feed;
        this.part = part;
        this.onChoose = onChoose;
        this.chosen = "";
        this.total = make("span", {className: "tally"});
        this.element = box("waterfall");
    }

    show() {
        return this.feed.watch(`SELECT name, runs, rows, start_ms, ms FROM host.waterfall
            WHERE part = '${this.part}' ORDER BY place`,
            result => {
                // It holds still under the mouse, so that a line can be hit.
                if (this.element.children.length && matchMedia("(hover: hover)").matches &&
                    this.element.matches(":hover")) return;
                const steps = result.records(),
                    end = Math.max(0, ...steps.map(step => Number(step.start_ms) + Number(step.ms)));
                setText(this.total, result.error?.message ?? `${steps.length} steps in ${end.toFixed(2)} ms`);
                this.draw(steps, end);
                const [dearest] = steps.sort((a, b) => Number(b.ms) - Number(a.ms));
                if (dearest && !this.chosen) this.choose(dearest.name);
            }, PERIOD);
    }

    /** @param {Record<string, string>[]} steps @param {number} end */
    draw(steps, end) {
        const lines = this.element.children;
        while (lines.length > steps.length) lines[steps.length].remove();
        steps.forEach(({name, runs, rows, start_ms: start, ms}, i) => {
            const line = lines[i] ?? this.element.appendChild(this.makeLine());
            const [label, track, count, time] = line.children, bar = /** @type {HTMLElement} */ (track.firstChild);
            setText(label, name);
            setText(count, `${Number(rows).toLocaleString("en")} row${rows === "1" ? "" : "s"}`);
            setText(time, Number(ms) < 1 ? `${Math.round(1000 * Number(ms))} µs` : `${Number(ms).toFixed(1)} ms`);
            line.setAttribute("title", `${name} ran ${runs === "1" ? "once" : runs + " times"}`);
            Object.assign(bar.style, {marginLeft: `${100 * Number(start) / end}%`,
                width: `${100 * Number(ms) / end}%`});
            line.setAttribute("aria-current", String(name === this.chosen));
        });
    }

    makeLine() {
        const label = make("span"), line = make("button", {onclick: () => this.choose(label.textContent ?? "")});
        line.append(label, box("track", box("bar")), make("small"), make("small"));
        return line;
    }

    /** @param {string} name */
    choose(name) {
        this.chosen = name;
        for (const line of this.element.children) line.setAttribute("aria-current",
            String(line.firstChild?.textContent === name));
        this.onChoose(name);
    }
}
