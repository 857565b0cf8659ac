// The frame stage by stage, where the game has render.stages, and what each part of its query takes.
import {box, button, choose, make, setText} from "./dom.js";
import {highlighted} from "./editor.js";
import {together} from "./feed.js";
import {watchScreen} from "./match.js";
import {Picture} from "./picture.js";
import {Waterfall} from "./waterfall.js";

export class FramePanel {
    /** @param {import("./feed.js").Feed} feed @param {Record<string, string>[]} stages */
    constructor(feed, stages) {
        this.feed = feed;
        this.stages = stages;
        this.stage = stages[stages.length >> 1];
        this.canvas = make("canvas", {className: "screen", id: "stage"});
        this.words = make("p", {className: "caption"});
        this.steps = box("examples", ...stages.map(stage =>
            button(`${stage.stage}. ${stage.name}`, () => this.go(stage))));
        this.source = box("");
        this.waterfall = new Waterfall(feed, "frame", name => this.open(name));
        this.element = box("split even", box("index", box("toolbar", this.waterfall.total), this.waterfall.element),
            box("detail", this.steps, this.canvas, this.words, this.source));
    }

    show() {
        const view = this.stages.length ? "render.stage_frame" : "frame";
        this.go(this.stage);
        // The waterfall is that of the last frame that anyone drew, so one is drawn now and then.
        const stopDrawing = this.feed.watch("SELECT x, y, rgb FROM frame", () => {}, 12,
            new Picture(make("canvas"), 1, 1));
        return together(stopDrawing, this.waterfall.show(),
            watchScreen(this.feed, view, this.canvas,
                error => setText(this.words, error || (this.stage?.description ?? "")), 2));
    }

    /** @param {Record<string, string> | undefined} stage */
    go(stage) {
        if (!stage) return;
        this.stage = stage;
        choose(this.steps, this.steps.children[this.stages.indexOf(stage)]);
        setText(this.words, stage.description);
        this.feed.set("render.stage", Number(stage.stage));
    }

    /** @param {string} name */
    async open(name) {
        const {rows} = await this.feed.run(`SELECT definition FROM catalog.tables
            WHERE kind = 'view' AND $1::TEXT IN (name,
                schema || '.' || name) ORDER BY schema <> 'render' LIMIT 1`, name);
        this.source.replaceChildren(...rows.map(([definition]) => highlighted(definition ?? "")));
    }
}
