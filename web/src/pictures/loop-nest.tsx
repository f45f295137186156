import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Loop, Node } from "../api/explanation";
import {
  isDrawn,
  linked,
  type PictureProps,
  type SourceLink,
  useLinkedPicture,
} from "./source-link";

const MOST_ROWS = 1500;
const MOST_DEPTH = 32;

function Statement({ node, link, axis }: { node: Node; link: SourceLink; axis?: string | null }) {
  const { line, label, op, text, type, interval, reason } = node;
  return (
    <div class={`statement ${node.kind}`} {...linked(node, link)}>
      <span class="line">{line}</span>
      <span class="text">
        <span class="token-binding">{label}</span> <span class="token-quiet">=</span>{" "}
        <span class="token-op">{op}</span>
        {text.slice(op.length)}
      </span>
      {axis && <span class="axis">{axis}</span>}
      {interval && <span class="token-literal">[{interval.join(", ")}]</span>}
      {type !== "void" && <span class="token-type">{type}</span>}
      {reason && <span class="reason">{reason}</span>}
    </div>
  );
}

/** The schedule: each statement in the order in which it runs, inside the loops that repeat it. */
export function LoopNest(props: PictureProps) {
  const { explanation, link } = props;
  const nodes = new Map(explanation.nodes.map((node) => [node.id, node]));
  const loopEndedBy = new Map(explanation.loops.map((loop) => [loop.end, loop]));
  let rows = 0;
  let cut = false;

  const block = (loop: Loop, depth: number): ComponentChildren =>
    loop.body.map((id) => {
      const node = nodes.get(id)!;
      const inner = loopEndedBy.get(id);
      if (!isDrawn(node) || id === loop.range) return null;
      if (++rows > MOST_ROWS || depth > MOST_DEPTH) {
        cut = true;
        return null;
      }
      if (!inner) return <Statement node={node} link={link} />;
      return (
        <div class={`loop hue-${depth % 3}`}>
          <Statement node={nodes.get(inner.range!)!} link={link} axis={inner.axis} />
          {block(inner, depth + 1)}
          <Statement node={node} link={link} />
        </div>
      );
    });

  return (
    <div class="picture nest" aria-label="Loop nest" {...useLinkedPicture(useRef(null), props)}>
      {block(explanation.loops[0]!, 0)}
      {cut && (
        <p class="notice">
          The rest is too much to draw. <code>uir-oracle explain</code> prints all of it.
        </p>
      )}
    </div>
  );
}
