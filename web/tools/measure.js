// Runs commands in a fresh page, for scripts/benchmark.py, and prints what they took as JSON.
//
// Usage: node measure.js '[["suite", "sargon"], ...]', with RELIVE_ORIGINALS set. Linux only.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";

const folder = process.env.RELIVE_ORIGINALS ?? ".";
const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
const inspector = await browser.newBrowserCDPSession();
const page = await browser.newPage();

/**
 * @param {string[]} args
 * @param {Record<string, Uint8Array>} [files]
 */
function run(args, files) {
  return page.evaluate((given) => window.relive.run(given.args, given.files), { args, files });
}

/** The CPU time is that of all the browser's processes, so that of its compilers too. */
async function usage() {
  const { processInfo } = await inspector.send("SystemInfo.getProcessInfo");
  const renderers = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  /** @param {string} field */
  const most = (field) =>
    Math.max(...renderers.map((status) => Number(status.match(`${field}:\\s*(\\d+)`)?.[1]))) / 1024;
  return {
    cpu: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0),
    wall: performance.now() / 1000,
    megabytes: most("VmHWM"),
    mapped: most("RssFile"),
  };
}

await page.goto(new URL("../../target/relive.html", import.meta.url).href);
await page.waitForFunction(() => window.relive);
for (const name of readdirSync(folder)) {
  await run(["roms", "import", name], { [name]: new Uint8Array(readFileSync(join(folder, name))) });
}

const before = await usage();
let stdout = "";
for (const args of JSON.parse(process.argv[2] ?? "[]")) {
  const result = await run(args);
  if (result.status !== 0) throw new Error(result.stderr);
  stdout += result.stdout;
}
const { cpu, wall, ...memory } = await usage();
await browser.close();
console.log(JSON.stringify({ cpu: cpu - before.cpu, wall: wall - before.wall, ...memory, stdout }));
