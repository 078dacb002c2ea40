// Vector pictures on a square of 32 units, and their bitmaps.

import { element, penOf } from "./dom.js";

/**
 * An SVG path, its fill, and its outline with the outline's width.
 * @typedef {[path: string, fill: string | null, stroke?: string, width?: number]} Shape
 */

export const UNITS = 32;
export const INK = "#17232b";

/** @type {(x: number, y: number, rx: number, ry?: number) => string} */
export const oval = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0z`;

/**
 * A picture, drawn on a new canvas with sides of `pixels`.
 * @param {Shape[]} shapes
 * @param {number} pixels
 */
export function bitmap(shapes, pixels) {
  const canvas = element("canvas", { width: pixels, height: pixels });
  const pen = penOf(canvas);
  pen.scale(pixels / UNITS, pixels / UNITS);
  pen.lineCap = pen.lineJoin = "round";
  for (const [outline, fill, stroke, width = 1.1] of shapes) {
    const path = new Path2D(outline);
    if (fill) {
      pen.fillStyle = fill;
      pen.fill(path);
    }
    if (stroke) {
      pen.strokeStyle = stroke;
      pen.lineWidth = width;
      pen.stroke(path);
    }
  }
  return canvas;
}

/**
 * A small picture to stand beside text.
 * @param {Shape[]} shapes
 */
export function icon(shapes) {
  return Object.assign(bitmap(shapes, 96), { className: "icon", ariaHidden: "true" });
}
