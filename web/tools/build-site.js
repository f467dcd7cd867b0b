// Builds the playground as a static folder, dist/site.

import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { notices } from "./notices.js";
import { withoutLibraryLocations } from "./shrink.js";
import { buildWasm, tsc, WEB } from "./wasm.js";
import { decoderNotice, writeDecoder, xz } from "./xz.js";

const [source, site] = [join(WEB, "site"), join(WEB, "dist/site")];
const [glue, assets] = [join(source, "src/wasm"), join(site, "assets")];
const modules = { "impel-site": "playground", "impel-worklet": "synth" };
const playground = join(glue, "playground_bg.wasm");
/** About the size of the playground, so more would find little. */
const DICTIONARY = "16MiB";

buildWasm("site", modules, glue, { rewrite: withoutLibraryLocations });
writeDecoder(join(glue, "xz"));
rmSync(site, { recursive: true, force: true });
tsc("--project", source, "--outDir", assets);
const isServed = (path) => path !== playground && !path.endsWith(".d.ts");
cpSync(glue, join(assets, "wasm"), { recursive: true, filter: isServed });
writeFileSync(join(assets, "wasm/playground_bg.wasm.xz"), xz(playground, DICTIONARY));
["style.css", "icon.svg"].forEach((file) => cpSync(join(source, file), join(assets, file)));
writeFileSync(join(site, "NOTICES.txt"), notices(Object.keys(modules)) + decoderNotice("wasm/xz.js, in the assets"));

// Named by its contents, so that a cache never mixes the files of two builds.
const hash = createHash("sha256");
const paths = readdirSync(assets, { recursive: true }).map((path) => join(assets, path));
const files = paths.filter((path) => statSync(path).isFile()).sort();
files.forEach((path) => hash.update(readFileSync(path)));
const folder = `assets-${hash.digest("hex").slice(0, 10)}`;
const size = statSync(playground).size;
renameSync(assets, join(site, folder));

const page = readFileSync(join(source, "index.html"), "utf8");
writeFileSync(join(site, "index.html"), page.replaceAll("{assets}", folder).replace("{bytes}", size));
console.log(`The site is in ${site}`);
