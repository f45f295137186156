import type { Explanation } from "./explanation";
import { download, get, path, post, withQuery } from "./http";
import type { RecordedReport, Report, ResultPage, Submission } from "./report";
import type { Assignment, Me, Regrade, Schemas } from "./types";

type Program = Schemas["Program"];

/** One function for each route that the page uses. */
export const server = {
  me: () => get<Me>("me"),
  examples: () => get<Schemas["Examples"]>("examples"),

  check: (program: Program) => post<Report>("check", program),
  diagnose: (program: Program) => post<Report>("diagnose", program),
  evaluate: (program: Program) => post<Report & Schemas["Evaluation"]>("eval", program),
  explain: (program: Program) => post<Report & { explanation?: Explanation }>("explain", program),
  kernel: (program: Program) => post<Report & Schemas["Kernel"]>("kernel", program),
  results: (before?: number) => get<ResultPage>(withQuery("results", { before })),
  result: (id: string) => get<RecordedReport>(path`results/${id}`),

  assignments: () => get<Schemas["Assignments"]>("assignments"),
  assignment: (name: string) => get<Assignment>(path`assignments/${name}`),
  tests: (name: string) => get<Schemas["Tests"]>(path`assignments/${name}/tests`),
  test: (name: string, id: number) => get<Schemas["Test"]>(path`assignments/${name}/tests/${id}`),
  saveTests: (name: string) => download(path`assignments/${name}/tests.tar.gz`),

  submit: (assignment: string, archive: File) =>
    post<Submission>(withQuery("submissions", { assignment }), archive),
  submissions: (assignment: string, student: string, before?: number) =>
    get<Schemas["Submissions"]>(withQuery("submissions", { assignment, student, before })),
  submission: (id: string) => get<Submission>(path`submissions/${id}`),
  saveArchive: (id: number) => download(path`submissions/${id}/archive`),
  reduce: (submission: number, test: number) =>
    post<Schemas["Reduction"]>(path`submissions/${submission}/reductions`, { test }),
  reduction: (id: string | number) => get<Schemas["Reduction"]>(path`reductions/${id}`),

  gradebook: (name: string) => get<Schemas["Gradebook"]>(path`assignments/${name}/gradebook`),
  saveGradebook: (name: string) => download(path`assignments/${name}/gradebook.csv`),
  saveCourseGradebook: () => download("gradebook.csv"),
  override: (name: string, request: Schemas["OverrideRequest"]) =>
    post(path`assignments/${name}/overrides`, request),
  extend: (name: string, request: Schemas["ExtensionRequest"]) =>
    post(path`assignments/${name}/extensions`, request),
  history: (name: string) => get<Schemas["History"]>(path`assignments/${name}/history`),
  previewRegrade: (name: string, request: Schemas["RegradeRequest"]) =>
    post<Regrade>(path`assignments/${name}/regrades`, request),
  regrade: (id: string) => get<Regrade>(path`regrades/${id}`),
  applyRegrade: (id: number) => post<Regrade>(path`regrades/${id}/apply`, {}),
  queue: () => get<Schemas["Queue"]>("queue"),
};
