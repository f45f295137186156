// Bundles the page and writes it out as C++. Run as `node bundle.js SOURCE_FOLDER OUTPUT.cpp`,
// from a copy of this file that lies beside node_modules.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const [source, output] = process.argv.slice(2);

const contentTypes = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
};

const bundled = buildSync({
  entryPoints: [join(source, "main.tsx"), join(source, "styles/page.css")],
  entryNames: "page",
  outdir: "/",
  nodePaths: [fileURLToPath(new URL("node_modules", import.meta.url))],
  bundle: true,
  minify: true,
  target: ["es2022", "chrome111", "firefox113", "safari16.4"],
  write: false,
}).outputFiles;

const files = [
  ...bundled.map((file) => [basename(file.path), file.contents]),
  ...["index.html", "icon.svg"].map((name) => [name, readFileSync(join(source, name))]),
];

function stringView(bytes) {
  const escaped = Array.from(bytes, (byte) => "\\" + byte.toString(8)).join("");
  return `{"${escaped}", ${bytes.length}}`;
}

function initializer([name, bytes]) {
  const route = name === "index.html" ? "/" : "/" + name;
  const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 16);
  return `{"${route}", "${contentTypes[extname(name)]}", R"("${hash}")",
    ${stringView(bytes)},
    ${stringView(gzipSync(bytes, { level: 9 }))}}`;
}

writeFileSync(
  output,
  `#include "page_files.hpp"

std::span<const uir::web::PageFile> uir::web::page_files() {
  static constexpr PageFile kFiles[] = {${files.map(initializer).join(",\n")}};
  return kFiles;
}
`,
);
