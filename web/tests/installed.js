// The packed package, installed in an empty folder as a user would.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import { metadata, WEB } from "../tools/wasm.js";

const { version } = metadata("--no-deps").packages.find(({ name }) => name === "impel");
const tarball = join(WEB, `dist/impel-${version}.tgz`);
export const folder = mkdtempSync(join(tmpdir(), "impel-"));
after(() => rmSync(folder, { recursive: true }));

export const node = (...args) => execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
node(process.env.npm_execpath, "install", "--offline", "--no-audit", tarball);
