// Reads a program's commands and options from what its --help prints.
import { execFileSync } from "node:child_process";

/**
 * @typedef {object} Parameter An option or a positional argument.
 * @property {string[]} names
 * @property {string} value How its value is written; empty for a flag.
 * @property {string[]} choices
 * @property {string} help
 *
 * @typedef {object} Command
 * @property {string[]} words From the program's name on.
 * @property {string} summary
 * @property {string} usage
 * @property {Parameter[]} parameters
 * @property {Command[]} commands
 */

/** CLI11 starts a description at this column, on the next line if the term reaches it. */
const HELP_COLUMN = 30;

/** @returns {Parameter} */
function parameterOf(entry) {
  const cut = entry.includes("\n") ? entry.indexOf("\n") : HELP_COLUMN;
  const [names, type = ""] = entry.slice(0, cut).trim().split(/ +/);
  const choices = /\{(.*)\}/.exec(type)?.[1].split(",") ?? [];
  return {
    names: names.split(","),
    value: choices.join("|") || type,
    choices,
    help: entry.slice(cut).trim().replace(/\s+/g, " "),
  };
}

/** @returns {Command} */
export function describe(program, words) {
  const text = execFileSync(program, [...words.slice(1), "--help"], { encoding: "utf8" });
  const entries = text.match(/^ {2}\S.*(\n {3,}.*)*/gm) ?? [];
  const hasCommands = /^Commands:$/m.test(text);
  const commandOf = (entry) => describe(program, [...words, entry.trim().split(" ")[0]]);
  return {
    words,
    summary: text.slice(0, text.indexOf("\n")),
    usage: /^Usage: (.*)/m.exec(text)[1],
    parameters: hasCommands ? [] : entries.map(parameterOf),
    commands: hasCommands ? entries.map(commandOf) : [],
  };
}

/** @returns {Command[]} The command and all that are below it. */
export function everyCommand(command) {
  return [command, ...command.commands.flatMap(everyCommand)];
}

/** @returns {Parameter[]} */
export function optionsOf(command) {
  return command.parameters.filter(({ names }) => names[0].startsWith("-"));
}
