import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

/** The real uir-server, from PATH, with a temporary folder for its home. */
export class Server {
  readonly folder = mkdtempSync(join(tmpdir(), "uir-browser-"));
  url = "";
  private process?: ChildProcess;
  private readonly place = {
    cwd: this.folder,
    env: { ...process.env, XDG_DATA_HOME: this.folder, XDG_CACHE_HOME: this.folder },
  };

  write(name: string, text: string): void {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  /** Runs a program in the folder, and gives what it printed. */
  run(program: string, ...words: string[]): string {
    return execFileSync(program, words, { ...this.place, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** A second start takes the port of the first. */
  async start(...options: string[]): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const child = spawn("uir-server", ["serve", "--port", port, ...options], this.place);
    this.process = child;
    let log = "";
    child.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
    for await (const line of createInterface(child.stdout)) {
      this.url = /http:\S+/.exec(line)![0];
      return;
    }
    throw new Error(`uir-server did not start:\n${log}`);
  }

  async stop(): Promise<void> {
    if (this.process?.kill()) await once(this.process, "exit");
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }
}
