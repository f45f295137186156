import { useState } from "preact/hooks";
import { server } from "../api/server";
import type { Schemas, Standing } from "../api/types";
import { SubmissionTags } from "../submissions/score";
import { Await, Meter } from "../ui/feedback";
import { percent, plural, points, Time } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { link } from "../ui/route";
import { type Column, Table } from "../ui/table";
import { Adjust } from "./adjust";

const BINS = 10;

function Summary({ book }: { book: Schemas["Gradebook"] }) {
  const enrolled = book.students.filter((student) => !student.dropped);
  const scores = enrolled.flatMap(({ score }) => score ?? []).sort((a, b) => a - b);
  const middle = (scores.length - 1) / 2;
  const median =
    scores.length > 0 ? (scores[Math.floor(middle)]! + scores[Math.ceil(middle)]!) / 2 : null;
  const binOf = (score: number) => Math.min(BINS - 1, Math.floor((score / book.points) * BINS));
  const bins = Array.from(
    { length: BINS },
    (_, bin) => scores.filter((score) => binOf(score) === bin).length,
  );
  const describe = (count: number, bin: number) =>
    `${percent(bin / BINS)} to ${percent((bin + 1) / BINS)}: ${plural(count, "student")}`;
  return (
    <dl class="card facts figures">
      <div>
        <dt>Graded</dt>
        <dd>
          <strong>{scores.length}</strong> of {enrolled.length}
        </dd>
      </div>
      <div>
        <dt>Median</dt>
        <dd>
          <strong>{points(median)}</strong> of {points(book.points)}
        </dd>
      </div>
      <div>
        <dt>Full marks</dt>
        <dd>
          <strong>{scores.filter((score) => score >= book.points).length}</strong>
        </dd>
      </div>
      <div>
        <dt>Scores</dt>
        <dd class="histogram" role="img" aria-label={bins.map(describe).join("; ")}>
          {bins.map((count, bin) => (
            <i
              title={describe(count, bin)}
              style={{ height: percent(count / Math.max(1, ...bins)) }}
            />
          ))}
        </dd>
      </div>
    </dl>
  );
}

function Notes({ student: { dropped, pending, late_penalty, override } }: { student: Standing }) {
  return (
    <>
      {dropped && <span class="tag">dropped</span>}
      {pending > 0 && <span class="tag accent">{pending} in the queue</span>}
      <SubmissionTags late_penalty={late_penalty} />
      {override && (
        <span class="tag accent" title={`${override.by}: ${override.reason}`}>
          overridden
        </span>
      )}
    </>
  );
}

function columnsOf(
  book: Schemas["Gradebook"],
  adjust: (student: Standing) => void,
): Column<Standing>[] {
  return [
    { title: "Student", cell: ({ name }) => name, order: (a, b) => a.name.localeCompare(b.name) },
    {
      title: "Login",
      cell: ({ login }) => <a href={link("assignments", book.assignment, login)}>{login}</a>,
      order: (a, b) => a.login.localeCompare(b.login),
    },
    {
      title: "Score",
      numeric: true,
      cell: ({ score }) => (
        <>
          {points(score)} <Meter value={score ?? 0} of={book.points} tone="pass" />
        </>
      ),
      order: (a, b) => (a.score ?? -1) - (b.score ?? -1),
    },
    {
      title: "Attempts",
      numeric: true,
      cell: ({ attempts }) => attempts,
      order: (a, b) => a.attempts - b.attempts,
    },
    {
      title: "Counted submission",
      cell: ({ submission, received }) =>
        submission === null ? (
          <span class="muted">none</span>
        ) : (
          <a href={link("submissions", submission)}>
            <Time at={received} />
          </a>
        ),
    },
    { title: "Notes", cell: (student) => <Notes student={student} /> },
    {
      title: "Actions",
      cell: (student) => (
        <button aria-label={`Adjust ${student.login}`} onClick={() => adjust(student)}>
          Adjust
        </button>
      ),
    },
  ];
}

export function Gradebook({ name }: { name: string }) {
  const [filter, setFilter] = useState("");
  const [adjusted, setAdjusted] = useState<Standing>();
  const loading = useLoad(
    () => server.gradebook(name),
    [name],
    ({ students }) => students.some(({ pending }) => pending > 0),
  );
  const matches = ({ name, login }: Standing) =>
    `${name} ${login}`.toLowerCase().includes(filter.toLowerCase());
  const show = (book: Schemas["Gradebook"]) => (
    <>
      <Summary book={book} />
      <input
        type="search"
        placeholder="Find a student"
        aria-label="Find a student"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <Table
        label="Gradebook"
        columns={columnsOf(book, setAdjusted)}
        rows={book.students.filter(matches)}
        empty={
          filter
            ? "Nobody has that name."
            : "There are no students. Load a roster with uir-server roster."
        }
      />
      {adjusted && (
        <Adjust
          assignment={name}
          student={adjusted}
          onClose={() => {
            setAdjusted(undefined);
            loading.reload();
          }}
        />
      )}
    </>
  );
  return <Await of={loading}>{show}</Await>;
}
