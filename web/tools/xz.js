// Packs WebAssembly in xz, which is a fifth or more smaller than a server's gzip would make it.

import { writeFileSync } from "node:fs";

import { buildSync } from "esbuild";

import { run, WEB } from "./wasm.js";

/** The bytes of a file in xz. Unpacking them takes as much memory as the `dictionary`. */
export function xz(file, dictionary) {
  const method = ["--check=crc32", `--lzma2=preset=9e,dict=${dictionary},pb=0`];
  return run("xz", [...method, "--stdout", file], { stdio: "pipe", encoding: "buffer" });
}

/** Writes STEM.js and its types: a module that exports the decoder, and each of `strings`. */
export function writeDecoder(stem, strings = {}) {
  const constants = Object.entries(strings).map(([name, text]) => `export const ${name} = "${text}";`);
  const contents = ['export { XzReadableStream } from "xz-decompress";', ...constants].join("\n");
  const settings = { bundle: true, format: "esm", minify: true, target: "es2020" };
  buildSync({ stdin: { contents, resolveDir: WEB }, outfile: `${stem}.js`, ...settings });
  const decoder = "XzReadableStream: new (bytes: ReadableStream) => ReadableStream";
  const types = [decoder, ...Object.keys(strings).map((name) => `${name}: string`)];
  writeFileSync(`${stem}.d.ts`, `export const ${types.join(", ")};\n`);
}

/** What to add to the notices, for a decoder in `file`. */
export const decoderNotice = (file) => `\n==== xz-decompress: MIT\n\nIts notices are at the end of ${file}.\n`;
