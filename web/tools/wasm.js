// Compiles the crates in web/crates to WebAssembly modules with JavaScript glue.

import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { namedInOrder } from "./order.js";

export const WEB = fileURLToPath(new URL("..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";

/** Runs a program, and ends this one if it fails. Returns its output, if that is piped. */
export function run(program, args, options = {}) {
  const settings = { cwd: WEB, stdio: "inherit", encoding: "utf8", maxBuffer: 1 << 28, ...options };
  const { status, error, stdout } = spawnSync(program, args, settings);
  if (status === 0) return stdout;
  if (error) console.error(`cannot run ${program}: ${error.message}`);
  process.exit(status ?? 1);
}

export const output = (program, args) => run(program, args, { stdio: ["ignore", "pipe", "inherit"] });

/** Runs a script, such as npm or tsc, whose launcher would need a shell on Windows. */
export const node = (script, args, options) => run(process.execPath, [script, ...args], options);

export const tsc = (...args) => node(join(WEB, "node_modules/typescript/bin/tsc"), args);

export function metadata(...args) {
  return JSON.parse(output("cargo", ["metadata", "--locked", "--format-version=1", ...args]));
}

/** Fills `folder` with NAME.js, NAME.d.ts and NAME_bg.wasm for each `{ crate: NAME }` of `modules`. */
export function buildWasm(profile, modules, folder, { flags: moreFlags = [], features = [], rewrite } = {}) {
  // Panic messages hold paths, which should not publish the builder's home folder.
  const flags = ["-Ctarget-feature=+simd128", `--remap-path-prefix=${homedir()}=~`, ...moreFlags];
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
  const crates = Object.keys(modules).map((crate) => `--package=${crate}`);
  const build = ["build", "--locked", `--profile=${profile}`, `--target=${TARGET}`, ...crates];
  run("cargo", [...build, `--features=${features}`], { env });

  rmSync(folder, { recursive: true, force: true });
  const built = join(metadata("--no-deps").target_directory, TARGET, profile);
  for (const [crate, name] of Object.entries(modules)) {
    const module = join(built, `${crate.replaceAll("-", "_")}.wasm`);
    const bindgen = ["run", "--locked", "--quiet", "--package=impel-bindgen", "--"];
    run("cargo", [...bindgen, module, folder, name]);
    const wasm = join(folder, `${name}_bg.wasm`);
    if (rewrite) writeFileSync(wasm, rewrite(readFileSync(wasm)));
    const optimise = (...passes) =>
      node(join(WEB, "node_modules/binaryen/bin/wasm-opt"), [wasm, ...passes, "--strip-debug", "--output", wasm]);
    optimise("--duplicate-function-elimination", "--strip-producers");
    writeFileSync(wasm, namedInOrder(readFileSync(wasm)));
    optimise("--reorder-functions-by-name", "--generate-stack-ir", "--optimize-stack-ir");
  }
}
