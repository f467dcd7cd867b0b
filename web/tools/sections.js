// As much of WebAssembly's binary format as the builds need.

const HEADER = 8;
const [CODE, DATA] = [10, 11];

/** Reads the section of this kind, as a list of items. What it gives are views of `bytes`. */
function items(bytes, kind, item) {
  let at = HEADER;
  const number = () => {
    const digit = bytes[at++];
    return digit < 128 ? digit : digit - 128 + 128 * number();
  };
  const sized = () => {
    const length = number();
    return bytes.subarray(at, (at += length));
  };
  while (number() !== kind) sized();
  number();
  return Array.from({ length: number() }, () => item(number, sized));
}

/** The bytes of each function that a module defines. */
export const functionBodies = (bytes) => items(bytes, CODE, (_, sized) => sized());

/** Each piece of the memory that a module starts with. Its address stands between two instructions. */
export const dataSegments = (bytes) =>
  items(bytes, DATA, (number, sized) => {
    const [, , address] = [number(), number(), number(), number()];
    return { address, data: sized() };
  });

const number = (value) => (value < 128 ? [value] : [128 + (value % 128), ...number(value >>> 7)]);
const sized = (bytes) => [...number(bytes.length), ...bytes];
const text = (words) => sized(Buffer.from(words));

/** Gives names to the functions that a module defines, which has none. */
export function withNames(bytes, names) {
  const [CUSTOM, FUNCTION_NAMES] = [0, 1];
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
  const first = imports.filter(({ kind }) => kind === "function").length;
  const entries = names.flatMap((name, index) => [...number(first + index), ...text(name)]);
  const section = [...text("name"), FUNCTION_NAMES, ...sized([...number(names.length), ...entries])];
  return Buffer.concat([bytes, Buffer.from([CUSTOM, ...sized(section)])]);
}
