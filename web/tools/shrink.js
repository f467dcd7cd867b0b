// Takes out of a WebAssembly module what it would do on the way to a panic.
//
// A panic is a trap either way, and the npm package has nothing that would show its message. But each of
// thousands of checks works out its arguments for one, and has its place in the source on record.

import binaryen from "binaryen";

import { dataSegments } from "./sections.js";

/** The functions of Rust's own libraries that start a panic, and so never return. */
const STARTS_PANIC = /^<?(core|alloc)\b.*(::panicking::|_fail(ed)?$|::raw_vec::(handle_error|capacity_overflow)$)/;
/** What Rust's target uses. The optimiser must bring in no others, which an older browser may lack. */
const FEATURES = [
  "SIMD128",
  "BulkMemory",
  "BulkMemoryOpt",
  "SignExt",
  "NontrappingFPToInt",
  "MutableGlobals",
  "ReferenceTypes",
  "Multivalue",
];
/** Nearly any eight bytes could be an address and a length, so this keeps the search quick. */
const LONGEST_PATH = 400;

/**
 * Zeroes each `core::panic::Location` whose file's name is `unwanted`. One is the address and the length of
 * that name, a line and a column.
 */
function withoutLocations(bytes, unwanted) {
  const [{ address, data }] = dataSegments(bytes);
  const old = Buffer.from(data);
  for (let at = 0; at + 16 <= old.length; at += 4) {
    const from = old.readUInt32LE(at) - address;
    const to = from + old.readUInt32LE(at + 4);
    const file = from < 0 || to > from + LONGEST_PATH ? "" : old.toString("latin1", from, to + 1);
    if (/^[^\0]+\.rs\0$/.test(file) && unwanted.test(file)) data.fill(0, at, at + 16).fill(0, from, to);
  }
  return bytes;
}

/** For the site, which shows a panic's message. A place in impel's own source stays, and has a relative path. */
export const withoutLibraryLocations = (bytes) => withoutLocations(bytes, /^[~/]/);

export function withBareTraps(bytes) {
  const module = binaryen.readBinary(withoutLocations(bytes, /./));
  module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const own = module.getFunctionByIndex(index);
    if (STARTS_PANIC.test(binaryen.Function.getName(own))) binaryen.Function.setBody(own, module.unreachable());
  }
  // More inlining would spoil the likeness between copies of a generic function, which gzip feeds on.
  binaryen.setOneCallerInlineMaxSize(0);
  binaryen.setFlexibleInlineMaxSize(0);
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  module.optimize();
  const shrunk = module.emitBinary();
  module.dispose();
  return shrunk;
}
