import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { Server } from "./server";
import { assertFitsItsWindow, editor, follow, openTab, phone, press, shows, visit } from "./visit";

const doubling = `%in = buffer 4 dtype=f32 slot=0 data=[0.1 -2.0 3.0 nan]
%out = buffer 4 dtype=f32 slot=1
%i = range 4
%from = shrink %in %i shape=[]
%x = load %from
%twice = add %x %x
%to = shrink %out %i shape=[]
%write = store %to %twice
%loop = end %write %i
%done = after %out %loop
`;

const wrongOnNegatives = `void kernel(float *b0, float *b1) {
  for (int i = 0; i < 4; i++) b1[i] = b0[i] < 0 ? -2 * b0[i] : 2 * b0[i];
}`;

async function paste(page: Page, name: string, text: string): Promise<void> {
  await editor(page, name).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function tabTo(page: Page, target: Locator): Promise<void> {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    if (await target.evaluate((element) => element === document.activeElement)) return;
  }
  assert.fail("Tab never reaches it");
}

const diagnostics = (page: Page) => page.getByRole("status", { name: "Diagnostics" });
const verdict = (page: Page) => page.locator(".report:not(.stale) .verdict");
const cursorLine = (page: Page) => editor(page, "Program").locator(".cm-activeLine");
const current = (page: Page) => page.getByRole("tabpanel").locator('[aria-current="true"]');

