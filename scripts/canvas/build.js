// Bundles the canvas into dashboard/static, with the licence of every package that goes in.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const target = "../../dashboard/static";
const { metafile } = await build({
  entryPoints: ["canvas.js"],
  outfile: `${target}/canvas.js`,
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".css": "text" },
  legalComments: "eof",
  metafile: true,
});

const folders = Object.keys(metafile.inputs).map((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
const notices = [...new Set(folders.filter(Boolean))].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, "utf8").trim()}\n`;
});
writeFileSync(`${target}/canvas-licences.txt`, notices.join(`\n${"-".repeat(80)}\n`));
