// The package's declarations are those in compatibility/javascript.txt.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import ts from "typescript";

import { WEB } from "../tools/wasm.js";

function declarations() {
  const entry = join(WEB, "package/dist/index.d.ts");
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  const print = (node) =>
    printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/\s+/g, " ");
  const isAlias = (symbol) => symbol.flags & ts.SymbolFlags.Alias;
  return checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
    .flatMap((symbol) => (isAlias(symbol) ? checker.getAliasedSymbol(symbol) : symbol).declarations)
    .flatMap((item) => (item.members ?? [item]).map((part) => `${item.name.text}: ${print(part)}`))
    .filter((line) => !line.includes("#private"));
}

test("every declaration is kept, and new ones are listed", () => {
  const path = join(WEB, "../compatibility/javascript.txt");
  const listed = readFileSync(path, "utf8").split(/\r?\n/).filter(Boolean);
  const present = declarations().sort();
  const lost = listed.filter((line) => !present.includes(line));
  assert.deepEqual(lost, [], "these were promised");
  if (process.env.ADD_TO_LISTINGS) writeFileSync(path, `${present.join("\n")}\n`);
  else assert.deepEqual(present, listed, "to keep new ones for ever, test with ADD_TO_LISTINGS=1");
});
