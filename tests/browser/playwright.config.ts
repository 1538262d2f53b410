import { defineConfig } from "@playwright/test";
import { launchOptions } from "../../benchmarks/chromium.ts";

export default defineConfig({
  timeout: 90_000,
  expect: { timeout: 20_000 },
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  outputDir: "../../test-results",
  use: { launchOptions, viewport: { width: 1440, height: 900 }, serviceWorkers: "block" },
});
