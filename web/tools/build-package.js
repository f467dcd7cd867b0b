// Builds the npm package, and packs it as dist/impel-VERSION.tgz.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { notices } from "./notices.js";
import { buildWasm, node, tsc, WEB } from "./wasm.js";

const [root, packed] = [join(WEB, "package"), join(WEB, "dist")];
const [glue, dist] = [join(root, "src/wasm"), join(root, "dist")];

// The engine's hot loops ask to be inlined. Inlining less of the rest saves over 40 kB of download.
buildWasm("npm", { "impel-js": "impel" }, glue, ["-Cllvm-args=-inline-threshold=20"]);
const gzipped = gzipSync(readFileSync(join(glue, "impel_bg.wasm")), { level: 9 }).toString("base64");
writeFileSync(join(glue, "copy.js"), `export const gzipped = "${gzipped}";\n`);
writeFileSync(join(glue, "copy.d.ts"), "export const gzipped: string;\n");
rmSync(dist, { recursive: true, force: true });
tsc("--project", root);
cpSync(glue, join(dist, "wasm"), { recursive: true, filter: (path) => !path.endsWith(".d.ts") });
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  cpSync(join(WEB, "..", licence), join(dist, licence));
}
writeFileSync(join(dist, "NOTICES.txt"), notices(["impel-js"]));

mkdirSync(packed, { recursive: true });
node(process.env.npm_execpath, ["pack", `--pack-destination=${packed}`], { cwd: root });
