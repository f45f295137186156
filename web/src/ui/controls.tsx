import type { ComponentChildren, TargetedKeyboardEvent } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { Failure } from "./feedback";
import { useAction } from "./hooks";

interface ActionButtonProps {
  action: () => Promise<unknown>;
  primary?: boolean;
  children: ComponentChildren;
}

/** A button that asks something of the server, and shows a refusal beside itself. */
export function ActionButton({ action, primary, children }: ActionButtonProps) {
  const { run, busy, error } = useAction();
  return (
    <>
      <button
        type="button"
        class={primary ? "primary" : ""}
        aria-busy={busy}
        onClick={() => run(action)}
      >
        {children}
      </button>
      <Failure error={error} />
    </>
  );
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState<string>();
  // Browsers offer the clipboard only to https and loopback pages.
  if (!isSecureContext) return null;
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return <ActionButton action={copy}>{copied === text ? "Copied" : label}</ActionButton>;
}

interface ChoiceProps<T> {
  label: string;
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

/** One of a few words: radio buttons that look like a switch. */
export function Switch<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class="switch" role="radiogroup" aria-label={label} title={label}>
      {options.map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {option}
        </label>
      ))}
    </div>
  );
}

/** Tabs and the panel of the chosen one. Arrow keys, Home and End move among them. */
export function Tabs<T extends string>(props: ChoiceProps<T> & { children: ComponentChildren }) {
  const { label, options, value, onChange } = props;
  const move = (event: TargetedKeyboardEvent<HTMLElement>) => {
    const at = options.indexOf(value);
    const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const index = (target + options.length) % options.length;
    onChange(options[index]!);
    event.currentTarget.querySelectorAll("button")[index]!.focus();
  };
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
        {options.map((option) => (
          <button
            key={option}
            role="tab"
            aria-selected={option === value}
            tabIndex={option === value ? 0 : -1}
            onClick={() => onChange(option)}
          >
            {option}
          </button>
        ))}
      </div>
      <div class="panel" role="tabpanel" aria-label={value} tabIndex={0} key={value}>
        {props.children}
      </div>
    </>
  );
}

interface FormProps {
  submit: string;
  /** Gets a function that gives a field's text by its name. */
  onSubmit: (field: (name: string) => string) => Promise<unknown>;
  children: ComponentChildren;
}

/** A form that keeps what was typed, and says why, when the server refuses it. */
export function Form({ submit, onSubmit, children }: FormProps) {
  const { run, busy, error } = useAction();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        run(() => onSubmit((name) => (fields.get(name) as string | null)?.trim() ?? ""));
      }}
    >
      {children}
      <button class="primary" aria-busy={busy}>
        {submit}
      </button>
      <Failure error={error} />
    </form>
  );
}

export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current!.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <header class="row">
        <h2>{props.title}</h2>
        <button onClick={() => dialog.current!.close()}>Close</button>
      </header>
      {props.children}
    </dialog>
  );
}
