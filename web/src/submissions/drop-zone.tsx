import { useState } from "preact/hooks";
import { server } from "../api/server";
import type { Assignment } from "../api/types";
import { Failure } from "../ui/feedback";
import { useAction } from "../ui/hooks";
import { go } from "../ui/route";

/** Takes an archive. Submitting is a second step, because it may use up an attempt. */
export function DropZone({ assignment }: { assignment: Assignment }) {
  const [archive, setArchive] = useState<File>();
  const [mistake, setMistake] = useState<Error>();
  const [hovering, setHovering] = useState(false);
  const { run, busy, error } = useAction();

  const drop = (event: DragEvent) => {
    event.preventDefault();
    setHovering(false);
    const { files, items } = event.dataTransfer!;
    const single = files.length === 1 && !items[0]?.webkitGetAsEntry()?.isDirectory;
    setArchive(single ? files[0] : undefined);
    setMistake(
      single ? undefined : new Error("Pack your folder into one zip or tarball, and drop that."),
    );
  };
  const submit = async () => go("submissions", (await server.submit(assignment.name, archive!)).id);

  return (
    <section class="card">
      <label
        class={`drop-zone ${hovering ? "hovering" : ""}`}
        onDragOver={(event) => {
          event.preventDefault();
          setHovering(true);
        }}
        onDragLeave={() => setHovering(false)}
        onDrop={drop}
      >
        <input
          type="file"
          aria-label="Archive of your compiler"
          onChange={({ currentTarget: input }) => {
            setArchive(input.files?.[0]);
            setMistake(undefined);
            // Otherwise choosing the same name again, after a rebuild, would be no change.
            input.value = "";
          }}
        />
        <strong>{archive ? archive.name : "Drop your compiler here, or choose a file"}</strong>
        <span class="muted">
          {archive ? (
            `${Math.ceil(archive.size / 1024).toLocaleString("en")} KiB`
          ) : (
            <>
              A zip or tarball with{" "}
              <code>{assignment.dialect === "official" ? "compile" : "compiler"}</code>, or with a{" "}
              <code>build.sh</code> that makes it
            </>
          )}
        </span>
      </label>
      <button class="primary" disabled={!archive} aria-busy={busy} onClick={() => run(submit)}>
        Submit
      </button>
      <Failure error={mistake ?? error} />
    </section>
  );
}