export function workbenchTests(): void {
  const server = new Server();
  /** A first visit opens an example, which each test waits for. */
  const inWorkbench = (act: (page: Page) => Promise<void>, options?: BrowserContextOptions) =>
    visit(
      server.url,
      async (page) => {
        await shows(editor(page, "Program"), "%values = buffer");
        await act(page);
      },
      options,
    );

  before(() => server.start());
  after(() => server.remove());

  it("underlines a mistake as it is typed, by the rules of the chosen dialect", () =>
    inWorkbench(async (page) => {
      await paste(page, "Program", "# 🙂\n%a = add 1 2\n%b = mul %a %missing\n");
      await shows(diagnostics(page), /line 3.*%missing/);
      assert.equal(await page.locator(".cm-lintRange-error").innerText(), "%missing");

      await paste(page, "Program", "%a = add 0x10 2\n");
      await shows(diagnostics(page), "line 1");
      await page.locator("label", { hasText: "official" }).click();
      await shows(diagnostics(page), /^Valid in the official dialect/);
      assert.equal(await page.locator(".cm-lintRange-error").count(), 0);

      await page.reload();
      await shows(editor(page, "Program"), "0x10");
      await shows(diagnostics(page), /^Valid in the official dialect/);
    }));

  it("links the loop nest and the graph to the source, and shows the C and the kernel form", () =>
    inWorkbench(async (page) => {
      await paste(page, "Program", doubling);
      await page.locator(".loop .statement", { hasText: "%twice = add" }).click();
      await shows(cursorLine(page), "%twice = add %x %x");
      await shows(page.locator(".loop .statement"), /%i = range 4.*\[0, 3\]/);
      assert.equal(await page.locator(".loop .statement", { hasText: "%done" }).count(), 0);

      await openTab(page, "Graph");
      await shows(current(page), "%twice");
      await page.locator(".node", { hasText: "%write = store" }).click();
      await shows(cursorLine(page), "%write = store");
      await editor(page, "Program").press("ArrowDown");
      await shows(current(page), "%loop");

      await openTab(page, "Buffers");
      await shows(page.getByRole("group", { name: "Slot 1" }), /^0\.2-4\.06\.0nan$/);
      await openTab(page, "Our C");
      await shows(editor(page, "Our C"), "void kernel(");
      await openTab(page, "Kernel form");
      await shows(editor(page, "Kernel form"), "StoreGlobal");
    }));

  it("marks the elements that a student's C gets wrong, and gives a link to the result", () =>
    inWorkbench(async (page) => {
      await paste(page, "Program", doubling);
      await paste(page, "Your C", wrongOnNegatives);
      await press(page, "Check");
      await shows(verdict(page), "fail");
      await page.getByRole("listitem", { name: "bits: fail" }).waitFor();
      const address = await page.getByRole("link", { name: /^Result #/ }).getAttribute("href");

      await visit(address!, async (other) => {
        await shows(verdict(other), "fail");
        await shows(editor(other, "Your C"), "-2 * b0[i]");
        await shows(other.locator(".cell.differs"), /^-4\.04\.0$/);
        assert.equal(await other.locator(".cell.differs").count(), 1);
        const bits = other.getByRole("status", { name: "Bits in slot 1" });
        await shows(bits, /0xc0800000.*0x40800000/);
        assert.deepEqual(await bits.locator("mark").allInnerTexts(), ["1", "0"]);
        await other.getByRole("group", { name: "Slot 1" }).getByText("0.2").hover();
        await shows(bits, "0x3e4ccccd00111110010011001100110011001101");
      });

      await paste(page, "Your C", "void kernel(float *b0, float *b1) {\n  b1[0] = oops;\n}");
      await press(page, "Check");
      await shows(page.locator(".own-c .cm-lintRange-error"), "b1[0] = oops;");
      await follow(page, "Results");
      await shows(page.getByRole("row"), /fail.*bits/);
      await follow(page, "#1");
      await shows(editor(page, "Your C"), "-2 * b0[i]");
      await follow(page, "Workbench");
      await shows(editor(page, "Your C"), "oops");
    }));

  it("draws the part of a large graph that is around the cursor", () =>
    inWorkbench(async (page) => {
      const chain = Array.from({ length: 300 }, (_, n) => `%v${n + 1} = add %v${n} 1`);
      await openTab(page, "Graph");
      await paste(page, "Program", ["%v0 = add 1 2", ...chain].join("\n"));
      await shows(current(page), "%v300");
      assert.equal(await page.locator(".node").count(), 120);
      await editor(page, "Program").press("ControlOrMeta+Home");
      await shows(current(page), "%v0 = add 1 2");
    }));

  it("opens a UTF-16 program together with its data file", () =>
    inWorkbench(async (page) => {
      const sha256 = "9f64a747e1b97f131fabb6b447296c9b6f0201e79fb3c5356e6c77e89b6a806a";
      const program = `\ufeff%b = buffer 4 dtype=i8 slot=0 url=data/b.bin sha256=${sha256}\r\n`;
      await page.locator("input[type=file]").setInputFiles([
        { name: "b.bin", mimeType: "", buffer: Buffer.of(1, 2, 3, 4) },
        { name: "case.uir", mimeType: "", buffer: Buffer.from(program, "utf16le") },
      ]);
      await openTab(page, "Buffers");
      await shows(page.getByRole("group", { name: "Slot 0" }), /^1234$/);
    }));

  it("can be used by keyboard alone", () =>
    inWorkbench(async (page) => {
      await tabTo(page, editor(page, "Program"));
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(doubling);
      await page.keyboard.press("ControlOrMeta+Enter");
      await shows(verdict(page), "pass");

      await shows(page.locator(".statement"), "%twice");
      await tabTo(page, page.getByRole("group", { name: "Loop nest" }));
      await page.keyboard.press("ArrowDown");
      await shows(cursorLine(page), "%in = buffer");
      await page.keyboard.press("ArrowDown");
      await shows(cursorLine(page), "%out = buffer");

      await tabTo(page, page.getByRole("tab", { name: "Loop nest" }));
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("ArrowRight");
      await tabTo(page, page.getByRole("group", { name: "Slot 0" }));
      await page.keyboard.press("ArrowRight");
      await shows(page.getByRole("status", { name: "Bits in slot 0" }), "[1]-2.00xc0000000");
    }));

  it("fits a phone, follows the system's theme, and remembers another", () =>
    inWorkbench(
      async (page) => {
        await page.getByLabel("Example").selectOption("official_weekday");
        await shows(diagnostics(page), /^Valid in the official dialect/);
        await shows(page.locator(".pictures:not(.outdated) .statement"), "assert");
        await assertFitsItsWindow(page);

        const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        assert.equal(await ground(), "rgb(14, 16, 22)");
        await press(page, "Switch between light and dark");
        await page.reload();
        assert.equal(await ground(), "rgb(245, 246, 249)");
      },
      { ...phone, colorScheme: "dark" },
    ));
}
