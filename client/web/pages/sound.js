// Plays what api.sounds and api.status name. Each file comes from api.sound_files when it is first needed.
import {isMidi, playMidi} from "./midi.js";

/** A sound that is later than this would belong to nothing on the screen. */
const LATEST_MS = 500;
const LOUDEST = 127, MIDDLE = 128;

export class Sound {
    /** @param {import("./feed.js").Feed} feed */
    constructor(feed) {
        this.feed = feed;
        this.context = new AudioContext();
        this.output = new GainNode(this.context, {gain: 0.5});
        this.output.connect(this.context.destination);
        /** @type {Map<string, Promise<AudioBuffer | Uint8Array | null>>} */
        this.files = new Map();
        /**
         * By their origins.
         * @type {Map<string, AudioBufferSourceNode>}
         */
        this.voices = new Map();
        /**
         * The tics whose sounds have been played.
         * @type {Set<string>}
         */
        this.heard = new Set();
        this.music = "";
        this.stopMusic = () => {};
    }

    /**
     * Browsers allow sound only after a click or a key.
     * @param {boolean} isOn
     */
    switch(isOn) {
        // It fails if the page is left first.
        (isOn ? this.context.resume() : this.context.suspend()).catch(() => {});
    }

    /** @param {string} name */
    load(name) {
        const file = this.files.get(name) ?? this.fetch(name);
        this.files.set(name, file);
        return file;
    }

    /** @param {string} name */
    async fetch(name) {
        const {error, bytes} = await this.feed.run("SELECT bytes FROM api.sound_files WHERE sound = $1::TEXT", name);
        if (error) this.files.delete(name);
        return isMidi(bytes) ? bytes : await this.context.decodeAudioData(bytes.slice().buffer).catch(() => null);
    }

    /** @param {Record<string, string>[]} sounds Those of the last moments. */
    hear(sounds) {
        if (this.context.state === "running") sounds.filter(({tic}) => !this.heard.has(tic)).forEach(one =>
            this.play(one));
        this.heard = new Set(sounds.map(({tic}) => tic));
    }

    /** @param {Record<string, string>} row */
    async play({sound, origin, volume, pan}) {
        const asked = performance.now(), buffer = await this.load(sound), {context} = this;
        if (!(buffer instanceof AudioBuffer) || performance.now() - asked > LATEST_MS) return;
        const voice = new AudioBufferSourceNode(context, {buffer});
        voice.connect(new GainNode(context, {gain: Number(volume) / LOUDEST}))
            .connect(new StereoPannerNode(context, {pan: Number(pan) / MIDDLE - 1})).connect(this.output);
        this.voices.get(origin)?.stop();
        if (origin) this.voices.set(origin, voice);
        voice.onended = () => this.voices.get(origin) === voice && this.voices.delete(origin);
        voice.start();
    }

    /** @param {string} name Empty for none. */
    async setMusic(name) {
        if (name === this.music) return;
        this.music = name;
        const file = name ? await this.load(name) : null;
        if (name !== this.music) return;
        this.stopMusic();
        this.stopMusic = file instanceof Uint8Array ? playMidi(file, this.output) : () => {};
        if (!(file instanceof AudioBuffer)) return;
        const voice = new AudioBufferSourceNode(this.context, {buffer: file, loop: true});
        voice.connect(this.output);
        voice.start();
        this.stopMusic = () => voice.stop();
    }
}
