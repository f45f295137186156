import { server } from "../api/server";
import type { Assignment, Me, Schemas } from "../api/types";
import { ActionButton, CopyButton } from "../ui/controls";
import { Await, Badge, Empty } from "../ui/feedback";
import { fromNow, plural, points, Time } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { link } from "../ui/route";
import { type Column, PagedTable } from "../ui/table";
import { DropZone } from "./drop-zone";
import { Score, SubmissionTags } from "./score";

export function NoAssignments() {
  return (
    <Empty>
      No assignment is open. An instructor opens one with <code>uir-server assignment open</code>.
    </Empty>
  );
}

export function AssignmentsPage() {
  const card = ({ name, title, deadline, score, points }: Assignment) => (
    <a class="card row" href={link("assignments", name)}>
      <div class="grow">
        <h2>{title}</h2>
        <span class="muted">{deadline ? `Due ${fromNow(deadline)}` : "No deadline"}</span>
      </div>
      <Score score={score} of={points} />
    </a>
  );
  return (
    <div class="sheet">
      <h1>Assignments</h1>
      <Await of={useLoad(server.assignments, [])}>
        {({ assignments }) => (assignments.length > 0 ? assignments.map(card) : <NoAssignments />)}
      </Await>
    </div>
  );
}

function Terms({ assignment }: { assignment: Assignment }) {
  const { deadline, closes, attempts_used, attempts_allowed, hidden_tests } = assignment;
  return (
    <dl class="card facts">
      <div>
        <dt>Deadline</dt>
        <dd>{deadline ? <Time at={deadline} /> : "None"}</dd>
        {deadline && <dd class="muted">{fromNow(deadline)}</dd>}
      </div>
      <div>
        <dt>After the deadline</dt>
        <dd>{assignment.late_policy}</dd>
        {closes && closes !== deadline && (
          <dd class="muted">
            until <Time at={closes} />
          </dd>
        )}
      </div>
      <div>
        <dt>Attempts</dt>
        <dd>
          {attempts_allowed === null
            ? `${attempts_used} used, no limit`
            : `${attempts_used} of ${attempts_allowed} used`}
        </dd>
        <dd class="muted">the {assignment.counts} one counts</dd>
      </div>
      <div>
        <dt>Tests</dt>
        <dd>
          {assignment.public_tests} public{hidden_tests > 0 && `, ${hidden_tests} hidden`}
        </dd>
        <dd class="muted">
          {assignment.dialect} dialect, {assignment.rules} rules
        </dd>
      </div>
    </dl>
  );
}

function AtHome({ assignment }: { assignment: Assignment }) {
  return (
    <section class="card">
      <h2>Try it on your own machine first</h2>
      <p class="muted">
        This runs the same {plural(assignment.public_tests, "public test")}, and uses no attempt.
      </p>
      <pre class="output command" role="group" aria-label="Command">
        {assignment.command.split(/(?<= )/).map((word) => (
          <span>{word}</span>
        ))}
      </pre>
      <div class="row">
        <CopyButton text={assignment.command} label="Copy the command" />
        <ActionButton action={() => server.saveTests(assignment.name)}>
          Download the tests
        </ActionButton>
      </div>
    </section>
  );
}

const historyColumns: Column<Schemas["Submission"]>[] = [
  { title: "Submission", cell: ({ id }) => <a href={link("submissions", id)}>#{id}</a> },
  { title: "Result", cell: ({ verdict, state }) => <Badge status={verdict ?? state} /> },
  { title: "Score", numeric: true, cell: ({ score }) => points(score) },
  { title: "Notes", cell: (submission) => <SubmissionTags {...submission} /> },
  { title: "Received", cell: ({ received }) => <Time at={received} /> },
];

function History({ name, student }: { name: string; student: string }) {
  const load = async (before?: number) => {
    const { submissions, next } = await server.submissions(name, student, before);
    return { rows: submissions, next };
  };
  return (
    <PagedTable
      key={student}
      label="Submissions"
      columns={historyColumns}
      load={load}
      unfinished={({ state }) => state !== "done"}
      empty="Nothing has been submitted."
    />
  );
}

/** An assignment with one's own submissions or, for an instructor, those of `student`. */
export function AssignmentPage({ name, student, me }: { name: string; student: string; me: Me }) {
  const assignment = useLoad(() => server.assignment(name), [name]);
  const own = (assignment: Assignment) => (
    <>
      <header class="row">
        <h1 class="grow">{assignment.title}</h1>
        <Score score={assignment.score} of={assignment.points} />
      </header>
      <Terms assignment={assignment} />
      <div class="halves">
        <DropZone assignment={assignment} />
        <AtHome assignment={assignment} />
      </div>
      <h2>Your submissions</h2>
    </>
  );
  const others = ({ title }: Assignment) => (
    <h1>
      {title}: submissions of <bdi>{student}</bdi>
    </h1>
  );
  return (
    <div class="sheet">
      <Await of={assignment}>{student === me.login ? own : others}</Await>
      {assignment.value && <History name={name} student={student} />}
    </div>
  );
}
