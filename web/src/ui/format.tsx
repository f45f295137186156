export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function points(value: number | null | undefined): string {
  return value == null ? "–" : String(Number(value.toFixed(2)));
}

export function percent(fraction: number): string {
  return `${points(fraction * 100)}%`;
}

const clock = new Intl.DateTimeFormat(undefined, {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
});

/** An instant in the reader's own time zone, which it names. */
export function Time({ at }: { at: string | null }) {
  return at ? <time dateTime={at}>{clock.format(new Date(at))}</time> : <>–</>;
}

/** "in 3 days" or "2 hours ago". It rounds toward zero, so a deadline never looks later. */
export function fromNow(at: string): string {
  const minutes = (Date.parse(at) - Date.now()) / 60_000;
  const words = new Intl.RelativeTimeFormat("en");
  if (Math.abs(minutes) < 120) return words.format(Math.trunc(minutes), "minute");
  if (Math.abs(minutes) < 48 * 60) return words.format(Math.trunc(minutes / 60), "hour");
  return words.format(Math.trunc(minutes / (24 * 60)), "day");
}
