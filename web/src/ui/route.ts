import { useEffect, useState } from "preact/hooks";

type Segment = string | number;

/** The address of a view. Views live after the `#`, so the server needs only one route. */
export function link(...segments: Segment[]): string {
  return `#/${segments.map(encodeURIComponent).join("/")}`;
}

export function go(...segments: Segment[]): void {
  location.hash = link(...segments);
}

function segmentsOf(hash: string): string[] {
  try {
    return hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [hash];
  }
}

export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return segmentsOf(hash);
}
