import type { Check, Report } from "../api/report";
import type { Verdict } from "../api/types";
import { CopyButton } from "../ui/controls";
import { Prose } from "../ui/feedback";
import { link } from "../ui/route";
import { LineLink } from "./diagnostics";

interface Handlers {
  onLineOfC?: (line: number) => void;
  onProgram?: (program: string) => void;
}

function Finding({ check, onLineOfC, onProgram }: Handlers & { check: Check }) {
  const { name, status, message, line, notes = [], program } = check;
  return (
    <div class={`finding ${status}`}>
      <p>
        <strong>{name}</strong> {onLineOfC && <LineLink line={line} onLine={onLineOfC} />}
        <Prose text={message} />
      </p>
      {notes.map((note) => (
        <p class="muted">
          <Prose text={note} />
        </p>
      ))}
      {program && onProgram && (
        <button onClick={() => onProgram(program)}>Load the inputs that show it</button>
      )}
    </div>
  );
}

/** The checks as a row of stations, and then the words of those that have something to say. */
export function Checks({ checks, ...handlers }: Handlers & { checks: Check[] }) {
  const withStatus = (wanted: Check["status"]) => checks.filter(({ status }) => status === wanted);
  return (
    <>
      <div class="stations">
        <ul aria-label="Checks">
          {checks.map(({ name, status, message }) => (
            <li class={status} title={message} aria-label={`${name}: ${status}`}>
              {name}
            </li>
          ))}
        </ul>
      </div>
      {[...withStatus("fail"), ...withStatus("advice")].map((check) => (
        <Finding check={check} {...handlers} />
      ))}
      <details class="muted">
        <summary>What the other checks say</summary>
        {[...withStatus("pass"), ...withStatus("skipped")].map((check) => (
          <Finding check={check} />
        ))}
      </details>
    </>
  );
}

const meanings: Record<Verdict, string> = {
  pass: "Everything agrees with the oracle.",
  fail: "An assert, a rule or the bits are wrong.",
  invalid: "The program breaks a rule of the language.",
  error: "We could not decide. That never counts against you.",
};

export function ReportView({
  report,
  stale,
  ...handlers
}: Handlers & { report?: Report; stale: boolean }) {
  if (!report) {
    return (
      <section class="pane report muted" aria-label="Report">
        <p>
          <strong>Check</strong> runs the asserts, builds the C, and compares its buffers with the
          oracle’s, bit for bit.
        </p>
      </section>
    );
  }
  const address =
    report.id === null ? undefined : new URL(link("open", "result", report.id), location.href).href;
  return (
    <section class={`pane report ${stale ? "stale" : ""}`} aria-label="Report">
      <div class="row">
        <h2 class={`verdict ${report.verdict}`} role="status">
          {report.verdict}
        </h2>
        <span class="muted grow">
          {stale ? "From before your last change." : meanings[report.verdict]}
        </span>
        {address && (
          <>
            <a href={address}>Result #{report.id}</a>
            <CopyButton text={address} label="Copy link" />
          </>
        )}
      </div>
      {report.error && <p class="finding error">{report.error}</p>}
      {report.checks.length > 0 && <Checks checks={report.checks} {...handlers} />}
    </section>
  );
}
