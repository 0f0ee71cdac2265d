// Shows the picture, lights its states, and pans and zooms it.

import { byId, make, typed } from "./dom.js";

/** @import { Lights, Machine } from "./api.js" */

const MARGIN = 16;
const LARGEST_FIT = 1.5;
const LARGEST_SCALE = 8;
const SMALLEST_SCALE = 0.02;
/** Below this, names cannot be read. */
const READABLE_SCALE = 0.55;
const COMFORTABLE_SCALE = 0.9;
/** A press that moves fewer pixels than this is a click. */
const SHAKE = 4;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

export class Diagram {
  #frame = byId("diagram");
  #x = 0;
  #y = 0;
  #scale = 1;
  /** Until the user moves it, the picture follows the size of its frame. */
  #isFitted = true;
  /** @type {Machine | null} */
  #machine = null;
  /** Whether the picture has yet to be lit for the first time. */
  #isNew = true;
  /** @type {Lights | null} */
  #lights = null;

  /** @param {(line: string) => void} send Told of a click on a transition. */
  constructor(send) {
    const frame = this.#frame;
    new ResizeObserver(() => this.#isFitted && this.fit()).observe(frame);
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    frame.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey) return;
      event.preventDefault();
      this.#pan(...arrow);
    };
    frame.onpointerdown = (press) => {
      if (press.button !== 0) return;
      const line = this.#lineOf(press.target);
      let last = press;
      frame.setPointerCapture(press.pointerId);
      frame.onpointermove = (move) => {
        const [dx, dy] = [move.clientX - last.clientX, move.clientY - last.clientY];
        if (last === press && Math.hypot(dx, dy) < SHAKE) return;
        this.#pan(dx, dy);
        last = move;
      };
      frame.onpointerup = () => last === press && line && send(line);
      frame.onlostpointercapture = () => (frame.onpointermove = frame.onpointerup = null);
    };
  }

  /** @param {Machine} machine */
  show(machine) {
    this.#isNew ||= machine.name !== this.#machine?.name;
    this.#isFitted ||= this.#isNew;
    this.#lights = null;
    this.#machine = machine;
    this.#frame.replaceChildren(
      machine.svg === null
        ? make("p", {}, `There is no picture: ${machine.whyNoSvg}`)
        : new DOMParser().parseFromString(machine.svg, "image/svg+xml").documentElement,
    );
    for (const part of this.#frame.querySelectorAll("[data-transition]")) {
      part.classList.toggle("sends", Boolean(this.#lineOf(part)));
    }
    if (this.#isFitted) this.fit();
    else this.#place();
  }

  /** @param {Lights} lights */
  light({ active, suspended, taken }) {
    const before = this.#lights;
    this.#lights = { active, suspended, taken };
    if (JSON.stringify(before) === JSON.stringify(this.#lights)) return;
    this.#mark("data-state-index", active, "active");
    this.#mark("data-state-index", suspended, "suspended");
    this.#mark("data-transition", taken, "taken");

    const wasActive = new Set(before?.active.map(String));
    const leaves = [...this.#frame.querySelectorAll(".active:not(.sc-compound)")];
    const entered = leaves.filter((leaf) => !wasActive.has(leaf.getAttribute("data-state-index") ?? ""));
    const isFollowing = before && typed("follows-steps", HTMLInputElement).checked;
    if (this.#isNew && this.#scale < READABLE_SCALE) this.#reveal(leaves);
    else if (isFollowing && !this.#isFitted && !entered.every((leaf) => this.#isInView(leaf))) this.#centre(entered);
    this.#isNew &&= leaves.length === 0;
  }

  /** @param {number} state */
  goTo(state) {
    this.#mark("data-state-index", [state], "chosen");
    const parts = [...this.#frame.querySelectorAll(".chosen")];
    if (this.#scale < READABLE_SCALE || !parts.every((part) => this.#isInView(part))) this.#reveal(parts);
  }

  /** @param {Element[]} parts */
  #reveal(parts) {
    if (parts.length && this.#scale < READABLE_SCALE) this.zoom(COMFORTABLE_SCALE / this.#scale);
    this.#centre(parts);
  }

  /** @param {Element} part */
  #isInView(part) {
    const [frame, box] = [this.#frame, part].map((element) => element.getBoundingClientRect());
    return box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
  }

  /**
   * All of them if they fit, or else the first, or else the corner of it that has its name.
   * @param {Element[]} parts
   */
  #centre(parts) {
    const [frame, ...boxes] = [this.#frame, ...parts].map((element) => element.getBoundingClientRect());
    if (boxes.length === 0) return;
    const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
    const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
    const fits = right - left <= frame.width && bottom - top <= frame.height;
    const box = fits ? new DOMRect(left, top, right - left, bottom - top) : boxes[0];
    const x = frame.left + Math.max(MARGIN, (frame.width - box.width) / 2);
    const y = frame.top + Math.max(MARGIN, (frame.height - box.height) / 2);
    this.#pan(x - box.left, y - box.top);
  }

  fit() {
    const size = this.#frame.querySelector("svg")?.viewBox.baseVal;
    if (!size) return;
    const { clientWidth: width, clientHeight: height } = this.#frame;
    const fits = Math.min((width - MARGIN) / size.width, (height - MARGIN) / size.height);
    this.#scale = Math.max(SMALLEST_SCALE, Math.min(fits, LARGEST_FIT));
    this.#x = (width - size.width * this.#scale) / 2;
    this.#y = (height - size.height * this.#scale) / 2;
    this.#isFitted = true;
    this.#place();
  }

  /**
   * The point at `x`, `y` of the frame stays where it is.
   * @param {number} factor
   */
  zoom(factor, x = this.#frame.clientWidth / 2, y = this.#frame.clientHeight / 2) {
    const scale = Math.max(SMALLEST_SCALE, Math.min(this.#scale * factor, LARGEST_SCALE));
    const growth = scale / this.#scale - 1;
    this.#scale = scale;
    this.#pan((this.#x - x) * growth, (this.#y - y) * growth);
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const { left, top } = this.#frame.getBoundingClientRect();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.zoom(Math.exp(-pixels / 500), event.clientX - left, event.clientY - top);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  #pan(dx, dy) {
    this.#x += dx;
    this.#y += dy;
    this.#isFitted = false;
    this.#place();
  }

  #place() {
    const svg = this.#frame.querySelector("svg");
    if (svg) svg.style.transform = `translate(${this.#x}px, ${this.#y}px) scale(${this.#scale})`;
  }

  /** @param {EventTarget | null} target */
  #lineOf(target) {
    const part = target instanceof Element && target.closest("[data-transition]");
    return part && this.#machine?.controls.triggers[Number(part.getAttribute("data-transition"))];
  }

  /**
   * @param {string} attribute
   * @param {number[]} indices
   * @param {string} className
   */
  #mark(attribute, indices, className) {
    const marked = new Set(indices);
    for (const part of this.#frame.querySelectorAll(`[${attribute}]`)) {
      part.classList.toggle(className, marked.has(Number(part.getAttribute(attribute))));
    }
  }
}
