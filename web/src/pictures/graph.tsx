import { useMemo, useRef } from "preact/hooks";
import type { Node } from "../api/explanation";
import { plural } from "../ui/format";
import { arrange, canBeArranged, neighbourhood, NODE_HEIGHT } from "./graph-layout";
import { isDrawn, linked, type PictureProps, useLinkedPicture } from "./source-link";

/** All the nodes or, of many, those around the cursor. The choice holds while it has the cursor. */
function useVisible(nodes: Node[], line: number): Node[] {
  const last = useRef<{ of: Node[]; part: Node[] }>();
  if (useMemo(() => canBeArranged(nodes), [nodes])) return nodes;
  const centre = nodes.find((node) => node.line >= line) ?? nodes.at(-1)!;
  if (last.current?.of !== nodes || !last.current.part.some((node) => node.line === centre.line)) {
    last.current = { of: nodes, part: neighbourhood(nodes, centre) };
  }
  return last.current.part;
}

export function Graph(props: PictureProps) {
  const { explanation, link } = props;
  const nodes = useMemo(() => explanation.nodes.filter(isDrawn), [explanation]);
  const visible = useVisible(nodes, link.line);
  const { boxes, wires, width, height } = useMemo(() => arrange(visible), [visible]);
  return (
    <>
      {visible !== nodes && (
        <p class="notice">
          Of {plural(nodes.length, "node")}, these are the {visible.length} nearest to the cursor’s
          line.
        </p>
      )}
      <div class="picture graph" aria-label="Graph" {...useLinkedPicture(useRef(null), props)}>
        <svg viewBox={`0 0 ${width} ${height}`} style={{ maxWidth: width, minWidth: width * 0.75 }}>
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="7"
            markerHeight="7"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0 8 4 0 8z" />
          </marker>
          {wires.map(({ from, to, path }) => (
            <path
              class={`wire ${from.line === link.line || to.line === link.line ? "lit" : ""}`}
              d={path}
            />
          ))}
          {boxes.map(({ node, title, text, x, y, width }) => (
            <g
              key={node.id}
              class={`node ${node.op === "range" ? "range" : node.kind}`}
              transform={`translate(${x} ${y})`}
              {...linked(node, link)}
            >
              <title>{`line ${node.line}: ${node.label} = ${node.text}`}</title>
              <rect width={width} height={NODE_HEIGHT} rx="7" />
              <text x="9" y="16">
                {title}
              </text>
              <text x="9" y="30">
                {text}
              </text>
            </g>
          ))}
        </svg>
      </div>
    </>
  );
}
