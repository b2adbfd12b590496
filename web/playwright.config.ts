// The tests open target/relive.html as a file, in browsers that are installed already.

import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

/** The program that an environment variable names, or else the first of these on the PATH. */
function installed(variable: string, ...names: string[]): string {
  const search = 'for name; do command -v "$name" && break; done; true';
  const found = execFileSync("sh", ["-c", search, "sh", ...names], { encoding: "utf8" }).trim();
  return process.env[variable] || found || `${names[0]} (install it, or set ${variable})`;
}

export default defineConfig({
  testDir: "tests",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  use: { viewport: { width: 1280, height: 720 }, actionTimeout: 20_000 },
  projects: [
    {
      name: "chromium",
      use: {
        launchOptions: { executablePath: installed("CHROMIUM", "chromium", "google-chrome") },
      },
    },
    {
      name: "firefox",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        // Over WebDriver BiDi, which an ordinary Firefox speaks. Playwright is held at 1.64,
        // since 1.66 sends a command that Firefox ESR 153 does not know.
        channel: "moz-firefox",
        launchOptions: { executablePath: installed("FIREFOX", "firefox-esr", "firefox") },
      },
    },
  ],
});
