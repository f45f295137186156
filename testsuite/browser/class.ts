import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { gunzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { Server } from "./server";
import { assertFitsItsWindow, editor, follow, openTab, phone, press, shows, visit } from "./visit";

/** Stands wherever a user's text can: in names, titles, reasons, logs and outputs. */
const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";

const tests = {
  holds: "# expect: pass\n%a = add 1 2\n%ok = assert %a 3\n",
  unknown_op: "# expect: invalid\n%a = frobnicate 1\n",
  "<b>wrong_sum": `# expect: assert_fail
%one = add 0 1
%two = add %one %one
%four = mul %two %two
%wrong = assert %four 5
`,
  secret: "# expect: pass\n%classified = mul 6 7\n%ok = assert %classified 42\n",
};

/** Knows an unknown op when it sees one, and believes every assert. */
const compiler = `#!/bin/sh
if grep -q frobnicate "$2"; then echo 'invalid: unknown op' >&2; exit 2; fi
printf '${markup}\\0\\377\\n' >&2
cat "$2" >&2
`;

function setUp(server: Server) {
  for (const [name, text] of Object.entries(tests)) server.write(`suite/${name}.uir`, text);
  server.write(
    "week1.toml",
    `name = "week1"
title = "Week 1 ${markup}"
suite = "suite"
hidden = ["secret*"]
points = 100
attempts = 1
deadline = 2099-01-01T12:00:00Z
`,
  );
  server.write("work/compiler", compiler);
  server.write("work/build.sh", `echo '${markup}'\n`);
  server.run("tar", "czf", "work.tar.gz", "work");
  server.run("uir-server", "assignment", "open", "week1.toml");
  const account = (login: string, name: string, role: string) =>
    server.run("uir-server", "account", "add", login, "--name", name, "--role", role);
  return {
    ada: account("ada", markup, "student"),
    bob: account("bob", "=1+1", "student"),
    teacher: account("teacher", "Teacher", "instructor"),
  };
}

async function signIn(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token").fill(token);
  await press(page, "Sign in");
}

async function dropArchive(page: Page, bytes: Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "work.tar.gz"));
      return transfer;
    },
    [...bytes],
  );
  await page.locator(".drop-zone").dispatchEvent("drop", { dataTransfer });
  await press(page, "Submit");
}

async function showsAsText(page: Page, selector: string): Promise<void> {
  await shows(page.locator(selector), markup);
  assert.equal(await page.locator("#page :is(script, b, [onerror])").count(), 0);
}

async function downloaded(page: Page, button: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  assert.match(download.suggestedFilename(), /^[\w-]+\.(csv|tar|tar\.gz)$/);
  return readFileSync(await download.path());
}

