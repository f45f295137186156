import { useState } from "preact/hooks";
import type { GradedTest, Submission } from "../api/report";
import { server } from "../api/server";
import type { Schemas } from "../api/types";
import { ActionButton } from "../ui/controls";
import { Await, Badge, Output, Prose } from "../ui/feedback";
import { useLoad } from "../ui/hooks";
import { link } from "../ui/route";
import { Checks } from "../workbench/report";

export function statusOf(test: GradedTest): string {
  return test.withheld ? "withheld" : test.verdict;
}

function Reduction({ id }: { id: number }) {
  const loading = useLoad(
    () => server.reduction(id),
    [id],
    ({ state }) => state !== "done",
  );
  const show = ({ state, program, message }: Schemas["Reduction"]) => (
    <>
      {state !== "done" && (
        <p role="status">
          <Badge status={state} /> Looking for the smallest program on which your compiler fails
          alike.
        </p>
      )}
      {message && <p class="notice">{message}</p>}
      {program !== null && (
        <>
          <Output label="Reduced program" text={program} />
          <div class="row">
            <a class="button" href={link("open", "reduction", id)}>
              Open the reduced program
            </a>
          </div>
        </>
      )}
    </>
  );
  return <Await of={loading}>{show}</Await>;
}

function Explanation({ submission, test }: { submission: Submission; test: GradedTest }) {
  const [reduction, setReduction] = useState<number>();
  const reduce = async () => setReduction((await server.reduce(submission.id, test.id)).id);
  return (
    <div class="panel">
      {test.detail && <Output label="Details" text={test.detail} />}
      {test.checks?.length ? <Checks checks={test.checks} /> : null}
      {test.stderr && (
        <>
          <h3>Your compiler’s standard error</h3>
          <Output label="Standard error" text={test.stderr} />
        </>
      )}
      <div class="row">
        <a class="button" href={link("open", "test", submission.assignment, test.id)}>
          Open in the workbench
        </a>
        {test.verdict === "fail" && !test.hidden && reduction === undefined && (
          <ActionButton action={reduce}>Reduce</ActionButton>
        )}
      </div>
      {reduction !== undefined && <Reduction id={reduction} />}
    </div>
  );
}

export function FailedTest(props: {
  submission: Submission;
  test: GradedTest;
  initiallyOpen: boolean;
}) {
  const { test } = props;
  // A first attempt can fail hundreds of tests, so each is drawn only once it is opened.
  const [drawn, setDrawn] = useState(props.initiallyOpen);
  return (
    <details class="card" open={props.initiallyOpen} onToggle={() => setDrawn(true)}>
      <summary>
        <Badge status={statusOf(test)} /> <strong class="mono">{test.name}</strong>{" "}
        {test.hidden && <span class="tag">hidden</span>}
        {test.voided && <span class="tag">voided</span>}
        <span class="muted cause">
          {test.withheld ? (
            "It earns nothing, because your compiler gives this answer to every program."
          ) : (
            <Prose text={test.message ?? ""} />
          )}
        </span>
      </summary>
      {drawn && <Explanation {...props} />}
    </details>
  );
}
