import { everyCommand } from "./help.mjs";

function roff(text) {
  return (
    "\\&" +
    text
      .replaceAll("\\", "\\e")
      .replaceAll("-", "\\-")
      .replace(/`(.*?)`/g, "\\fB$1\\fR")
  );
}

function parameterLines({ names, value, help }) {
  const written = names[0].startsWith("-") && value ? ` \\fI${roff(value)}\\fR` : "";
  return [".TP", `\\fB${roff(names.join(", "))}\\fR${written}`, roff(help)];
}

function commandLines({ words, summary, usage, parameters }) {
  return [
    `.SS ${roff(words.slice(1).join(" "))}`,
    roff(summary),
    ".PP",
    roff(`\`${usage}\``),
    ...parameters.filter(({ names }) => !names.includes("--help")).flatMap(parameterLines),
  ];
}

/** One page, with a section for each of the program's commands. */
export function manPage(program, version) {
  const [name] = program.words;
  return [
    `.TH ${name.toUpperCase()} 1 "" "${version}"`,
    ".SH NAME",
    `${name} \\- ${roff(program.summary)}`,
    ".SH SYNOPSIS",
    roff(`\`${program.usage}\``),
    ".SH COMMANDS",
    ...everyCommand(program).slice(1).flatMap(commandLines),
    ".SH SEE ALSO",
    roff("The full manual is in `share/doc/uir/docs`, under the prefix of this installation."),
    "",
  ].join("\n");
}
