// Real touch events, from several fingers at once.

import { frames } from "./browser.js";

/** Each place is [x, y]. Each method lets the playground see what it did. */
export async function fingersOn(page) {
  const screen = await page.context().newCDPSession(page);
  const down = new Map();
  const point = ([id, [x, y]]) => ({ id, x, y });
  const send = (type, touches) => screen.send("Input.dispatchTouchEvent", { type, touchPoints: touches.map(point) });
  const land = (id, at) => send("touchStart", [...down.set(id, at)]);
  const lift = (id) => {
    const touch = [id, down.get(id)];
    down.delete(id);
    return send("touchEnd", [touch]);
  };
  const fingers = {
    land: (id, at) => land(id, at).then(() => frames(page)),
    move: (id, at) => send("touchMove", [...down.set(id, at)]).then(() => frames(page)),
    lift: (id) => lift(id).then(() => frames(page)),
    /** No frame is waited for in between, or a slow one would make it a long press. */
    async tap(at, count = 1) {
      await Promise.all(Array.from({ length: count }, () => [land(0, at), lift(0)]).flat());
      await frames(page, 5);
    },
    async swipe(from, to) {
      await land(0, from);
      for (const share of [0.25, 0.5, 0.75, 1]) {
        await fingers.move(0, from.map((part, axis) => part + share * (to[axis] - part)));
      }
      await fingers.lift(0);
    },
  };
  return fingers;
}
