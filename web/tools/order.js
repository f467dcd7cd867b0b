// Puts the functions of a WebAssembly module in an order that gzip does well on.
//
// gzip finds only what it has seen in the last 32 kB. So each next function is the one that has the
// greatest share of its phrases in that window.

import { functionBodies, withNames } from "./sections.js";

/** A little less, since the next function pushes some of it out. */
const WINDOW = 30_000;
/** In bytes. Shorter phrases are everywhere, and longer ones miss functions that are only alike. */
const PHRASE = 6;
/** A phrase that is in more functions than this is in every window, and costs time to follow. */
const COMMON = 300;
/** Counted with each function's own phrases, so that tiny ones do not fill the window first. */
const HANDICAP = 300;
const HASH_BITS = 24;

function phrasesOf(body) {
  const phrases = new Set();
  for (let start = 0; start + PHRASE <= body.length; start++) {
    let hash = 0;
    for (let at = start; at < start + PHRASE; at++) hash = Math.imul(hash ^ body[at], 0x9e3779b1) ^ (hash >>> 15);
    phrases.add(hash >>> (32 - HASH_BITS));
  }
  return Uint32Array.from(phrases);
}

/** The places in `bodies`, which are the functions' bytes, in the new order. */
function alikeTogether(bodies) {
  const phrases = bodies.map(phrasesOf);
  // The functions that have a phrase are `users` from its start up to the next phrase's.
  const starts = new Uint32Array((1 << HASH_BITS) + 1);
  for (const own of phrases) for (const phrase of own) starts[phrase]++;
  for (let phrase = 1; phrase < starts.length; phrase++) starts[phrase] += starts[phrase - 1];
  const users = new Uint32Array(starts.at(-1));
  phrases.forEach((own, user) => own.forEach((phrase) => (users[--starts[phrase]] = user)));

  const [inWindow, shared] = [new Uint16Array(1 << HASH_BITS), new Int32Array(bodies.length)];
  const count = (user, change) => {
    for (const phrase of phrases[user]) {
      const wasThere = inWindow[phrase] > 0;
      inWindow[phrase] += change;
      if (wasThere === inWindow[phrase] > 0 || starts[phrase + 1] - starts[phrase] > COMMON) continue;
      for (let at = starts[phrase]; at < starts[phrase + 1]; at++) shared[users[at]] += change;
    }
  };
  const sizes = Float64Array.from(phrases, (own) => own.length + HANDICAP);
  const [waiting, order] = [[...bodies.keys()], []];
  let [oldest, bytes] = [0, 0];
  while (waiting.length > 0) {
    let [best, bestShare] = [0, -1];
    for (let at = 0; at < waiting.length; at++) {
      const share = shared[waiting[at]] / sizes[waiting[at]];
      if (share > bestShare) [best, bestShare] = [at, share];
    }
    const [next] = waiting.splice(best, 1);
    order.push(next);
    count(next, 1);
    bytes += bodies[next].length;
    while (bytes > WINDOW && oldest < order.length - 1) {
      bytes -= bodies[order[oldest]].length;
      count(order[oldest++], -1);
    }
  }
  return order;
}

/** Takes a module that has no names, and names each function so that sorting by name gives the new order. */
export function namedInOrder(bytes) {
  const names = [];
  alikeTogether(functionBodies(bytes)).forEach((index, place) => (names[index] = `f${String(place).padStart(7, "0")}`));
  return withNames(bytes, names);
}
