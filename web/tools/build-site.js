// Builds the playground as a static folder, dist/site.

import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { notices } from "./notices.js";
import { withoutLibraryLocations } from "./shrink.js";
import { buildWasm, tsc, WEB } from "./wasm.js";

const [source, site] = [join(WEB, "site"), join(WEB, "dist/site")];
const [glue, assets] = [join(source, "src/wasm"), join(site, "assets")];
const modules = { "impel-site": "playground", "impel-worklet": "synth" };

buildWasm("site", modules, glue, { rewrite: withoutLibraryLocations });
rmSync(site, { recursive: true, force: true });
tsc("--project", source, "--outDir", assets);
cpSync(glue, join(assets, "wasm"), { recursive: true, filter: (path) => !path.endsWith(".d.ts") });
["style.css", "icon.svg"].forEach((file) => cpSync(join(source, file), join(assets, file)));
writeFileSync(join(site, "NOTICES.txt"), notices(Object.keys(modules)));

// Named by its contents, so that a cache never mixes the files of two builds.
const hash = createHash("sha256");
const paths = readdirSync(assets, { recursive: true }).map((path) => join(assets, path));
const files = paths.filter((path) => statSync(path).isFile()).sort();
files.forEach((path) => hash.update(readFileSync(path)));
const folder = `assets-${hash.digest("hex").slice(0, 10)}`;
const size = statSync(join(assets, "wasm/playground_bg.wasm")).size;
renameSync(assets, join(site, folder));

const page = readFileSync(join(source, "index.html"), "utf8");
writeFileSync(join(site, "index.html"), page.replaceAll("{assets}", folder).replace("{bytes}", size));
console.log(`The site is in ${site}`);
