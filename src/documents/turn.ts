import type { Painter } from "./reader.ts";

/** The middle `share` of a picture whose writing is turned by some clockwise quarters, upright. */
export function turnedUpright(painter: Painter, picture: OffscreenCanvas, turns: number, share = 1): OffscreenCanvas {
  const sides = [picture.width, picture.height].map((side) => Math.ceil(side * share));
  const [width, height] = (turns % 2 ? sides.reverse() : sides) as [number, number];
  const canvas = painter.canvas(width, height);
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.translate(width / 2, height / 2);
  context.rotate((-turns * Math.PI) / 2);
  context.drawImage(picture, -picture.width / 2, -picture.height / 2);
  return canvas;
}
