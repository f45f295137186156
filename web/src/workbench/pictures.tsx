import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { BufferWindow, Report } from "../api/report";
import { server } from "../api/server";
import type { Schemas } from "../api/types";
import { Editor, type Jump, type Mark } from "../editor/editor";
import { Buffers } from "../pictures/buffers";
import { Graph } from "../pictures/graph";
import { LoopNest } from "../pictures/loop-nest";
import type { SourceLink } from "../pictures/source-link";
import { Tabs } from "../ui/controls";
import { Await, Empty } from "../ui/feedback";
import { useLoad } from "../ui/hooks";
import { programOf, type Work } from "./work";

interface LiveProps<Answer, Part> {
  work: Work;
  ask: (program: Schemas["Program"]) => Promise<Answer>;
  part: (answer: Answer) => Part | undefined;
  children: (part: Part) => ComponentChildren;
}

/** Asks the server about the work, and draws one part of the answer or says why it is missing. */
function Live<Answer extends Pick<Report, "error" | "diagnostics">, Part>(
  props: LiveProps<Answer, Part>,
) {
  const show = (answer: Answer) => {
    const part = props.part(answer);
    return part === undefined ? (
      <Empty>{answer.error ?? answer.diagnostics[0]?.message}</Empty>
    ) : (
      props.children(part)
    );
  };
  return <Await of={useLoad(() => props.ask(programOf(props.work)), [props.work])}>{show}</Await>;
}

function windowOf({
  hex,
  ...buffer
}: NonNullable<Schemas["Evaluation"]["buffers"]>[number]): BufferWindow {
  return { ...buffer, expected: hex, first: 0, differing: 0 };
}

const views = ["Loop nest", "Graph", "Buffers", "Our C", "Kernel form"] as const;

interface PicturesProps {
  /** The last valid work, which is `stale` while the editor holds another. */
  work?: Work;
  stale: boolean;
  /** Of the work in the editor, if it was checked. */
  report?: Report;
  link: SourceLink;
  inOurC: { marks: Mark[]; jump?: Jump };
}

export function Pictures({ work, stale, report, link, inOurC }: PicturesProps) {
  const [view, setView] = useState<(typeof views)[number]>("Loop nest");
  useEffect(() => {
    if (report?.buffers?.some(({ differing }) => differing > 0)) setView("Buffers");
  }, [report]);
  useEffect(() => inOurC.jump && setView("Our C"), [inOurC.jump]);

  const picture = () => {
    if (view === "Buffers" && report?.buffers)
      return <Buffers key={report} buffers={report.buffers} />;
    if (!work?.program.trim()) return <Empty>A valid program is drawn here as you type.</Empty>;
    switch (view) {
      case "Loop nest":
      case "Graph": {
        const Picture = view === "Graph" ? Graph : LoopNest;
        return (
          <Live work={work} ask={server.explain} part={(answer) => answer.explanation}>
            {(explanation) => <Picture explanation={explanation} link={link} />}
          </Live>
        );
      }
      case "Buffers":
        return (
          <Live work={work} ask={server.evaluate} part={(answer) => answer.buffers}>
            {(buffers) => <Buffers buffers={buffers.map(windowOf)} />}
          </Live>
        );
      case "Our C":
        return (
          <Live work={work} ask={server.kernel} part={(answer) => answer.c}>
            {(c) => <Editor label="Our C" language="c" text={c} {...inOurC} />}
          </Live>
        );
      case "Kernel form":
        return (
          <Live work={work} ask={server.kernel} part={(answer) => answer.text}>
            {(text) => <Editor label="Kernel form" language="uir" text={text} />}
          </Live>
        );
    }
  };
  return (
    <section class={`pane pictures ${stale ? "outdated" : ""}`}>
      <Tabs label="Pictures" options={views} value={view} onChange={setView}>
        {picture()}
      </Tabs>
    </section>
  );
}
