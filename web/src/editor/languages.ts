import { completeFromList, type CompletionSource } from "@codemirror/autocomplete";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";

/** Offers the names that are bound above the cursor. */
const completeName: CompletionSource = (context) => {
  const typed = context.matchBefore(/%\w*/);
  if (!typed) return null;
  const bindings = context.state.sliceDoc(0, typed.from).match(/%\w+(?=\s*=)/g) ?? [];
  return completeFromList(bindings)(context);
};

/** One set of tokens serves both dialects. Only the server judges what is valid. */
const uir = StreamLanguage.define({
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^%\w*(?=\s*=)/)) return "variableName.definition";
    if (stream.match(/^%\w*/)) return "variableName";
    if (stream.string[stream.pos - 1] === "=" && isAttributeValue(stream.string, stream.pos)) {
      if (stream.match(/^[A-Za-z][^\s[\]]*/)) return "typeName";
    }
    if (stream.match(/^(-?(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf\b)|nan\b)/i))
      return "number";
    if (stream.match(/^(true|false)\b/)) return "number";
    if (stream.match(/^\w+(?==)/)) return "propertyName";
    if (stream.match(/^\w+/)) return "keyword";
    stream.next();
    return "punctuation";
  },
  languageData: { commentTokens: { line: "#" }, autocomplete: completeName },
});

/** Tells `dtype=|f32` from `%x=|add`, given the position after the `=`. */
function isAttributeValue(line: string, position: number): boolean {
  return /[\s\]][a-z]\w*=$/.test(line.slice(Math.max(0, position - 16), position));
}

const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.comment, class: "token-comment" },
    { tag: [tags.keyword, tags.meta], class: "token-op" },
    { tag: [tags.number, tags.atom, tags.string], class: "token-literal" },
    { tag: tags.definition(tags.variableName), class: "token-binding" },
    { tag: tags.typeName, class: "token-type" },
    { tag: [tags.propertyName, tags.punctuation], class: "token-quiet" },
  ]),
);

export type Language = "uir" | "c";

export const languages: Record<Language, Extension> = {
  uir: [uir, colours],
  c: [StreamLanguage.define(c), colours],
};
