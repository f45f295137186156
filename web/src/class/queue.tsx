import { server } from "../api/server";
import type { Schemas } from "../api/types";
import { Await, Badge, Meter } from "../ui/feedback";
import { fromNow } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { link } from "../ui/route";
import { type Column, Table } from "../ui/table";

const columns: Column<Schemas["Queue"]["jobs"][number]>[] = [
  { title: "State", cell: ({ state }) => <Badge status={state} /> },
  {
    title: "Job",
    cell: ({ kind, submission }) => (
      <a href={link("submissions", submission)}>{`${kind} #${submission}`}</a>
    ),
  },
  { title: "Assignment", cell: ({ assignment }) => assignment },
  { title: "Student", cell: ({ student }) => student },
  { title: "Since", cell: ({ since }) => fromNow(since) },
  { title: "Tries", numeric: true, cell: ({ tries }) => tries },
  {
    title: "Tests run",
    numeric: true,
    cell: ({ done, total }) =>
      total > 0 && (
        <>
          {done} of {total} <Meter value={done} of={total} tone="running" />
        </>
      ),
  },
];

function Queue({ running, queued, capacity, jobs }: Schemas["Queue"]) {
  return (
    <>
      <dl class="card facts figures">
        <div>
          <dt>Running</dt>
          <dd>
            <strong>{running}</strong>
          </dd>
        </div>
        <div>
          <dt>Waiting</dt>
          <dd>
            <strong>{queued}</strong> of at most {capacity}
          </dd>
        </div>
      </dl>
      <Table label="Jobs" columns={columns} rows={jobs} empty="The queue is empty." />
    </>
  );
}

export function QueuePage() {
  return (
    <div class="sheet">
      <h1>Queue</h1>
      <Await of={useLoad(server.queue, [], () => true)}>{(queue) => <Queue {...queue} />}</Await>
    </div>
  );
}
