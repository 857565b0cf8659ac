// A seat in the match. The page sends what is held, and shows what the server's queries return.
import {Devices} from "./devices.js";
import {box, button, make, recall, remember, setText} from "./dom.js";
import {together} from "./feed.js";
import {newsPanel, scoresPanel, watchScreen} from "./match.js";
import {Sound} from "./sound.js";
import {touchControls} from "./touch.js";

/** One who waits must ask again to keep the place. */
const REJOIN_MS = 1000;

class Seat {
    /** @param {import("./feed.js").Feed} feed @param {Record<string, string>} game */
    constructor(feed, game) {
        this.feed = feed;
        this.game = game;
        /** @type {Record<string, string>} */
        this.status = {};
        this.fault = "";
        this.joinedAt = -Infinity;
        this.wantsScores = false;
        this.isMuted = recall("muted") === "yes";
        this.sound = new Sound(feed);
        this.devices = new Devices(feed, (name, isDown) => this.intercept(name, isDown));
        this.devices.alwaysRuns = this.capturesMouse();
        this.canvas = make("canvas", {className: "screen", id: "screen"});
        this.banner = box("banner");
        this.banner.setAttribute("role", "status");
        this.scores = scoresPanel(feed);
        this.news = newsPanel(feed);
        this.words = make("input", {id: "chat", maxLength: 120, placeholder: "Say something", autocomplete: "off"});
        this.chat = make("form", {className: "chat", hidden: true}, this.words);
        this.rate = make("span", {className: "rate"});
        this.mute = button("", () => this.setMuted(!this.isMuted));
        this.element = box("play", box("stage", this.canvas, this.news.element, this.scores.element, this.banner,
            this.chat),
            touchControls(this.devices, () => this.capturesMouse()), this.toolbar());
        this.element.classList.toggle("steered", this.capturesMouse());
        this.wireChat();
    }

    capturesMouse() {
        return this.game.captures_mouse === "t";
    }

    toolbar() {
        const hints = [...this.game.keys.split(", "), "Tab scores",
            `${this.game.chat_key.toUpperCase()} chat`].filter(Boolean)
            .map(hint => make("span", {}, make("kbd", {}, hint.split(" ")[0]), hint.slice(hint.indexOf(" "))));
        const fill = button("Full screen", () => document.fullscreenElement ? document.exitFullscreen()
            : this.element.requestFullscreen());
        fill.hidden = !document.fullscreenEnabled;
        return box("toolbar", box("hints", ...hints), this.rate, button("Chat", () => this.openChat()),
            button("Scores", () => this.intercept("tab", !this.wantsScores)), this.mute, fill);
    }

    wireChat() {
        this.chat.onsubmit = event => {
            event.preventDefault();
            if (this.words.value.trim()) this.feed.run("SELECT api.say($1)", this.words.value);
            this.words.value = "";
            this.words.blur();
        };
        this.words.onblur = () => this.chat.hidden = true;
        this.words.onkeydown = event => {
            if (event.key === "Escape") this.words.blur();
        };
    }

    openChat() {
        this.devices.releaseAll();
        this.chat.hidden = false;
        this.words.focus();
    }

    /** @param {boolean} isMuted */
    setMuted(isMuted) {
        this.isMuted = isMuted;
        this.mute.textContent = isMuted ? "Sound off" : "Sound on";
        this.sound.switch(!isMuted);
        remember("muted", isMuted ? "yes" : "no");
    }

    /**
     * Takes the buttons that are the page's own.
     * @param {string} name @param {boolean} isDown
     */
    intercept(name, isDown) {
        if (isDown) this.sound.switch(!this.isMuted);
        if (name === this.game.chat_key && isDown) this.openChat();
        if (name !== "tab" && name !== "pad_back") return name === this.game.chat_key;
        this.wantsScores = isDown;
        this.update();
        return true;
    }

    update() {
        const {state} = this.feed, {player, place_in_queue: place, is_paused: isPaused} = this.status;
        const hasMouse = !this.capturesMouse() || document.pointerLockElement ||
            matchMedia("(pointer: coarse)").matches;
        setText(this.banner, state !== "live" ? "The link to the server is down. Trying again…"
            : place ? `All seats are taken. You are number ${place} in the queue.`
            : !player ? "Joining…"
            : this.fault || (isPaused === "t" ? "The match is paused." : hasMouse ? ""
                : "Click to steer with the mouse."));
        this.element.classList.toggle("stalled", state !== "live");
        this.scores.element.hidden = !this.wantsScores && !place;
    }

    tick() {
        this.devices.poll();
        if (this.status.player || performance.now() - this.joinedAt < REJOIN_MS) return;
        this.joinedAt = Infinity;
        this.feed.run("SELECT api.join()").then(() => this.joinedAt = performance.now());
    }

    watch() {
        const {feed} = this;
        return together(this.scores.show(), this.news.show(), feed.on("state", () => this.update()),
            feed.watch("SELECT player, place_in_queue, music, is_paused FROM api.status", status => {
                this.status = status.records()[0] ?? {};
                this.sound.setMusic(this.status.music ?? "");
                this.update();
            }, 2),
            feed.watch("SELECT tic, sound, origin, volume, pan FROM api.sounds",
                rows => this.sound.hear(rows.records())),
            watchScreen(feed, "api.screen", this.canvas, fault => {
                this.fault = fault;
                this.update();
            }));
    }

    show() {
        const listeners = new AbortController(), {signal} = listeners;
        let rounds = 0;
        const everyFrame = () => {
            if (signal.aborted) return;
            this.tick();
            requestAnimationFrame(everyFrame);
        };
        const meter = setInterval(() => {
            this.rate.textContent = `${rounds} fps`;
            rounds = 0;
        }, 1000);
        this.devices.listen(this.canvas, () => this.capturesMouse(), signal);
        document.addEventListener("pointerlockchange", () => this.update(), {signal});
        // Ctrl fires and W walks, and together they close the tab.
        addEventListener("beforeunload", event => {
            if (this.devices.held.size) event.preventDefault();
        }, {signal});
        this.setMuted(this.isMuted);
        this.update();
        everyFrame();
        return together(this.watch(), this.feed.on("round", () => rounds++), () => {
            listeners.abort();
            clearInterval(meter);
            this.devices.releaseAll();
            this.sound.switch(false);
        });
    }
}

/** @param {import("./feed.js").Feed} feed @param {Record<string, string>} game @returns {import("./dom.js").Panel} */
export function playPanel(feed, game) {
    addEventListener("pagehide", () => feed.run("SELECT api.leave()"));
    return new Seat(feed, game);
}
