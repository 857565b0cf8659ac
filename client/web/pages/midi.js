// Plays a MIDI file on plain oscillators, since browsers have no synthesizer.

/** @typedef {{time: number, length: number, key: number, level: number, program: number, isDrum: boolean}} Note */
/** @typedef {{tick: number, status: number, first: number, second: number}} MidiEvent */

const NOTE_OFF = 8, NOTE_ON = 9, CONTROLLER = 11, PROGRAM = 12, PRESSURE = 13, META = 0xFF, TEMPO = 0x51;
const VOLUME = 7, DRUMS = 9, LOOKAHEAD_SECONDS = 1.5, RELEASE_SECONDS = 0.04;
/** For each family of eight instruments: a wave, and the seconds in which a held note fades. */
const FAMILIES = /** @type {const} */ ([["triangle", 0.6], ["sine", 0.4], ["square", 9], ["sawtooth", 0.7],
    ["triangle", 1.2], ["sawtooth", 9], ["triangle", 9], ["sawtooth", 9], ["square", 9], ["sine", 9], ["square", 9],
    ["triangle", 9], ["triangle", 2], ["triangle", 0.5], ["sine", 0.2], ["sine", 0.2]]);

/** @param {Uint8Array} bytes */
export const isMidi = bytes => String.fromCharCode(...bytes.subarray(0, 4)) === "MThd";

/**
 * The events of all tracks, in order. A tempo's microseconds are its `second`.
 * @param {Uint8Array} bytes
 */
function readEvents(bytes) {
    /** @type {MidiEvent[]} */
    const events = [];
    let at = 14;
    /** @param {number} size */
    const fixed = size => bytes.subarray(at, at += size).reduce((sum, byte) => sum * 256 + byte, 0);
    const variable = () => {
        let sum = 0;
        while (bytes[at] & 128) sum = sum * 128 + (bytes[at++] & 127);
        return sum * 128 + (bytes[at++] ?? 0);
    };
    while (at + 8 < bytes.length) {
        at += 4;
        const length = fixed(4), end = Math.min(at + length, bytes.length);
        for (let tick = 0, running = 0; at < end;) {
            tick += variable();
            const status = bytes[at] & 128 ? bytes[at++] : running;
            if (status >= 0xF0) {
                const first = status === META ? bytes[at++] : 0, second = fixed(variable());
                events.push({tick, status, first, second});
            } else {
                const isShort = status >> 4 === PROGRAM || status >> 4 === PRESSURE;
                events.push({tick, status: running = status, first: bytes[at++], second: isShort ? 0 : bytes[at++]});
            }
        }
        at = end;
    }
    return events.sort((a, b) => a.tick - b.tick);
}

/** @param {Uint8Array} bytes */
export function readScore(bytes) {
    const ticksPerBeat = bytes[12] << 8 | bytes[13], programs = new Array(16).fill(0),
        volumes = new Array(16).fill(100);
    /** @type {Note[]} */
    const notes = [];
    /** @type {Map<number, Note>} */
    const sounding = new Map();
    let time = 0, lastTick = 0, beat = 0.5;
    for (const {tick, status, first, second} of readEvents(bytes)) {
        const kind = status >> 4, channel = status & 15, id = channel << 8 | first, playing = sounding.get(id);
        time += (tick - lastTick) * beat / ticksPerBeat;
        lastTick = tick;
        if (status === META && first === TEMPO) beat = second / 1e6;
        if (kind === PROGRAM) programs[channel] = first & 127;
        if (kind === CONTROLLER && first === VOLUME) volumes[channel] = second;
        if ((kind === NOTE_ON || kind === NOTE_OFF) && playing &&
            sounding.delete(id)) playing.length = time - playing.time;
        if (kind !== NOTE_ON || !second) continue;
        const level = (second * volumes[channel] / 127 / 127) ** 2;
        notes.push({time, length: 0.2, key: first, level, program: programs[channel], isDrum: channel === DRUMS});
        sounding.set(id, notes[notes.length - 1]);
    }
    return {notes, seconds: time};
}

/**
 * Bass drums and toms are a falling tone, and the other drums are noise.
 * @param {AudioNode} output @param {AudioBuffer} noise @param {Note} note @param {number} at
 */
function strike(output, noise, note, at) {
    const {context} = output, isBoom = note.isDrum && [35, 36, 41, 43, 45, 47, 48, 50].includes(note.key);
    const [type, fade] = note.isDrum ? /** @type {const} */ (["sine", 0.05]) : FAMILIES[note.program >> 3];
    const end = at + (note.isDrum ? 0.2 : note.length), frequency = 440 * 2 ** ((note.key - 69) / 12);
    const source = note.isDrum && !isBoom
        ? new AudioBufferSourceNode(context, {buffer: noise, playbackRate: note.key < 41 ? 0.25 : 1})
        : new OscillatorNode(context, {type, frequency: isBoom ? 2 * frequency : frequency});
    if (isBoom && source instanceof OscillatorNode) source.frequency.setTargetAtTime(frequency / 2, at, 0.04);
    const envelope = new GainNode(context, {gain: 0});
    envelope.gain.setTargetAtTime(note.level * (isBoom ? 3 : 1), at, 0.003);
    envelope.gain.setTargetAtTime(0, Math.min(at + 0.02, end), fade);
    envelope.gain.setTargetAtTime(0, end, RELEASE_SECONDS);
    source.connect(envelope).connect(output);
    source.start(at);
    source.stop(end + 5 * RELEASE_SECONDS);
}

/**
 * Plays it over and over, and returns what stops it.
 * @param {Uint8Array} bytes @param {AudioNode} output
 */
export function playMidi(bytes, output) {
    const {context} = output, {notes, seconds} = readScore(bytes);
    if (!notes.length || !(seconds > 1 && seconds < Infinity)) return () => {};
    const noise = new AudioBuffer({length: context.sampleRate, sampleRate: context.sampleRate});
    noise.getChannelData(0).forEach((_, i, samples) => samples[i] = Math.random() - 0.5);
    const mellow = new BiquadFilterNode(context, {frequency: 3500});
    mellow.connect(new GainNode(context, {gain: 0.25})).connect(output);
    let began = context.currentTime + 0.3, next = 0;
    const timer = setInterval(() => {
        for (let at; (at = began + notes[next].time) < context.currentTime + LOOKAHEAD_SECONDS;) {
            if (at >= context.currentTime) strike(mellow, noise, notes[next], at);
            next = (next + 1) % notes.length;
            if (!next) began += seconds;
        }
    }, 200);
    return () => {
        clearInterval(timer);
        mellow.disconnect();
    };
}
