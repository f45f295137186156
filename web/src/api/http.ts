import { Stored } from "../ui/stored";

export const token = new Stored("token", "");

/** The server's refusal, or its silence (status 0), in words that a user can act on. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

type Query = Record<string, string | number | undefined>;

/** A template tag for paths, which escapes what it is given. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

export function withQuery(route: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `${route}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

async function problemOf(response: Response): Promise<Problem> {
  // A proxy in front of the server answers with pages of its own.
  const ours = response.headers.get("Content-Type")?.includes("json");
  const detail = ours
    ? ((await response.json()) as { detail: string }).detail
    : `The server answered with status ${response.status}.`;
  const wait = response.headers.get("Retry-After");
  return new Problem(wait ? `${detail} (try again in ${wait} s)` : detail, response.status);
}

async function request(route: string, init: RequestInit, type?: string): Promise<Response> {
  const headers = new Headers(type ? { "Content-Type": type } : {});
  if (token.value) headers.set("Authorization", `Bearer ${token.value}`);
  // Relative, so that the page also works under a proxy's path prefix.
  const response = await fetch(`api/v1/${route}`, { ...init, headers }).catch(() => {
    throw new Problem("The server cannot be reached.", 0);
  });
  if (!response.ok) throw await problemOf(response);
  return response;
}

export async function get<T>(route: string): Promise<T> {
  return (await (await request(route, {})).json()) as T;
}

/** Sends a file as it is, and anything else as JSON. */
export async function post<T>(route: string, body: object): Promise<T> {
  const response = await (body instanceof Blob
    ? request(route, { method: "POST", body }, "application/octet-stream")
    : request(route, { method: "POST", body: JSON.stringify(body) }, "application/json"));
  return (await response.json()) as T;
}

/** Saves what a route returns, under the server's name for it. A link would not carry the token. */
export async function download(route: string): Promise<void> {
  const response = await request(route, {});
  const name = /filename="(.*)"/.exec(response.headers.get("Content-Disposition")!)![1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
