// Short-lived decoration: numbers that float up, and sparks.

/** @import { Cell } from "../shared/types.js" */
/** @import { Viewport } from "../shared/viewport.js" */

const FLOAT_MS = 1100;
const BURST_MS = 500;
const SPARKS = 10;

export class Effects {
  /** @type {{ start: number, lasts: number, draw: (view: Viewport, done: number) => void }[]} */
  #running = [];

  get busy() {
    return this.#running.length > 0;
  }

  /** @type {(text: string, at: Cell, colour: string, delay?: number) => void} */
  float(text, [x, y], colour, delay = 0) {
    this.#running.push({
      start: performance.now() + delay,
      lasts: FLOAT_MS,
      draw: (view, done) => view.label(text, x + 0.5, y - 0.1 - done * 0.9, colour, 0.36),
    });
  }

  /** @type {(at: Cell, colour: string) => void} */
  burst([x, y], colour) {
    this.#running.push({
      start: performance.now(),
      lasts: BURST_MS,
      draw({ pen }, done) {
        const reach = 0.2 + 0.6 * Math.sqrt(done);
        pen.fillStyle = colour;
        for (let i = 0; i < SPARKS; i++) {
          const angle = (2 * Math.PI * i) / SPARKS;
          const [dx, dy] = [Math.cos(angle) * reach, Math.sin(angle) * reach];
          pen.beginPath();
          pen.arc(x + 0.5 + dx, y + 0.5 + dy, 0.09 * (1 - done), 0, 2 * Math.PI);
          pen.fill();
        }
      },
    });
  }

  /** @type {(view: Viewport, now: number) => void} */
  draw(view, now) {
    this.#running = this.#running.filter(({ start, lasts }) => now < start + lasts);
    for (const { start, lasts, draw } of this.#running) {
      if (now < start) continue;
      const done = (now - start) / lasts;
      view.pen.globalAlpha = 1 - done ** 3;
      draw(view, done);
    }
    view.pen.globalAlpha = 1;
  }
}
