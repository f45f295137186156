/** As oracle/explain/explain.hpp describes it. Operands come before their users. */
export interface Explanation {
  nodes: Node[];
  loops: Loop[];
}

export interface Node {
  id: number;
  name: string;
  label: string;
  op: string;
  text: string;
  type: string;
  kind: "value" | "constant" | "memory" | "effect" | "assert";
  line: number;
  operands: number[];
  interval?: [number, number];
  reason?: string;
}

/** Loop 0 is the program itself. In a body, an `end` stands for its whole loop. */
export interface Loop {
  id: number;
  range: number | null;
  end: number | null;
  axis: string | null;
  body: number[];
}
