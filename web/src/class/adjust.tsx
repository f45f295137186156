import { useState } from "preact/hooks";
import { server } from "../api/server";
import type { Standing } from "../api/types";
import { Dialog, Form, Tabs } from "../ui/controls";
import { Time } from "../ui/format";

export function ReasonField() {
  return (
    <label>
      Reason, for the record
      <input name="reason" required autocomplete="off" />
    </label>
  );
}

interface AdjustProps {
  assignment: string;
  student: Standing;
  onClose: () => void;
}

function Override({ assignment, student, onClose }: AdjustProps) {
  const save = (field: (name: string) => string) =>
    server
      .override(assignment, {
        student: student.login,
        score: field("score") ? Number(field("score")) : null,
        reason: field("reason"),
      })
      .then(onClose);
  return (
    <Form submit="Save the override" onSubmit={save}>
      <label>
        {student.override ? "Score (empty lifts the override)" : "Score"}
        <input
          name="score"
          type="number"
          min="0"
          step="any"
          required={!student.override}
          defaultValue={student.override?.score}
        />
      </label>
      <ReasonField />
    </Form>
  );
}

function Extension({ assignment, student, onClose }: AdjustProps) {
  const save = (field: (name: string) => string) =>
    server
      .extend(assignment, {
        student: student.login,
        deadline: field("deadline") ? new Date(field("deadline")).toISOString() : undefined,
        attempts: field("attempts") ? Number(field("attempts")) : undefined,
        reason: field("reason"),
      })
      .then(onClose);
  return (
    <Form submit="Grant the extension" onSubmit={save}>
      <p class="muted">
        Their deadline now: <Time at={student.deadline} />
      </p>
      <label>
        New deadline, in {Intl.DateTimeFormat().resolvedOptions().timeZone} time
        <input name="deadline" type="datetime-local" />
      </label>
      <label>
        Extra attempts
        <input name="attempts" type="number" min="0" />
      </label>
      <ReasonField />
    </Form>
  );
}

export function Adjust(props: AdjustProps) {
  const [kind, setKind] = useState<"Override" | "Extension">("Override");
  return (
    <Dialog title={props.student.name || props.student.login} onClose={props.onClose}>
      <Tabs label="Adjustment" options={["Override", "Extension"]} value={kind} onChange={setKind}>
        {kind === "Override" ? <Override {...props} /> : <Extension {...props} />}
      </Tabs>
    </Dialog>
  );
}
