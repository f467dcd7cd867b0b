// The licences of the crates and fonts that are compiled into a module, which must go with it.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { metadata, output } from "./wasm.js";

const LICENCE_FILE = /^(licen[cs]e|copying|notice)[^/\\]*$|^fonts.[^/\\]*\.txt$/i;

export function notices(crates) {
  const target = "wasm32-unknown-unknown";
  const tree = ["tree", "--locked", `--target=${target}`, "--edges=normal,no-proc-macro"];
  const used = output("cargo", [...tree, "--prefix=none", ...crates.map((crate) => `-p${crate}`)]);
  const labels = new Set(used.split("\n").map((line) => line.split(" ", 2).join(" ")));

  const list = [];
  const users = new Map();
  for (const crate of metadata(`--filter-platform=${target}`).packages) {
    const label = `${crate.name} v${crate.version}`;
    if (!crate.source || !labels.has(label)) continue;
    list.push(`${label}: ${crate.license}`);
    const folder = dirname(crate.manifest_path);
    for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      if (!entry.isFile() || !LICENCE_FILE.test(path.slice(folder.length + 1))) continue;
      const text = readFileSync(path, "utf8").replaceAll(/^[ \t]+|\r/gm, "").trim();
      users.set(text, [...(users.get(text) ?? []), crate.name]);
    }
  }
  const texts = [...users].map(([text, names]) => `==== ${names.join(", ")}\n\n${text}\n`);
  return [`impel is MIT OR Apache-2.0, and includes these crates unchanged. The source of each is published under its name and version.\n\n${list.join("\n")}\n`, ...texts].join("\n");
}
