// A controller for the thumbs: a stick on the left, and on the right a pad to look with and some buttons.
import {box} from "./dom.js";

const STICK_REACH = 48, LOOK_SPEED = 6;
/** How far the stick is pushed before it counts as an arrow, for games that read no sticks. */
const ARROW_TILT = 0.4;

/**
 * Follows one finger on an element.
 * @param {HTMLElement} element @param {(dx: number, dy: number) => void} onMove How far it is from where it came down.
 * @param {(isDown: boolean) => void} onTouch
 */
function follow(element, onMove, onTouch) {
    element.onpointerdown = start => {
        start.preventDefault();
        element.setPointerCapture(start.pointerId);
        element.classList.add("held");
        element.onpointermove = event => {
            if (event.pointerId === start.pointerId) onMove(event.clientX - start.clientX,
                event.clientY - start.clientY);
        };
        onTouch(true);
    };
    element.onlostpointercapture = () => {
        element.onpointermove = null;
        element.classList.remove("held");
        onTouch(false);
    };
    return element;
}

/** @param {import("./devices.js").Devices} devices @param {() => boolean} capturesMouse */
export function touchControls(devices, capturesMouse) {
    const knob = box("knob");
    /** @param {number} dx @param {number} dy */
    const push = (dx, dy) => {
        const reach = Math.max(Math.hypot(dx, dy), STICK_REACH), x = dx / reach, y = dy / reach;
        knob.style.transform = `translate(${x * STICK_REACH}px, ${y * STICK_REACH}px)`;
        devices.touchStick = [x, y];
        for (const [name, tilt] of Object.entries({left: -x, right: x, up: -y, down: y}))
            devices.set(name, !capturesMouse() && tilt > ARROW_TILT);
        devices.send();
    };
    /**
     * A thumb on a button can still look around.
     * @param {HTMLElement} element @param {string} [name]
     */
    const looks = (element, name) => {
        let last = [0, 0];
        return follow(element, (dx, dy) => {
            devices.move(LOOK_SPEED * (dx - last[0]), LOOK_SPEED * (dy - last[1]));
            last = [dx, dy];
        }, isDown => {
            last = [0, 0];
            if (name) devices.set(name, isDown);
        });
    };
    return box("touch", looks(box("look")), follow(box("stick", knob), push, () => push(0, 0)),
        looks(box("thumb fire", "Fire"), "pad_righttrigger"), looks(box("thumb use", "Use"), "pad_a"),
        looks(box("thumb next", "Next"), "pad_rightshoulder"), looks(box("thumb select", "Map"), "pad_x"));
}
