import type { Diagnostic, Remark, Report } from "../api/report";
import type { Mark } from "../editor/editor";
import { Prose } from "../ui/feedback";

export function marksOf(diagnostic: Diagnostic): Mark[] {
  return [diagnostic, ...diagnostic.notes.map((note): Mark => ({ ...note, severity: "info" }))];
}

export function LineLink({ line, onLine }: { line?: number; onLine: (line: number) => void }) {
  return line === undefined ? null : (
    <button class="line-link" onClick={() => onLine(line)}>
      line {line}
    </button>
  );
}

interface DiagnosticsProps {
  report?: Report;
  error?: Error;
  stale: boolean;
  onLine: (line: number) => void;
}

/** What is wrong with the program. */
export function Diagnostics({ report, error, stale, onLine }: DiagnosticsProps) {
  const remark = ({ line, message }: Remark) => (
    <>
      <LineLink line={line} onLine={onLine} />
      <Prose text={message} />
    </>
  );
  const item = (diagnostic: Diagnostic) => (
    <div class={`finding ${diagnostic.severity === "error" ? "fail" : "warning"}`}>
      <p>
        {remark(diagnostic)} <span class="tag">{diagnostic.code}</span>
      </p>
      {diagnostic.notes.map((note) => (
        <p class="muted">{remark(note)}</p>
      ))}
      {diagnostic.help && (
        <p class="help">
          <Prose text={diagnostic.help} />
        </p>
      )}
    </div>
  );
  const undecided = error?.message ?? report?.error;
  return (
    <div
      class={`pane diagnostics ${stale && !error ? "stale" : ""}`}
      role="status"
      aria-label="Diagnostics"
    >
      {undecided ? (
        <p class="finding error">{undecided}</p>
      ) : report?.diagnostics.length ? (
        report.diagnostics.map(item)
      ) : (
        report && <p class="finding pass muted">Valid in the {report.dialect} dialect</p>
      )}
    </div>
  );
}
