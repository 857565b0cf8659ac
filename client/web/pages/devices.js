// Keys, the mouse and controllers, named as the window names them, and sent to api.hold.

/** The window's own bindings. */
const CONTROLS = Object.entries({
    forward: "w up pad_dpup", back: "s down pad_dpdown", strafe_left: "a ,", strafe_right: "d .",
    turn_left: "left pad_dpleft", turn_right: "right pad_dpright", strafe: "left_alt right_alt",
    run: "left_shift right_shift pad_lefttrigger", fire: "left_ctrl right_ctrl mouse_left pad_righttrigger",
    use: "space e mouse_right pad_a", next_weapon: "wheel_up ] pad_rightshoulder",
    previous_weapon: "wheel_down [ pad_leftshoulder",
    weapon_1: "1", weapon_2: "2", weapon_3: "3", weapon_4: "4", weapon_5: "5", weapon_6: "6", weapon_7: "7",
}).map(([control, buttons]) => ({control, buttons: buttons.split(" ")}));

/** @type {Record<string, string>} */
const KEY_NAMES = {
    Enter: "return", Comma: ",", Period: ".", Slash: "/", Semicolon: ";", Quote: "'", BracketLeft: "[",
    BracketRight: "]", Backslash: "\\", Minus: "-", Equal: "=", Backquote: "`", ControlLeft: "left_ctrl",
    ControlRight: "right_ctrl", ShiftLeft: "left_shift", ShiftRight: "right_shift", AltLeft: "left_alt",
    AltRight: "right_alt",
};
const MOUSE_NAMES = ["mouse_left", "mouse_middle", "mouse_right", "mouse_4", "mouse_5"];
/** In the order of the standard gamepad. */
const PAD_NAMES = ["a", "b", "x", "y", "leftshoulder", "rightshoulder", "lefttrigger", "righttrigger", "back", "start",
    "leftstick", "rightstick", "dpup", "dpdown", "dpleft", "dpright", "guide"].map(name => "pad_" + name);

/** The server lets go of what is not repeated. */
const REPEAT_MS = 500;
const SHORTEST_PAUSE_MS = 7, DEAD_ZONE = 0.2, FULL_TILT = 1000;

/**
 * By its place on the keyboard, whatever is printed on it.
 * @param {KeyboardEvent} event
 */
export function keyName(event) {
    return KEY_NAMES[event.code] ??
        event.code.replace(/^(Key|Digit|Arrow)/, "").replace("Numpad", "keypad_").toLowerCase();
}

export class Devices {
    /** @param {import("./feed.js").Feed} feed @param {(name: string, isDown: boolean) => boolean} intercept */
    constructor(feed, intercept) {
        this.feed = feed;
        this.intercept = intercept;
        /** @type {Set<string>} */
        this.held = new Set();
        /** @type {Set<string>} */
        this.padHeld = new Set();
        /** @type {[number, number] | [null, null]} */
        this.pointer = [null, null];
        this.motion = [0, 0];
        this.padSticks = [0, 0, 0, 0];
        this.touchStick = [0, 0];
        this.alwaysRuns = false;
        this.sentAt = 0;
    }

    /** @param {string} name @param {boolean} isDown */
    set(name, isDown) {
        if (this.intercept(name, isDown) || isDown === this.held.has(name)) return;
        this.held[isDown ? "add" : "delete"](name);
        this.send();
    }

    /** @param {string} name */
    tap(name) {
        this.set(name, true);
        this.set(name, false);
    }

    /** @param {number} dx @param {number} dy */
    move(dx, dy) {
        this.motion = [this.motion[0] + dx, this.motion[1] + dy];
        if (performance.now() - this.sentAt > SHORTEST_PAUSE_MS) this.send();
    }

    releaseAll() {
        this.held.clear();
        this.touchStick = [0, 0];
        this.send();
    }

    send() {
        const controls = CONTROLS.filter(({buttons}) => buttons.some(name => this.held.has(name)))
            .map(({control}) => control).concat(this.alwaysRuns ? ["always_run"] : []);
        const whole = this.motion.map(Math.trunc);
        const sticks = this.padSticks.map((tilt, axis) => Math.round(FULL_TILT * (tilt || this.touchStick[axis] || 0)));
        this.motion = this.motion.map((amount, axis) => amount - whole[axis]);
        this.sentAt = performance.now();
        this.feed.post("SELECT api.hold($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)", [...this.held].join(" "),
            controls.join(" "), ...this.pointer, ...whole, ...sticks);
    }

    /** For each frame of the page, since controllers raise no events. */
    poll() {
        const pad = navigator.getGamepads?.().find(one => one?.mapping === "standard");
        PAD_NAMES.forEach((name, i) => {
            const isDown = pad?.buttons[i]?.pressed ?? false;
            if (isDown === this.padHeld.has(name)) return;
            this.padHeld[isDown ? "add" : "delete"](name);
            this.set(name, isDown);
        });
        const before = String(this.padSticks);
        this.padSticks = this.padSticks.map((_, axis) => {
            const tilt = pad?.axes[axis] ?? 0;
            return Math.sign(tilt) * Math.max(Math.abs(tilt) - DEAD_ZONE, 0) / (1 - DEAD_ZONE);
        });
        if (before !== String(this.padSticks) || this.motion.some(Math.trunc) ||
            performance.now() - this.sentAt > REPEAT_MS)
            this.send();
    }

    /** @param {HTMLCanvasElement} canvas @param {() => boolean} capturesMouse @param {AbortSignal} signal */
    listen(canvas, capturesMouse, signal) {
        /** @param {KeyboardEvent} event */
        const onKey = event => {
            const isTheBrowsers = event.metaKey || /^(F5|F11|F12|Escape)$/.test(event.code);
            if (event.target instanceof HTMLInputElement || isTheBrowsers) return;
            event.preventDefault();
            if (!event.repeat) this.set(keyName(event), event.type === "keydown");
        };
        const isSteering = () => !capturesMouse() || document.pointerLockElement === canvas;
        /** @param {MouseEvent} event */
        const point = event => {
            const x = event.offsetX / canvas.clientWidth * canvas.width,
                y = event.offsetY / canvas.clientHeight * canvas.height;
            this.pointer = capturesMouse() ? [null, null] : [Math.floor(x), Math.floor(y)];
            if (isSteering()) this.move(event.movementX, event.movementY);
        };
        addEventListener("keydown", onKey, {signal});
        addEventListener("keyup", onKey, {signal});
        addEventListener("blur", () => this.releaseAll(), {signal});
        addEventListener("mouseup", event => this.set(MOUSE_NAMES[event.button], false), {signal});
        canvas.addEventListener("mousemove", point, {signal});
        canvas.addEventListener("contextmenu", event => event.preventDefault(), {signal});
        canvas.addEventListener("mousedown", event => {
            point(event);
            if (isSteering()) this.set(MOUSE_NAMES[event.button] ?? "mouse_5", true);
            // The browser refuses for a moment after Escape, and the next click asks again.
            else Promise.resolve(canvas.requestPointerLock?.()).catch(() => {});
        }, {signal});
        canvas.addEventListener("wheel", event => {
            event.preventDefault();
            if (event.deltaY) this.tap(event.deltaY < 0 ? "wheel_up" : "wheel_down");
        }, {signal, passive: false});
    }
}
