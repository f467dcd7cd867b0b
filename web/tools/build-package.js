// Builds the npm package, and packs it as dist/impel-VERSION.tgz.

import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { notices } from "./notices.js";
import { withBareTraps } from "./shrink.js";
import { buildWasm, node, tsc, WEB } from "./wasm.js";
import { decoderNotice, writeDecoder, xz } from "./xz.js";

const [root, packed] = [join(WEB, "package"), join(WEB, "dist")];
const [glue, dist] = [join(root, "src/wasm"), join(root, "dist")];
/** About the size of the engine, so more would find little. */
const DICTIONARY = "4MiB";

/** Writes the module that `init` loads, which holds the engine in xz. Being code, it needs no settings in any bundler. */
function writePacked(wasm) {
  writeDecoder(join(glue, "packed"), { packed: xz(wasm, DICTIONARY).toString("base64") });
}

/** Makes one of the package's entries in `folder`. They differ only in their WebAssembly. */
function buildEntry(folder, features) {
  // The engine's hot loops ask to be inlined. Inlining less of the rest saves over 40 kB of download.
  const flags = ["-Cllvm-args=-inline-threshold=20"];
  buildWasm("npm", { "impel-js": "impel" }, glue, { flags, features: [...features, "impel/no-descriptions"], rewrite: withBareTraps });
  writePacked(join(glue, "impel_bg.wasm"));
  tsc("--project", root, "--outDir", folder);
  cpSync(glue, join(folder, "wasm"), { recursive: true, filter: (path) => !path.endsWith(".d.ts") });
}

rmSync(dist, { recursive: true, force: true });
buildEntry(join(dist, "2d"), ["only-2d"]);
buildEntry(dist, []);
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  cpSync(join(WEB, "..", licence), join(dist, licence));
}
writeFileSync(join(dist, "NOTICES.txt"), notices(["impel-js"]) + decoderNotice("wasm/packed.js"));

mkdirSync(packed, { recursive: true });
node(process.env.npm_execpath, ["pack", `--pack-destination=${packed}`], { cwd: root });
