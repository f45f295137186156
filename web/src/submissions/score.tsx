import { Meter } from "../ui/feedback";
import { percent, points } from "../ui/format";

export function Score(props: { score: number | null; of: number }) {
  return (
    <div class="score">
      <span>
        <strong>{points(props.score)}</strong> / {points(props.of)}
      </span>
      <Meter value={props.score ?? 0} of={props.of} tone="pass" />
    </div>
  );
}

export function SubmissionTags(props: { counts?: boolean; late_penalty: number }) {
  return (
    <>
      {props.counts && <span class="tag accent">counts</span>}
      {props.late_penalty > 0 && <span class="tag">late, −{percent(props.late_penalty)}</span>}
    </>
  );
}
