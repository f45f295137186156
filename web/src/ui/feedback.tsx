import type { ComponentChildren } from "preact";
import type { Loading } from "./hooks";

/** A message of the oracle's, with what it quotes in backticks set as code. */
export function Prose({ text }: { text: string }) {
  return (
    <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>
  );
}

export function Failure({ error }: { error?: Error }) {
  return error ? (
    <p class="notice fail" role="alert">
      <Prose text={error.message} />
    </p>
  ) : null;
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

/** Shows what was loaded, or why it is not there. */
export function Await<T>(props: { of: Loading<T>; children: (value: T) => ComponentChildren }) {
  const { value, error } = props.of;
  return (
    <>
      <Failure error={error} />
      {value !== undefined ? props.children(value) : !error && <p class="empty late">Loading…</p>}
    </>
  );
}

/** A verdict, a check's status or a job's state, as a word with its colour and sign. */
export function Badge({ status }: { status: string }) {
  return <span class={`badge ${status}`}>{status}</span>;
}

export function Meter(props: { value: number; of: number; tone: string }) {
  const fraction = props.of > 0 ? Math.min(1, props.value / props.of) : 0;
  return (
    <span class={`meter ${props.tone}`} aria-hidden="true">
      <span style={{ width: `${fraction * 100}%` }} />
    </span>
  );
}

/** Text that a program printed. It can be scrolled by keyboard. */
export function Output({ label, text }: { label: string; text: string }) {
  return (
    <pre class="output" role="group" aria-label={label} tabIndex={0}>
      {text}
    </pre>
  );
}
