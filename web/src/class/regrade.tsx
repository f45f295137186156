import { server } from "../api/server";
import type { Regrade } from "../api/types";
import { ActionButton } from "../ui/controls";
import { Await, Badge } from "../ui/feedback";
import { plural, points } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { link } from "../ui/route";
import { type Column, Table } from "../ui/table";

type Change = Regrade["changes"][number];

const gain = ({ before, after }: Change) => (after ?? 0) - (before ?? 0);

const columns: Column<Change>[] = [
  { title: "Student", cell: ({ name }) => name },
  { title: "Login", cell: ({ login }) => login },
  { title: "Before", numeric: true, cell: ({ before }) => points(before) },
  { title: "After", numeric: true, cell: ({ after }) => points(after) },
  {
    title: "Change",
    numeric: true,
    cell: (change) => (
      <strong class={`toned ${gain(change) < 0 ? "fail" : "pass"}`}>
        {gain(change) < 0 ? "−" : "+"}
        {points(Math.abs(gain(change)))}
      </strong>
    ),
    order: (a, b) => gain(a) - gain(b),
  },
];

export function RegradePage({ id }: { id: string }) {
  const loading = useLoad(
    () => server.regrade(id),
    [id],
    ({ state }) => state === "running",
  );
  const show = (regrade: Regrade) => (
    <>
      <header class="row">
        <div class="grow">
          <h1>
            Regrade #{regrade.id} <Badge status={regrade.state} />
          </h1>
          <p class="muted">
            <a href={link("class", regrade.assignment)}>{regrade.assignment}</a> ·{" "}
            <bdi>{regrade.by}</bdi> · voids {plural(regrade.void.length, "test")}, restores{" "}
            {regrade.restore.length}
            {regrade.rerun && ", runs every submission again"}
          </p>
        </div>
        {regrade.state === "ready" && (
          <ActionButton primary action={() => server.applyRegrade(regrade.id).then(loading.reload)}>
            Apply the regrade
          </ActionButton>
        )}
      </header>
      <p class="notice">{regrade.reason}</p>
      {regrade.errors > 0 && (
        <p class="notice error">
          {plural(regrade.errors, "submission")} could not be run again; the old result stands.
        </p>
      )}
      {regrade.state === "running" ? (
        <section class="card">
          <h2 role="status">{plural(regrade.pending, "submission")} still to run</h2>
          <progress aria-label="Running" />
        </section>
      ) : (
        <Table
          label="Scores that change"
          columns={columns}
          rows={regrade.changes}
          empty="No score changes."
        />
      )}
    </>
  );
  return (
    <div class="sheet">
      <Await of={loading}>{show}</Await>
    </div>
  );
}
