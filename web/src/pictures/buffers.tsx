import { useState } from "preact/hooks";
import type { BufferWindow } from "../api/report";
import { Empty } from "../ui/feedback";
import { plural } from "../ui/format";
import { countElements, differ, type Element, elementAt } from "./elements";

const PAGE = 128;
const MOST_BUFFERS = 64;

interface Cell {
  expected: Element;
  /** Only where it differs. */
  actual?: Element;
}

function cellAt({ dtype, expected, actual }: BufferWindow, index: number): Cell {
  const ours = elementAt(dtype, expected, index);
  const theirs = actual ? elementAt(dtype, actual, index) : ours;
  return { expected: ours, actual: differ(ours, theirs) ? theirs : undefined };
}

function firstDifference(buffer: BufferWindow, count: number): number | undefined {
  for (let index = 0; buffer.differing > 0 && index < count; index++) {
    if (cellAt(buffer, index).actual) return index;
  }
}

/** A buffer has no shape. A square is the likeliest one. */
function likelyColumns(size: number): number {
  const side = Math.sqrt(size);
  return size > 8 && Number.isInteger(side) && side <= 8 ? side : Math.min(size, 8);
}

function Bits(props: { label: string; element: Element; other?: Element; float: boolean }) {
  const { element, other } = props;
  const startsField = (bit: number) =>
    props.float ? bit === 1 || bit === 9 : bit > 0 && bit % 8 === 0;
  return (
    <>
      <span class="muted">{props.label}</span>
      <strong>{element.text}</strong>
      <span class="muted">0x{element.hex}</span>
      <span class="bits">
        {[...element.bits].map((bit, index) => (
          <span class={startsField(index) ? "field" : ""}>
            {other && other.bits[index] !== bit ? <mark>{bit}</mark> : bit}
          </span>
        ))}
      </span>
    </>
  );
}

function Inspector({ buffer, index }: { buffer: BufferWindow; index: number }) {
  const { expected, actual } = cellAt(buffer, index);
  const float = buffer.dtype === "f32";
  return (
    <div class="inspector" role="status" aria-label={`Bits in slot ${buffer.slot}`}>
      <Bits label={`[${buffer.first + index}]`} element={expected} other={actual} float={float} />
      {actual && <Bits label="got" element={actual} other={expected} float={float} />}
    </div>
  );
}

function Buffer({ buffer }: { buffer: BufferWindow }) {
  const { slot, dtype, size, differing, first } = buffer;
  const count = countElements(dtype, buffer.expected);
  const [wanted, setChosen] = useState(() => firstDifference(buffer, count) ?? 0);
  const [columns, setColumns] = useState(likelyColumns(size));
  const chosen = Math.min(wanted, count - 1);
  const pageSize = PAGE - (PAGE % columns);
  const start = chosen - (chosen % pageSize);
  const cells = Array.from({ length: Math.min(pageSize, count - start) }, (_, index) =>
    cellAt(buffer, start + index),
  );
  const magnitude = ({ expected }: Cell) =>
    Number.isFinite(expected.value) ? Math.abs(expected.value) : 0;
  const largest = Math.max(...cells.map(magnitude)) || 1;

  const move = (step: number) => setChosen(Math.max(0, Math.min(count - 1, chosen + step)));
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    if (!step) return;
    event.preventDefault();
    move(step);
  };

  return (
    <section class="buffer">
      <header class="row">
        <h3>Slot {slot}</h3>
        <code class="token-type">
          {dtype}[{size}]
        </code>
        {differing > 0 ? (
          <span class="badge fail">{plural(differing, "element")} wrong</span>
        ) : (
          buffer.actual && <span class="badge pass">same bits</span>
        )}
        <span class="grow" />
        {size > 4 && (
          <label class="muted">
            columns{" "}
            <input
              type="number"
              min="1"
              max="64"
              defaultValue={columns}
              onInput={({ currentTarget: input }) =>
                input.value && input.validity.valid && setColumns(input.valueAsNumber)
              }
            />
          </label>
        )}
      </header>
      <div
        class="cells"
        style={{ "--columns": columns }}
        role="group"
        aria-label={`Slot ${slot}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {cells.map((cell, index) => (
          <div
            class={`cell ${cell.actual ? "differs" : ""} ${cell.expected.value < 0 ? "negative" : ""}`}
            style={{ "--heat": magnitude(cell) / largest }}
            aria-current={start + index === chosen}
            onPointerEnter={() => setChosen(start + index)}
          >
            {cell.expected.text}
            {cell.actual && <del>{cell.actual.text}</del>}
          </div>
        ))}
      </div>
      <Inspector buffer={buffer} index={chosen} />
      {cells.length < size && (
        <div class="row pager muted">
          Elements {first + start} to {first + start + cells.length - 1} of {size}
          <button disabled={start === 0} onClick={() => move(-pageSize)}>
            Earlier
          </button>
          <button disabled={start + pageSize >= count} onClick={() => move(pageSize)}>
            Later
          </button>
        </div>
      )}
    </section>
  );
}

/** The final buffers as grids, those that differ first. */
export function Buffers({ buffers }: { buffers: BufferWindow[] }) {
  if (buffers.length === 0) return <Empty>This program has no buffers.</Empty>;
  const ordered = [...buffers].sort((a, b) => Math.sign(b.differing) - Math.sign(a.differing));
  return (
    <div class="picture">
      {ordered.slice(0, MOST_BUFFERS).map((buffer) => (
        <Buffer key={`${buffer.slot} ${buffer.size}`} buffer={buffer} />
      ))}
      {ordered.length > MOST_BUFFERS && (
        <Empty>And {plural(ordered.length - MOST_BUFFERS, "more buffer")}.</Empty>
      )}
    </div>
  );
}
