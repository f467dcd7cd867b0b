// Builds the npm package, and packs it as dist/impel-VERSION.tgz.

import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

import { notices } from "./notices.js";
import { withBareTraps } from "./shrink.js";
import { buildWasm, node, run, tsc, WEB } from "./wasm.js";

const [root, packed] = [join(WEB, "package"), join(WEB, "dist")];
const [glue, dist] = [join(root, "src/wasm"), join(root, "dist")];
const DECODER = "\n==== xz-decompress: MIT\n\nIts notices are at the end of wasm/packed.js.\n";

/**
 * Writes the module that `init` loads. It holds the engine in xz, which is a fifth smaller than a server's
 * gzip would make it. Being code, it needs no settings in any bundler.
 */
function writePacked(wasm) {
  const method = ["--check=crc32", "--lzma2=preset=9e,dict=4MiB,pb=0"];
  const packed = run("xz", [...method, "--stdout", wasm], { stdio: "pipe", encoding: "base64" });
  const contents = `export { XzReadableStream } from "xz-decompress";\nexport const packed = "${packed}";`;
  const settings = { bundle: true, format: "esm", minify: true, target: "es2020" };
  buildSync({ stdin: { contents, resolveDir: WEB }, outfile: join(glue, "packed.js"), ...settings });
  const decoder = "new (bytes: ReadableStream) => ReadableStream";
  writeFileSync(join(glue, "packed.d.ts"), `export const XzReadableStream: ${decoder}, packed: string;\n`);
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
writeFileSync(join(dist, "NOTICES.txt"), notices(["impel-js"]) + DECODER);

mkdirSync(packed, { recursive: true });
node(process.env.npm_execpath, ["pack", `--pack-destination=${packed}`], { cwd: root });