/** One story, in order: each test starts from what the one before it left. */
export function classTests(): void {
  const server = new Server();
  const archive = () => readFileSync(join(server.folder, "work.tar.gz"));
  let tokens: ReturnType<typeof setUp>;
  before(async () => {
    tokens = setUp(server);
    await server.start("--workers", "0");
  });
  after(() => server.remove());

  it("lets a student submit, and shows the queue to both sides until it is graded", () =>
    visit(server.url, async (page) => {
      await signIn(page, "not-a-token");
      await shows(page.getByRole("alert"), "token");
      await signIn(page, ` “${tokens.ada}” `);
      await showsAsText(page, ".account");
      assert.equal(await page.getByRole("link", { name: "Class" }).count(), 0);

      await follow(page, "Assignments");
      await page.getByRole("link", { name: "Week 1" }).click();
      await showsAsText(page, "h1");
      await shows(page.locator(".facts"), /Jan 1, 2099, 1:00\sPM GMT\+1/);
      await shows(page.getByRole("group", { name: "Command" }), "uir-oracle grade");
      assert.ok(gunzipSync(await downloaded(page, "Download the tests")).includes("frobnicate"));
      await dropArchive(page, Buffer.from("not an archive"));
      await shows(page.getByRole("alert"), "archive");
      await dropArchive(page, archive());
      await shows(page.getByRole("status"), "Next in the queue");

      await visit(`${server.url}/#/queue`, async (queue) => {
        await signIn(queue, tokens.teacher);
        await shows(queue.getByRole("row"), /queued.*week1.*ada/);
        await server.stop();
        await shows(page.getByRole("alert"), /cannot be reached|stopping/);
        await server.start();
        await shows(queue.locator("main"), "The queue is empty");
      });
      await shows(page.locator(".score"), "75 / 100");
    }));

  it("lets the student read a failure, reduce it and open it, on a phone", () =>
    visit(
      `${server.url}/#/assignments/week1`,
      async (page) => {
        await signIn(page, tokens.ada);
        await shows(page.getByRole("row"), /#1.*fail.*75.*counts/);
        await assertFitsItsWindow(page);
        await dropArchive(page, archive());
        await shows(page.getByRole("alert"), "attempt");

        await follow(page, "#1");
        await shows(page.locator("summary"), "<b>wrong_sum");
        await showsAsText(page, '[aria-label="Standard error"]');
        await page.getByText("Build log").click();
        await showsAsText(page, '[aria-label="Build log"]');
        await shows(page.locator("main"), "Hidden tests: 1 of 1 passed");
        assert.doesNotMatch(await page.content(), /secret|classified/);
        await assertFitsItsWindow(page);
        assert.deepEqual(await downloaded(page, "Download the archive"), archive());

        await follow(page, "Open in the workbench");
        await shows(editor(page, "Program"), "%wrong = assert %four 5");
        await page.goBack();
        await press(page, "Reduce");
        await follow(page, "Open the reduced program");
        await shows(editor(page, "Program"), "assert");
        assert.doesNotMatch(await editor(page, "Program").innerText(), /mul/);

        await press(page, "Sign out");
        await page.goto(`${server.url}/#/submissions/1`);
        await signIn(page, tokens.bob);
        await shows(page.getByRole("alert"), "submission");
        assert.equal(await page.locator(".score").count(), 0);
      },
      phone,
    ));

  it("lets an instructor void the most failed test, adjust a student and export", () =>
    visit(`${server.url}/#/class`, async (page) => {
      const row = (login: string) => page.getByRole("row").filter({ hasText: login });
      await signIn(page, tokens.teacher);
      await shows(row("ada"), "75");
      await shows(row("bob"), /=1\+1.*none/);
      await showsAsText(page, "td");

      await openTab(page, "Tests");
      await shows(page.locator("tbody tr:first-child"), /<b>wrong_sum.*1 of 1/);
      await page.getByLabel("Void <b>wrong_sum").check();
      await page.getByLabel("Reason").fill(markup);
      await press(page, "Preview the regrade");
      await shows(row("ada"), "75100+25");
      await page.goBack();
      await shows(row("ada"), "75");
      await page.goForward();
      await press(page, "Apply the regrade");
      await shows(page.locator("h1"), "applied");
      await follow(page, "Class");
      await shows(row("ada"), "100");

      await press(page, "Adjust bob");
      await page.getByRole("dialog").getByLabel("Score").fill("12.5");
      await page.getByLabel("Reason").fill("Showed it in person");
      await press(page, "Save the override");
      await shows(row("bob"), /12\.5.*overridden/);
      await press(page, "Adjust bob");
      await openTab(page, "Extension");
      await page.getByLabel("New deadline").fill("2099-02-03T18:30");
      await page.getByLabel("Reason").fill("Illness");
      await press(page, "Grant the extension");

      await openTab(page, "Changes");
      await shows(row("bob"), /teacher.*override.*Showed it in person/);
      await shows(row("bob"), /extension.*2099-02-03T17:30.*Illness/);
      await showsAsText(page, "td");
      assert.match(String(await downloaded(page, "Export this assignment")), /bob,.*12\.5/);
      assert.match(String(await downloaded(page, "Export all")), /ada,.*100/);
    }));
}
