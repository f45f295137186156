export interface Element {
  value: number;
  /** The shortest that reads back as the same element. */
  text: string;
  /** Most significant first. */
  bits: string;
  hex: string;
}

function floatText(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value < 0 ? "-inf" : "inf";
  if (Object.is(value, -0)) return "-0.0";
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  const shortest = Number(value.toPrecision(digits));
  const text = Math.abs(shortest) >= 1e9 ? shortest.toExponential() : String(shortest);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

function digitsOf(dtype: string): number {
  return dtype === "i32" || dtype === "f32" ? 8 : 2;
}

export function countElements(dtype: string, littleEndian: string): number {
  return littleEndian.length / digitsOf(dtype);
}

export function elementAt(dtype: string, littleEndian: string, index: number): Element {
  const digits = digitsOf(dtype);
  const hex = littleEndian
    .slice(index * digits, (index + 1) * digits)
    .match(/../g)!
    .reverse()
    .join("");
  const word = parseInt(hex, 16);
  const bits = word.toString(2).padStart(digits * 4, "0");
  if (dtype === "f32") {
    const value = new Float32Array(Uint32Array.of(word).buffer)[0]!;
    return { value, text: floatText(value), bits, hex };
  }
  const value = dtype === "i8" ? (word << 24) >> 24 : word | 0;
  return { value, text: String(dtype === "bool" && value <= 1 ? value === 1 : value), bits, hex };
}

/** As the grader has it: by their bits, except that any NaN matches any NaN. */
export function differ(a: Element, b: Element): boolean {
  return !Object.is(a.value, b.value);
}
