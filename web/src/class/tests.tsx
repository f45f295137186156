import { useState } from "preact/hooks";
import { server } from "../api/server";
import type { Schemas } from "../api/types";
import { Form } from "../ui/controls";
import { Await, Meter } from "../ui/feedback";
import { points } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { go, link } from "../ui/route";
import { type Column, Table } from "../ui/table";
import { ReasonField } from "./adjust";

type Test = Schemas["Tests"]["tests"][number];

const byFailing = (a: Test, b: Test) => (a.failing ?? 0) - (b.failing ?? 0);

/** An assignment's tests, most failed first, and the form that previews a regrade. */
export function Tests({ name }: { name: string }) {
  const [flipped, setFlipped] = useState<Test[]>([]);
  const flip = (test: Test) =>
    setFlipped(
      flipped.includes(test) ? flipped.filter((other) => other !== test) : [...flipped, test],
    );
  const toVoid = flipped.filter(({ voided }) => !voided).map(({ id }) => id);
  const toRestore = flipped.filter(({ voided }) => voided).map(({ id }) => id);

  const preview = async (field: (name: string) => string) => {
    const request = {
      void: toVoid,
      restore: toRestore,
      rerun: field("rerun") !== "",
      reason: field("reason"),
    };
    go("regrades", (await server.previewRegrade(name, request)).id);
  };

  const columns = (graded: number): Column<Test>[] => [
    {
      title: "Test",
      cell: (test) => (
        <>
          <a class="mono" href={link("open", "test", name, test.id)}>
            {test.name}
          </a>{" "}
          {test.hidden && <span class="tag">hidden</span>}
        </>
      ),
      order: (a, b) => a.name.localeCompare(b.name),
    },
    {
      title: "Students failing",
      numeric: true,
      cell: ({ failing = 0 }) => (
        <>
          {failing} of {graded} <Meter value={failing} of={graded} tone="fail" />
        </>
      ),
      order: byFailing,
    },
    { title: "Weight", numeric: true, cell: ({ weight }) => points(weight) },
    {
      title: "Void",
      cell: (test) => (
        <input
          type="checkbox"
          aria-label={`Void ${test.name}`}
          checked={test.voided !== flipped.includes(test)}
          onChange={() => flip(test)}
        />
      ),
    },
  ];

  return (
    <Await of={useLoad(() => server.tests(name), [name])}>
      {({ tests, graded = 0 }) => (
        <div class="with-aside">
          <Table
            label="Tests"
            columns={columns(graded)}
            rows={[...tests].sort((a, b) => byFailing(b, a))}
            empty="This assignment has no tests."
          />
          <section class="card">
            <h2>Regrade</h2>
            <p class="muted">
              {flipped.length > 0
                ? `${toVoid.length} to void, ${toRestore.length} to restore.`
                : "Tick the tests that should stop counting."}{" "}
              No score changes until you apply the preview.
            </p>
            <Form submit="Preview the regrade" onSubmit={preview}>
              <label class="row">
                <input type="checkbox" name="rerun" /> Run every submission again
              </label>
              <ReasonField />
            </Form>
          </section>
        </div>
      )}
    </Await>
  );
}
