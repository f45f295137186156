import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from "playwright-core";

let browser: Browser | undefined;

function launch(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function closeBrowser(): Promise<void> {
  await browser?.close();
}

/**
 * Opens the page as a new visitor. The visit fails if a script throws, an alert opens, the content
 * security policy is broken, or anything is fetched from another origin.
 */
export async function visit(
  url: string,
  act: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  browser ??= await launch();
  const page = await browser.newPage({ locale: "en-US", timezoneId: "Europe/Berlin", ...options });
  page.setDefaultTimeout(180_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("dialog", (dialog) => {
    faults.push(`alert: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  try {
    await page.goto(url);
    await act(page);
    assert.deepEqual(faults, []);
  } catch (error) {
    console.error("The page said:", await page.locator("body").innerText(), faults);
    throw error;
  } finally {
    await page.close();
  }
}

/** Waits until one of these elements is visible with this text in it. */
export function shows(elements: Locator, text: string | RegExp): Promise<void> {
  return elements.filter({ hasText: text }).first().waitFor();
}

export function press(within: Page | Locator, name: string): Promise<void> {
  return within.getByRole("button", { name, exact: true }).click();
}

export function follow(within: Page | Locator, name: string): Promise<void> {
  return within.getByRole("link", { name, exact: true }).click();
}

export function openTab(page: Page, name: string): Promise<void> {
  return page.getByRole("tab", { name }).click();
}

export function editor(page: Page, name: string): Locator {
  return page.getByRole("textbox", { name, exact: true });
}

export const phone = { viewport: { width: 360, height: 740 }, hasTouch: true };

export async function assertFitsItsWindow(page: Page): Promise<void> {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()!.width);
}
