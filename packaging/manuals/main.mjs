// Writes the programs' manual pages and shell completions: node main.mjs SHARE_FOLDER PROGRAM...
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { bashCompletion, zshCompletion } from "./completion.mjs";
import { describe } from "./help.mjs";
import { manPage } from "./man.mjs";

const [share, ...paths] = process.argv.slice(2);
process.umask(0o022);

function write(path, text) {
  mkdirSync(dirname(join(share, path)), { recursive: true });
  writeFileSync(join(share, path), text);
}

for (const path of paths) {
  const name = basename(path);
  const program = describe(path, [name]);
  const version = execFileSync(path, ["--version"], { encoding: "utf8" }).trim();
  write(`man/man1/${name}.1`, manPage(program, version));
  write(`bash-completion/completions/${name}`, bashCompletion(program));
  // Debian's zsh looks in one folder under /usr, and in another under any other prefix.
  write(
    `zsh/${share.endsWith("/usr/share") ? "vendor-completions" : "site-functions"}/_${name}`,
    zshCompletion(program),
  );
}
