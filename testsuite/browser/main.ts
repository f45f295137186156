// One process and one Chromium for all the tests, because starting it is most of their cost.
import { after, describe } from "node:test";
import { classTests } from "./class";
import { closeBrowser } from "./visit";
import { workbenchTests } from "./workbench";

describe("the page", () => {
  after(closeBrowser);
  describe("the workbench, on a server without accounts", workbenchTests);
  describe("a class", classTests);
});
