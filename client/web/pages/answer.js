// Shows what one statement gave: its notices, and its error or its rows in a form of the reader's choice.
import {box, button, choose, make, setText} from "./dom.js";
import {Grid, MOST_SHOWN} from "./grid.js";
import {drawChart, drawPicture, isChart, isPicture} from "./plots.js";

/** @typedef {import("./wire.js").Result} Result */
/** @typedef {"Table" | "Chart" | "Picture"} Form */

const LONGEST_PAST = 2000;

export class Answer {
    /** @param {Result} result @param {Form} form Unless the rows do not suit it. @param {string} place Of its error. */
    constructor(result, form, place = "") {
        this.result = result;
        this.place = place;
        this.grid = new Grid();
        /**
         * A watched row's values, each after the second at which it came.
         * @type {import("./wire.js").Row[]}
         */
        this.past = [];
        this.began = performance.now();
        /** @type {Form[]} */
        const forms = ["Table"];
        if (isChart(result)) forms.push("Chart");
        if (isPicture(result)) forms.push("Picture");
        /** @type {Form} */
        this.form = isPicture(result) ? "Picture" : forms.includes(form) ? form : "Table";
        /** @type {(form: Form) => void} */
        this.onForm = () => {};
        this.forms = box("segments", ...forms.map(one => button(one, () => {
            this.form = one;
            this.draw();
            this.onForm(one);
        })));
        this.forms.hidden = forms.length < 2;
        this.tally = make("span", {className: "tally"});
        this.body = box("answer-body");
        this.element = box("answer", ...result.notices.slice(0, MOST_SHOWN).map(({message}) => box("notice", message)),
            box("answer-head", this.tally, this.forms), this.body);
    }

    /** @param {Result} result */
    update(result) {
        const seconds = String((performance.now() - this.began) / 1000);
        this.past = result.count === 1 ? [...this.past.slice(-LONGEST_PAST), [seconds, ...result.rows[0]]] : [];
        this.result = result;
        this.draw();
    }

    /** Call it once the element is in the page. */
    draw() {
        const {result, form, body} = this, {error, count, columns, tag} = result;
        const kept = form === "Table" ? Math.min(count, MOST_SHOWN) : result.rows.length;
        choose(this.forms, [...this.forms.children].find(one => one.textContent === form) ?? null);
        setText(this.tally, !columns.length ? tag : `${count.toLocaleString("en")} row${count === 1 ? "" : "s"}` +
            (kept < count ? `, the first ${kept.toLocaleString("en")} shown` : ""));
        if (error) {
            body.replaceChildren(box("error", make("b", {}, error.message), make("span", {}, error.hint),
                make("small", {}, [this.place, `SQLSTATE ${error.code}`].filter(Boolean).join(" · "))));
        } else if (form === "Picture") {
            body.replaceChildren(drawPicture(result));
        } else if (form === "Chart") {
            drawChart(body, result, this.past);
        } else if (columns.length) {
            this.grid.update(result);
            if (!this.grid.element.parentNode) body.replaceChildren(this.grid.element);
        }
    }
}
