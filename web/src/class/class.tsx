import { useState } from "preact/hooks";
import { server } from "../api/server";
import type { Assignment, Schemas } from "../api/types";
import { NoAssignments } from "../submissions/assignments";
import { ActionButton, Tabs } from "../ui/controls";
import { Await } from "../ui/feedback";
import { Time } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { go } from "../ui/route";
import { type Column, Table } from "../ui/table";
import { Gradebook } from "./gradebook";
import { Tests } from "./tests";

const changeColumns: Column<Schemas["History"]["events"][number]>[] = [
  { title: "When", cell: ({ at }) => <Time at={at} /> },
  { title: "By", cell: ({ by }) => by },
  { title: "Kind", cell: ({ kind }) => <span class="tag">{kind}</span> },
  { title: "Student", cell: ({ student }) => student ?? "everyone" },
  { title: "Change", cell: ({ change }) => change },
  { title: "Why", cell: ({ reason }) => reason },
];

function Changes({ name }: { name: string }) {
  return (
    <Await of={useLoad(() => server.history(name), [name])}>
      {({ events }) => (
        <Table
          label="Changes"
          columns={changeColumns}
          rows={events}
          empty="There has been no override, extension or regrade."
        />
      )}
    </Await>
  );
}

const views = { Gradebook, Tests, Changes };
type ViewName = keyof typeof views;

/** The instructor's views of one assignment: the named one, or else the last. */
export function ClassPage(props: { name?: string }) {
  const [view, setView] = useState<ViewName>("Gradebook");
  const View = views[view];
  const show = ({ assignments }: { assignments: Assignment[] }) => {
    const name = props.name ?? assignments.at(-1)?.name;
    if (name === undefined) return <NoAssignments />;
    return (
      <>
        <header class="row">
          <h1>Class</h1>
          <select
            aria-label="Assignment"
            value={name}
            onChange={(event) => go("class", event.currentTarget.value)}
          >
            {assignments.map(({ name, title }) => (
              <option value={name}>{title}</option>
            ))}
          </select>
          <span class="grow" />
          <ActionButton action={() => server.saveGradebook(name)}>
            Export this assignment
          </ActionButton>
          <ActionButton action={server.saveCourseGradebook}>Export all</ActionButton>
        </header>
        <Tabs
          label="Views"
          options={Object.keys(views) as ViewName[]}
          value={view}
          onChange={setView}
        >
          <View key={name} name={name} />
        </Tabs>
      </>
    );
  };
  return (
    <div class="sheet">
      <Await of={useLoad(server.assignments, [])}>{show}</Await>
    </div>
  );
}
