import {
  type EdgeLabel,
  Graph,
  type GraphLabel,
  layout,
  type NodeLabel,
  type Point,
} from "@dagrejs/dagre";
import type { Node } from "../api/explanation";

/** The layout's time grows faster than the graph, and a reader's patience more slowly. */
const MOST_NODES = 120;
const MOST_WIRES = 180;

const CHARACTER_WIDTH = 6.7;
const MOST_CHARACTERS = 26;
export const NODE_HEIGHT = 38;

export interface Box {
  node: Node;
  title: string;
  text: string;
  x: number;
  y: number;
  width: number;
}

export interface Wire {
  from: Node;
  to: Node;
  path: string;
}

export function canBeArranged(nodes: Node[]): boolean {
  const ids = new Set(nodes.map(({ id }) => id));
  const wires = nodes.flatMap(({ operands }) => operands.filter((operand) => ids.has(operand)));
  return nodes.length <= MOST_NODES && wires.length <= MOST_WIRES;
}

/** The nodes nearest to `centre`, through operands and users alike, in their own order. */
export function neighbourhood(nodes: Node[], centre: Node): Node[] {
  const neighbours = new Map(nodes.map(({ id, operands }) => [id, [...operands]]));
  for (const { id, operands } of nodes) {
    for (const operand of operands) neighbours.get(operand)?.push(id);
  }
  const near = new Set([centre.id]);
  let wires = 0;
  for (const id of near) {
    for (const other of neighbours.get(id)!) {
      if (near.has(other) || !neighbours.has(other)) continue;
      wires += new Set(neighbours.get(other)!.filter((end) => near.has(end))).size;
      if (near.size === MOST_NODES || wires > MOST_WIRES) break;
      near.add(other);
    }
  }
  return nodes.filter(({ id }) => near.has(id));
}

function shortened(text: string): string {
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text;
}

/** A smooth line from the first point to the last, drawn toward those between. */
function curve(points: Point[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2]!;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  const [first, last] = [points[0]!, points.at(-1)!];
  return `M${first.x},${first.y}${bends.join("")}L${last.x},${last.y}`;
}

/** Operands above their users. */
export function arrange(nodes: Node[]) {
  const byId = new Map(nodes.map((node) => [String(node.id), node]));
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 14, edgesep: 8, ranksep: 26, marginx: 4, marginy: 4 });
  const labelled = nodes.map((node) => {
    const title = shortened(node.type === "void" ? node.label : `${node.label}: ${node.type}`);
    const text = shortened(node.text);
    const width = Math.max(title.length, text.length) * CHARACTER_WIDTH + 18;
    graph.setNode(String(node.id), { width, height: NODE_HEIGHT });
    for (const operand of node.operands.map(String)) {
      if (byId.has(operand)) graph.setEdge(operand, String(node.id), {});
    }
    return { node, title, text, width };
  });
  layout(graph);

  const boxes = labelled.map((box): Box => {
    const { x, y } = graph.node(String(box.node.id));
    return { ...box, x: x! - box.width / 2, y: y! - NODE_HEIGHT / 2 };
  });
  const wires = graph.edges().map((edge): Wire => ({
    from: byId.get(edge.v)!,
    to: byId.get(edge.w)!,
    path: curve(graph.edge(edge).points!),
  }));
  return {
    boxes,
    wires,
    width: Math.max(0, graph.graph().width!),
    height: Math.max(0, graph.graph().height!),
  };
}
