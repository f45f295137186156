import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Await, Empty } from "./feedback";
import { useLoad } from "./hooks";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  numeric?: boolean;
  /** Makes the column sortable. */
  order?: (a: Row, b: Row) => number;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  empty: string;
}

export function Table<Row>({ label, columns, rows, empty }: TableProps<Row>) {
  const [sort, setSort] = useState({ by: "", rising: true });
  if (rows.length === 0) return <Empty>{empty}</Empty>;

  const order = columns.find((column) => column.title === sort.by)?.order;
  const sorted = order ? [...rows].sort((a, b) => (sort.rising ? order(a, b) : order(b, a))) : rows;
  const heading = ({ title, numeric, order }: Column<Row>) => (
    <th
      class={numeric ? "numeric" : ""}
      aria-sort={title !== sort.by ? undefined : sort.rising ? "ascending" : "descending"}
    >
      {order ? (
        <button onClick={() => setSort({ by: title, rising: title !== sort.by || !sort.rising })}>
          {title}
        </button>
      ) : (
        title
      )}
    </th>
  );
  return (
    <div class="table">
      <table aria-label={label}>
        <thead>
          <tr>{columns.map(heading)}</tr>
        </thead>
        <tbody>
          {sorted.map((row) => (
            <tr>
              {columns.map((column) => (
                <td class={column.numeric ? "numeric" : ""}>{column.cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagedTableProps<Row> extends Omit<TableProps<Row>, "rows"> {
  load: (before?: number) => Promise<{ rows: Row[]; next: number | null }>;
  /** The table refreshes itself while any row is. */
  unfinished?: (row: Row) => boolean;
}

/** A table of a list that the server gives a page at a time, newest first. */
export function PagedTable<Row>({ load, unfinished, ...table }: PagedTableProps<Row>) {
  const [trail, setTrail] = useState<number[]>([]);
  const page = useLoad(
    () => load(trail.at(-1)),
    [trail],
    ({ rows }) => unfinished !== undefined && rows.some(unfinished),
  );
  return (
    <Await of={page}>
      {({ rows, next }) => (
        <>
          <Table {...table} rows={rows} />
          {(trail.length > 0 || next !== null) && (
            <div class="row pager">
              <button disabled={trail.length === 0} onClick={() => setTrail(trail.slice(0, -1))}>
                Newer
              </button>
              <button
                disabled={next === null || page.stale}
                onClick={() => setTrail([...trail, next!])}
              >
                Older
              </button>
            </div>
          )}
        </>
      )}
    </Await>
  );
}
