import { useEffect, useState } from "preact/hooks";
import { Problem } from "../api/http";

export interface Loading<T> {
  /** The latest answer. While `stale`, it answers earlier inputs. */
  value?: T;
  error?: Error;
  stale: boolean;
  reload: () => void;
}

const POLL_MILLISECONDS = 1000;

function mayPass(error: Error): boolean {
  return error instanceof Problem && [0, 429, 502, 503, 504].includes(error.status);
}

/**
 * Calls `load` whenever `inputs` change, and again and again while its answer is `unfinished` or
 * the server is busy or away. An answer to earlier inputs that arrives late is dropped.
 */
export function useLoad<T>(
  load: () => Promise<T>,
  inputs: unknown[],
  unfinished?: (value: T) => boolean,
): Loading<T> {
  const [state, setState] = useState<{ value?: T; error?: Error; inputs?: unknown[] }>({});
  const [round, setRound] = useState(0);

  useEffect(() => {
    let current = true;
    let timer: number | undefined;
    let patience = POLL_MILLISECONDS;
    const again = () => {
      timer = setTimeout(attempt, patience);
      // A class that waits for one queue must not add to its load.
      patience = Math.min(patience * 1.1, 5 * POLL_MILLISECONDS);
    };
    const attempt = () => {
      load().then(
        (value) => {
          if (!current) return;
          setState({ value, inputs });
          if (unfinished?.(value)) again();
        },
        (error: Error) => {
          if (!current) return;
          setState((old) => ({ value: mayPass(error) ? old.value : undefined, error, inputs }));
          if (mayPass(error)) again();
        },
      );
    };
    attempt();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [...inputs, round]);

  return {
    value: state.value,
    error: state.error,
    stale: !state.inputs?.every((input, index) => input === inputs[index]),
    reload: () => setRound((count) => count + 1),
  };
}

export interface Action {
  /** Does nothing while an earlier run is under way. */
  run: (work: () => Promise<unknown>) => void;
  busy: boolean;
  error?: Error;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ busy: false });
  const run = (work: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: Error) => setState({ busy: false, error }),
    );
  };
  return { ...state, run };
}

/** `value`, once it has stopped changing. */
export function useSettled<T>(value: T, milliseconds: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
