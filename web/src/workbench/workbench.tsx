import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Report } from "../api/report";
import { server } from "../api/server";
import { Editor, type Jump, type Mark } from "../editor/editor";
import { Failure } from "../ui/feedback";
import { useAction, useLoad, useSettled } from "../ui/hooks";
import { link } from "../ui/route";
import { Stored } from "../ui/stored";
import { Diagnostics, marksOf } from "./diagnostics";
import { Pictures } from "./pictures";
import { ReportView } from "./report";
import { Toolbar } from "./toolbar";
import { blankWork, check, dialectOf, open, programOf, type Work } from "./work";

const TYPING_PAUSE_MILLISECONDS = 200;
const FIRST_VISIT = ["example", "prefix_sum"];

/** The static rules, judged at each pause in typing, and the last work that passed them. */
function useDiagnosis(work: Work) {
  const settled = useSettled(work, TYPING_PAUSE_MILLISECONDS);
  const inputsOf = (work: Work) => [work.program, dialectOf(work), work.files];
  const { value, error } = useLoad(
    async () => ({ of: settled, report: await server.diagnose(programOf(settled)) }),
    inputsOf(settled),
  );
  const valid = useRef<Work>();
  if (value?.report.verdict === "pass") valid.current = value.of;
  const isCurrent = (other?: Work) =>
    other !== undefined && inputsOf(other).every((input, index) => input === inputsOf(work)[index]);
  return {
    report: value?.report,
    error,
    current: isCurrent(value?.of),
    valid: valid.current,
    validIsCurrent: isCurrent(valid.current),
  };
}

function marksInC(report?: Report): Mark[] {
  return (report?.checks ?? []).map(({ line, message, status }) => ({
    line,
    message,
    severity: status === "fail" ? "error" : "warning",
  }));
}

/** `origin` names something to open. Without one, the workbench holds the user's own draft. */
export function Workbench({ login, origin }: { login: string; origin: string[] }) {
  const draft = useMemo(() => new Stored(`draft.${login}`, blankWork), [login]);
  const [work, setWork] = useState(draft.value);
  const [checked, setChecked] = useState<{ work: Work; report: Report }>();
  const [line, setLine] = useState(1);
  const [jump, setJump] = useState<Jump>();
  const [jumpInC, setJumpInC] = useState<Jump>();

  const wanted = origin.length === 0 && draft.value === blankWork ? FIRST_VISIT : origin;
  const opening = useLoad(
    async () => (wanted.length > 0 ? open(wanted) : undefined),
    [link(...wanted)],
  );
  const opened = opening.value;
  useLayoutEffect(() => {
    setWork(opened?.work ?? draft.value);
    if (opened) setChecked(opened.report && { work: opened.work, report: opened.report });
  }, [opened]);

  // What was opened becomes the draft only once it is edited.
  const edit = (next: Work) => {
    draft.set(next);
    setWork(next);
    if (origin.length > 0) location.replace(link());
  };

  const checking = useAction();
  const runCheck = () => checking.run(async () => setChecked({ work, report: await check(work) }));
  const report = checked?.work === work ? checked.report : undefined;
  const ownC = work.c.trim() !== "";

  const diagnosis = useDiagnosis(work);
  // A check also finds what goes wrong at run time.
  const findings = report ?? diagnosis.report;
  const placed = report !== undefined || diagnosis.current;
  const marks = useMemo(
    () => (placed ? findings?.diagnostics.flatMap(marksOf) : undefined),
    [findings, placed],
  );
  const cMarks = useMemo(() => marksInC(report), [report]);
  const inC = { marks: cMarks, jump: jumpInC };
  const toLine = (line: number) => setJump({ line });

  return (
    <div
      class="workbench"
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        runCheck();
      }}
    >
      <Toolbar work={work} onEdit={edit} onCheck={runCheck} checking={checking.busy} />
      <Failure error={opening.error ?? checking.error} />
      <div class="panes">
        <div class="column">
          <section class="pane program">
            <header>
              <h2>Program</h2>
              <span class="muted">
                {[opened?.title, ...Object.keys(work.files)].filter(Boolean).join(" · ")}
              </span>
            </header>
            <Editor
              label="Program"
              language="uir"
              hint="Write a .uir program, or choose an example."
              text={work.program}
              onEdit={(program) => edit({ ...work, program })}
              onLine={setLine}
              marks={marks}
              jump={jump}
            />
          </section>
          <section class={`pane own-c ${ownC ? "filled" : ""}`}>
            <header>
              <h2>Your C</h2>
              {ownC && (
                <button class="quiet" onClick={() => edit({ ...work, c: "" })}>
                  Clear
                </button>
              )}
            </header>
            <Editor
              label="Your C"
              language="c"
              hint="Paste what your compiler renders. While this is empty, our own C is checked."
              text={work.c}
              onEdit={(c) => edit({ ...work, c })}
              {...(ownC ? inC : { marks: [] })}
            />
          </section>
        </div>
        <div class="column">
          <Diagnostics report={findings} error={diagnosis.error} stale={!placed} onLine={toLine} />
          <ReportView
            report={checked?.report}
            stale={!report || checking.busy}
            onLineOfC={(line) => setJumpInC({ line })}
            onProgram={(program) => edit({ ...work, program })}
          />
          <Pictures
            work={diagnosis.valid}
            stale={!diagnosis.validIsCurrent}
            report={report}
            link={{ line, onLine: toLine }}
            inOurC={ownC ? { marks: [] } : inC}
          />
        </div>
      </div>
    </div>
  );
}
