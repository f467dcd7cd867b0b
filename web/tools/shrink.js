// Takes out of a WebAssembly module what it would do on the way to a panic.
//
// A panic is a trap either way, and the npm package has nothing that would show its message. But each of
// thousands of checks works out its arguments for one.

import binaryen from "binaryen";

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

export function withBareTraps(bytes) {
  const module = binaryen.readBinary(bytes);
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
  // The names are needed for sorting, which comes next.
  binaryen.setDebugInfo(true);
  module.optimize();
  const shrunk = module.emitBinary();
  module.dispose();
  return shrunk;
}
