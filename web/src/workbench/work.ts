import type { Report } from "../api/report";
import { server } from "../api/server";
import type { Dialect, Rules, Schemas } from "../api/types";

/** Everything that a check judges. Never changed in place, so identity tells whether it moved on. */
export interface Work {
  program: string;
  /** Blank means that our own C is judged. */
  c: string;
  dialect: Dialect;
  rules: Rules;
  /** In base64, by their `url=`. */
  files: Record<string, string>;
}

export const blankWork: Work = { program: "", c: "", dialect: "draft", rules: "strict", files: {} };

const DIALECT_COMMENT = /^([ \t]*#[ \t]*dialect:[ \t]*)(draft|official)\b/m;

/** A `# dialect:` line in the program decides, if it has one. */
export function dialectOf(work: Work): Dialect {
  return (DIALECT_COMMENT.exec(work.program)?.[2] as Dialect | undefined) ?? work.dialect;
}

export function withDialect(work: Work, dialect: Dialect): Work {
  return { ...work, dialect, program: work.program.replace(DIALECT_COMMENT, `$1${dialect}`) };
}

export function programOf(work: Work): Schemas["Program"] {
  return { program: work.program, dialect: dialectOf(work), files: work.files };
}

export function check(work: Work): Promise<Report> {
  return server.check({ ...programOf(work), rules: work.rules, c: work.c.trim() ? work.c : null });
}

/** FileReader, unlike File.text(), heeds a byte order mark, such as that of PowerShell's UTF-16. */
function read(file: File, as: "readAsText" | "readAsDataURL"): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader[as](file);
  });
}

/** Takes a .uir file as the program, a .c file as the C, and others as the program's data files. */
export async function withFiles(work: Work, chosen: File[]): Promise<Work> {
  const [program, c] = [/\.uir(\.txt)?$/i, /\.c$/i].map((ending) =>
    chosen.find(({ name }) => ending.test(name)),
  );
  const next = { ...work, files: program ? {} : { ...work.files } };
  if (program) next.program = await read(program, "readAsText");
  if (c) next.c = await read(c, "readAsText");
  const urls = Array.from(next.program.matchAll(/\burl=([\w./-]+)/g), (match) => match[1]!);
  for (const file of chosen.filter((file) => file !== program && file !== c)) {
    const url = urls.find((url) => url.split("/").at(-1) === file.name);
    if (!url)
      throw new Error(`${file.name} is not the .uir file, the .c file or a url= of the program.`);
    next.files[url] = (await read(file, "readAsDataURL")).split(",")[1] ?? "";
  }
  return next;
}

export function workOfExample({ program, c = "" }: Schemas["Examples"]["examples"][number]): Work {
  return { ...blankWork, program, c };
}

export interface Opened {
  work: Work;
  title: string;
  report?: Report;
}

async function openExample(wanted: string): Promise<Opened> {
  const example = (await server.examples()).examples.find(({ name }) => name === wanted);
  if (!example) throw new Error(`There is no example called ${wanted}.`);
  return { title: `${wanted}.uir`, work: workOfExample(example) };
}

async function openTest(assignment: string, id: number): Promise<Opened> {
  const { name, program, dialect, rules, files } = await server.test(assignment, id);
  return { title: name, work: { program, dialect, rules, files, c: "" } };
}

async function openReduction(id: string): Promise<Opened> {
  const reduction = await server.reduction(id);
  if (reduction.program === null)
    throw new Error(reduction.message ?? "This reduction is not done.");
  const { assignment } = await server.submission(String(reduction.submission));
  const { title, work } = await openTest(assignment, reduction.test);
  return { title: `${title}, reduced`, work: { ...work, program: reduction.program } };
}

async function openResult(id: string): Promise<Opened> {
  const report = await server.result(id);
  const { program, c, dialect, rules } = report;
  return {
    title: `Result #${id}`,
    work: { program, c: c ?? "", dialect, rules, files: {} },
    report,
  };
}

/** Fetches what an address under #/open names. */
export async function open([kind, first = "", second]: string[]): Promise<Opened> {
  if (kind === "example") return openExample(first);
  if (kind === "result") return openResult(first);
  if (kind === "test") return openTest(first, Number(second));
  if (kind === "reduction") return openReduction(first);
  throw new Error("There is nothing to open at this address.");
}
