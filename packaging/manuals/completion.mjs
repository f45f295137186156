import { everyCommand, optionsOf } from "./help.mjs";

function quoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function functionName({ words }) {
  return `_${words.join("_")}`;
}

/** Cases on "the words so far". Where none offers anything, bash offers file names. */
function bashCases(command) {
  const start = command.words
    .slice(1)
    .map((word) => `${word} `)
    .join("");
  const offer = (patterns, words) =>
    `    ${patterns.join("|")}) words=${quoted(words.join(" "))} ;;`;
  if (command.commands.length > 0) {
    return [
      offer(
        [quoted(start)],
        command.commands.map(({ words }) => words.at(-1)),
      ),
    ];
  }
  const options = optionsOf(command);
  return [
    ...options
      .filter(({ choices }) => choices.length > 0)
      .map(({ names, choices }) =>
        offer(
          names.map((name) => `${quoted(start)}*${quoted(`${name} `)}`),
          choices,
        ),
      ),
    `    ${quoted(start)}*) [[ $2 == -* ]] && words=${quoted(options.flatMap(({ names }) => names).join(" "))} ;;`,
  ];
}

export function bashCompletion(program) {
  return `${functionName(program)}() {
  local word before= words=
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do before+="$word "; done
  case $before in
${everyCommand(program).flatMap(bashCases).join("\n")}
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F ${functionName(program)} ${program.words[0]}
`;
}

function zshOption({ names, value, choices, help }) {
  const action = choices.length > 0 ? `(${choices.join(" ")})` : "_files";
  const described = `[${help.replace(/[[\]\\]/g, "\\$&")}]${value ? `:value:${action}` : ""}`;
  return names.map((name) => quoted(`*${name}${described}`));
}

function zshBody(command) {
  if (command.commands.length === 0) {
    return ["_arguments", ...optionsOf(command).flatMap(zshOption), "'*:file:_files'"].join(
      " \\\n    ",
    );
  }
  const listed = command.commands.map(({ words, summary }) => quoted(`${words.at(-1)}:${summary}`));
  return `local -a commands=(${listed.join("\n    ")})
  if ((CURRENT == 2)); then
    _describe command commands
  else
    shift words
    ((CURRENT--))
    _call_function - ${functionName(command)}_$words[1]
  fi`;
}

export function zshCompletion(program) {
  const functions = everyCommand(program).map(
    (command) => `${functionName(command)}() {\n  ${zshBody(command)}\n}\n`,
  );
  return `#compdef ${program.words[0]}\n${functions.join("")}${functionName(program)} "$@"\n`;
}
