import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Remark } from "../api/report";
import { type Language, languages } from "./languages";

export interface Mark extends Remark {
  severity: Diagnostic["severity"];
}

/** A request to move the cursor. Each new object is a new request. */
export interface Jump {
  line: number;
}

interface EditorProps {
  label: string;
  language: Language;
  text: string;
  /** Without it, the text is read-only. */
  onEdit?: (text: string) => void;
  onLine?: (line: number) => void;
  hint?: string;
  /** While undefined, the last marks stay, and move with the text. */
  marks?: Mark[];
  jump?: Jump;
}

/** The server counts characters and CodeMirror UTF-16 units. With no column, the whole line. */
function underline(doc: Text, { line, column, width = 0, severity, message }: Mark): Diagnostic[] {
  if (line === undefined || line > doc.lines) return [];
  const { from, to, text } = doc.line(line);
  if (column === undefined) return [{ from: to - text.trimStart().length, to, severity, message }];
  const offset = (count: number) => from + [...text].slice(0, count).join("").length;
  return [{ from: offset(column - 1), to: offset(column - 1 + width), severity, message }];
}

// Tab is left to the browser, so that the keyboard is never trapped. Mod-Enter is the workbench's.
const common: Extension = [
  lineNumbers(),
  EditorView.lineWrapping,
  highlightSpecialChars(),
  highlightActiveLine(),
  history(),
  keymap.of([
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...historyKeymap,
    ...lintKeymap,
  ]),
];

export function Editor(props: EditorProps) {
  const { label, language, text, marks, jump } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const shown = useRef(text);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(
      ({ state, docChanged, selectionSet, transactions }) => {
        if (docChanged && !transactions.some((change) => change.annotation(Transaction.remote))) {
          shown.current = state.doc.toString();
          latest.current.onEdit?.(shown.current);
        }
        if (docChanged || selectionSet)
          latest.current.onLine?.(state.doc.lineAt(state.selection.main.head).number);
      },
    );
    view.current = new EditorView({
      parent: host.current!,
      doc: text,
      extensions: [
        common,
        listener,
        languages[language],
        props.onEdit ? autocompletion({ icons: false }) : EditorState.readOnly.of(true),
        props.hint ? placeholder(props.hint) : [],
        EditorView.contentAttributes.of({ "aria-label": label }),
      ],
    });
    return () => view.current!.destroy();
  }, []);

  // A text from outside is one step in the history, so undo brings back what it replaced.
  useLayoutEffect(() => {
    if (text === shown.current) return;
    shown.current = text;
    view.current!.dispatch({
      changes: { from: 0, to: view.current!.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: props.onEdit !== undefined,
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
    });
  }, [text]);

  useLayoutEffect(() => {
    if (!marks) return;
    const { state } = view.current!;
    view.current!.dispatch(
      setDiagnostics(
        state,
        marks.flatMap((mark) => underline(state.doc, mark)),
      ),
    );
  }, [marks]);

  useLayoutEffect(() => {
    const { doc } = view.current!.state;
    if (!jump || jump.line < 1 || jump.line > doc.lines) return;
    const anchor = doc.line(jump.line).from;
    view.current!.dispatch({ selection: { anchor } });
    // Only the editor scrolls: on a phone, the picture that was touched must stay in sight.
    const { top, bottom } = view.current!.lineBlockAt(anchor);
    const scroller = view.current!.scrollDOM;
    if (top < scroller.scrollTop || bottom > scroller.scrollTop + scroller.clientHeight) {
      scroller.scrollTop = top - scroller.clientHeight / 2;
    }
  }, [jump]);

  return <div class="editor" ref={host} />;
}
