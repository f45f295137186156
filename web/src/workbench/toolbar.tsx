import { useRef } from "preact/hooks";
import { server } from "../api/server";
import { Switch } from "../ui/controls";
import { Failure } from "../ui/feedback";
import { useAction, useLoad } from "../ui/hooks";
import { dialectOf, withDialect, withFiles, type Work, workOfExample } from "./work";

interface ToolbarProps {
  work: Work;
  onEdit: (work: Work) => void;
  onCheck: () => void;
  checking: boolean;
}

function Examples({ work, onEdit }: ToolbarProps) {
  const examples = useLoad(server.examples, []).value?.examples ?? [];
  const choose = (chosen: string) =>
    onEdit({ ...workOfExample(examples.find(({ name }) => name === chosen)!), rules: work.rules });
  const shown = examples.find(({ program, c = "" }) => program === work.program && c === work.c);
  return (
    <select
      aria-label="Example"
      value={shown?.name ?? ""}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      <option value="" disabled>
        Examples…
      </option>
      {examples.map(({ name }) => (
        <option value={name}>{name.replaceAll("_", " ")}</option>
      ))}
    </select>
  );
}

export function Toolbar(props: ToolbarProps) {
  const { work, onEdit } = props;
  const picker = useRef<HTMLInputElement>(null);
  const reading = useAction();
  const openFiles = () => {
    const files = [...picker.current!.files!];
    picker.current!.value = "";
    reading.run(async () => onEdit(await withFiles(work, files)));
  };
  return (
    <div class="toolbar row">
      <Examples {...props} />
      <button
        title="A .uir program, your .c file, and data files"
        onClick={() => picker.current!.click()}
      >
        Open files…
      </button>
      <input type="file" multiple hidden ref={picker} onChange={openFiles} />
      <Switch
        label="Dialect"
        options={["draft", "official"]}
        value={dialectOf(work)}
        onChange={(dialect) => onEdit(withDialect(work, dialect))}
      />
      <Switch
        label="Rules"
        options={["strict", "course"]}
        value={work.rules}
        onChange={(rules) => onEdit({ ...work, rules })}
      />
      <button
        class="primary"
        aria-busy={props.checking}
        aria-keyshortcuts="Control+Enter Meta+Enter"
        onClick={props.onCheck}
      >
        Check <kbd aria-hidden="true">Ctrl ↵</kbd>
      </button>
      <Failure error={reading.error} />
    </div>
  );
}
