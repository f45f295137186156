import type { Submission } from "../api/report";
import { server } from "../api/server";
import { ActionButton } from "../ui/controls";
import { Await, Badge, Output, Prose } from "../ui/feedback";
import { plural, points, Time } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { link } from "../ui/route";
import { FailedTest, statusOf } from "./failed-test";
import { Score, SubmissionTags } from "./score";

function Progress({ submission: { state, place, progress } }: { submission: Submission }) {
  const testing = progress && progress.done > 0 ? progress : undefined;
  const waiting = place === 1 ? "Next in the queue" : `Number ${place} in the queue`;
  const running = testing ? `${testing.done} of ${plural(testing.total, "test")} run` : "Building";
  return (
    <section class="card">
      <h2 role="status">{state === "queued" ? waiting : running}</h2>
      {testing ? (
        <progress aria-label="Tests run" value={testing.done} max={testing.total} />
      ) : (
        <progress aria-label="Waiting" />
      )}
      <p class="muted">
        Your submission is stored, with its time of receipt. You can close this page.
      </p>
    </section>
  );
}

function Outcome({ submission }: { submission: Submission }) {
  const { verdict, message, build, hidden, tests = [] } = submission;
  const failed = tests.filter((test) => statusOf(test) !== "pass");
  const passed = tests.filter((test) => statusOf(test) === "pass");
  return (
    <>
      {message && (
        <p class={`notice ${verdict}`}>
          <Prose text={message} />
        </p>
      )}
      {build?.log && (
        <details class="card" open={!build.ok}>
          <summary>
            <Badge status={build.ok ? "pass" : "fail"} /> Build log
          </summary>
          <Output label="Build log" text={build.log} />
        </details>
      )}
      {tests.length > 0 && (
        <section class="card">
          <h2>
            {passed.length} of {plural(tests.length, "test")} passed
          </h2>
          <div class="mosaic" aria-hidden="true">
            {tests.map((test) => (
              <i class={statusOf(test)} title={test.name} />
            ))}
          </div>
          {hidden && hidden.count > 0 && (
            <p class="muted">
              Hidden tests: {hidden.passed} of {hidden.count} passed, for {points(hidden.score)} of{" "}
              {points(hidden.points)} points.
            </p>
          )}
        </section>
      )}
      {failed.length > 0 && <h2>What failed</h2>}
      {failed.map((test, index) => (
        <FailedTest key={test.id} submission={submission} test={test} initiallyOpen={index === 0} />
      ))}
      {passed.length > 0 && (
        <details class="card">
          <summary>
            <Badge status="pass" /> {plural(passed.length, "test")}
          </summary>
          <ul class="names">
            {passed.map((test) => (
              <li>
                <a href={link("open", "test", submission.assignment, test.id)}>{test.name}</a>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

export function SubmissionPage({ id }: { id: string }) {
  const loading = useLoad(
    () => server.submission(id),
    [id],
    ({ state }) => state !== "done",
  );
  const show = (submission: Submission) => (
    <>
      <header class="row">
        <div class="grow">
          <h1>
            Submission #{submission.id} <Badge status={submission.verdict ?? submission.state} />
          </h1>
          <p class="muted">
            <a href={link("assignments", submission.assignment, submission.student)}>
              {submission.assignment}
            </a>{" "}
            · <bdi>{submission.student}</bdi> · <Time at={submission.received} />{" "}
            <SubmissionTags {...submission} />
          </p>
        </div>
        <Score score={submission.score} of={submission.points} />
      </header>
      {submission.state === "done" ? (
        <Outcome submission={submission} />
      ) : (
        <Progress submission={submission} />
      )}
      <div class="row">
        <ActionButton action={() => server.saveArchive(submission.id)}>
          Download the archive
        </ActionButton>
      </div>
    </>
  );
  return (
    <div class="sheet">
      <Await of={loading}>{show}</Await>
    </div>
  );
}
