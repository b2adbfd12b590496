import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

/** `import text from "x.wasm?packed"` gives the file gzipped, in base 64. */
const packed: Plugin = {
  name: "packed",
  enforce: "pre",
  load(id) {
    const [file, query] = id.split("?");
    if (!file || query !== "packed") return null;
    return `export default "${gzipSync(readFileSync(file), { level: 9 }).toString("base64")}"`;
  },
};

export default defineConfig({
  plugins: [packed, viteSingleFile()],
  // A page that is opened from a file can start only classic workers.
  worker: { format: "iife" },
  build: {
    outDir: "built/page",
    license: { fileName: "licenses.md" },
    modulePreload: false,
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
});
