// Builds the page's elements. Strings become text nodes, so nothing from the server is ever read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/** @param {string} className @param {(Node | string)[]} children */
export function box(className, ...children) {
    return make("div", {className}, ...children);
}

/** @param {string} label @param {() => void} onclick */
export function button(label, onclick, className = "") {
    return make("button", {type: "button", className, onclick}, label);
}

/**
 * Marks one of an element's children as the chosen one.
 * @param {Element} parent @param {Element | null} chosen
 */
export function choose(parent, chosen) {
    for (const child of parent.children) child.setAttribute("aria-current", String(child === chosen));
}

/**
 * Leaves a text alone that has not changed, so that it stays selected.
 * @param {Node} node @param {string} text
 */
export function setText(node, text) {
    if (node.textContent !== text) node.textContent = text;
}

/** @param {string} text */
export function toast(text) {
    const note = make("div", {className: "toast"}, text);
    note.setAttribute("role", "alert");
    document.body.append(note);
    setTimeout(() => note.remove(), 5000);
}

/** @param {HTMLCanvasElement} canvas */
export function painterOf(canvas) {
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Gives a canvas a pixel for each of the screen's, and clears it.
 * @param {HTMLCanvasElement} canvas
 */
export function sharpen(canvas) {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const painter = painterOf(canvas);
    painter.scale(devicePixelRatio, devicePixelRatio);
    return painter;
}

/** @param {number} rgb */
export function cssColour(rgb) {
    return "#" + (rgb & 0xFFFFFF).toString(16).padStart(6, "0");
}

/** 128 random bits, in hex. */
export function randomSecret() {
    return Array.from(crypto.getRandomValues(new Uint8Array(16)), byte => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * A browser may refuse storage, and the page then forgets.
 * @param {string} name
 */
export function recall(name) {
    try {
        return localStorage.getItem(name);
    } catch {
        return null;
    }
}

/** @param {string} name @param {string} value */
export function remember(name, value) {
    try {
        localStorage.setItem(name, value);
    } catch {
        // As for recall.
    }
}

/**
 * A part of the page that asks the server for news only while it is shown.
 * @typedef {{element: HTMLElement, show: () => (() => void)}} Panel
 */
