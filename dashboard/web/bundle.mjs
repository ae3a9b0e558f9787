// node bundle.mjs SOURCES OUTPUT.cpp: bundles the page, and writes its files as one C++ source.
import { readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath, URL } from "node:url";

import { build } from "esbuild";

const packages = fileURLToPath(new URL("node_modules", import.meta.url));

/** The text of each of the page's files, by name. */
export async function bundle(sources) {
  const { outputFiles } = await build({
    entryPoints: { app: join(sources, "main.tsx") },
    outdir: "page",
    nodePaths: [packages],
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    jsx: "automatic",
    jsxImportSource: "preact",
    // Preact and uPlot are under the MIT licence, which asks for their notices to go with them.
    banner: { js: `/*!\n${await licence("preact")}\n${await licence("uplot")}*/` },
  });
  const files = new Map(outputFiles.map((file) => [basename(file.path), file.text]));
  for (const name of ["index.html", "icon.svg"]) files.set(name, await readFile(join(sources, name), "utf8"));
  return files;
}

async function licence(name) {
  return `${name}: ${await readFile(join(packages, name, "LICENSE"), "utf8")}`;
}

function asSource(files) {
  const cases = [...files].map(
    ([name, text]) => `  if (name == "${name}") return R"embedded(${text})embedded"sv;`,
  );
  return `#include <string_view>
namespace unrest::embedded {
using namespace std::string_view_literals;
std::string_view dashboard_file(std::string_view name) {
${cases.join("\n")}
  return {};
}
}  // namespace unrest::embedded
`;
}

if (basename(argv[1]) === "bundle.mjs") {
  await writeFile(argv[3], asSource(await bundle(argv[2])));
}
