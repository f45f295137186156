// The objects that the API shares with the command line. docs/results.md describes them.
import type { Dialect, Rules, Schemas, Verdict } from "./types";

/** Lines and columns count from 1; columns and widths count characters. */
export interface Remark {
  message: string;
  line?: number;
  column?: number;
  width?: number;
}

export interface Diagnostic extends Remark {
  code: string;
  severity: "error" | "warning";
  notes: Remark[];
  help?: string;
}

export interface Check {
  name: string;
  status: "pass" | "fail" | "advice" | "skipped";
  message: string;
  /** In the C. */
  line?: number;
  notes?: string[];
  /** One that shows the fault on its own data. */
  program?: string;
}

/** Part of a final buffer, from index `first`, as little-endian hex. */
export interface BufferWindow {
  slot: number;
  dtype: string;
  size: number;
  differing: number;
  first: number;
  expected: string;
  actual?: string;
}

export interface Report {
  id: number | null;
  verdict: Verdict;
  error?: string;
  diagnostics: Diagnostic[];
  checks: Check[];
  dialect: Dialect;
  rules: Rules;
  buffers?: BufferWindow[];
}

export interface RecordedReport extends Report {
  program: string;
  c?: string | null;
}

export interface ResultPage {
  results: {
    id: number;
    verdict: Verdict;
    summary: string;
    created_at: string;
    owner: string | null;
  }[];
  next: number | null;
}

export type GradedTest = NonNullable<Schemas["Submission"]["tests"]>[number] & {
  message?: string;
  detail?: string;
  checks?: Check[];
  stderr?: string;
};

export type Submission = Omit<Schemas["Submission"], "tests"> & {
  tests?: GradedTest[];
};
