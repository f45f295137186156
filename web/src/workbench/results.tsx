import type { ResultPage } from "../api/report";
import { server } from "../api/server";
import { Badge } from "../ui/feedback";
import { Time } from "../ui/format";
import { link } from "../ui/route";
import { type Column, PagedTable } from "../ui/table";

const columns: Column<ResultPage["results"][number]>[] = [
  { title: "Result", cell: ({ id }) => <a href={link("open", "result", id)}>#{id}</a> },
  { title: "Verdict", cell: ({ verdict }) => <Badge status={verdict} /> },
  { title: "Summary", cell: ({ summary }) => summary },
  { title: "Checked", cell: ({ created_at }) => <Time at={created_at} /> },
  { title: "By", cell: ({ owner }) => owner },
];

export function ResultsPage() {
  const load = async (before?: number) => {
    const { results, next } = await server.results(before);
    return { rows: results, next };
  };
  return (
    <div class="sheet">
      <h1>Results</h1>
      <PagedTable
        label="Results"
        columns={columns}
        load={load}
        empty="Each check in the workbench is recorded here."
      />
    </div>
  );
}
