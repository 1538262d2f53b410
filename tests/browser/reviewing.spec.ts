import { copied, downloaded, example, expect, menu, open, press, property, root, test, verdictIs } from "./support.ts";

test("Compare marks the changed rung and overlays both runs", async ({ app }) => {
  await example(app, "motor-interlocked");
  const [chooser] = await Promise.all([app.waitForEvent("filechooser"), press(app, "Compare")]);
  await chooser.setFiles(`${root}/examples/motor-starter/program.xml`);
  await expect(app.getByText("Different.")).toBeVisible();
  await expect(property(app, "Running")).toHaveAttribute("data-outcome", "safe");
  await expect(app.locator(".band.changed")).toHaveAttribute("data-network", "3");
  await expect(app.locator(".wave.old")).toHaveCount(1);
  await expect(app.getByText("Interlock was violated and is now safe.")).toBeVisible();
  await press(app, "Stop comparing");
  await verdictIs(app, "safe");
});

test("a finding leads to its coil", async ({ app }) => {
  await open(app, { "p.ld": "OTE(Run) := XIC(Go);\nOTE(Never) := XIC(Run) * XIO(Go);" });
  await verdictIs(app, "safe");
  await app.locator("[data-code=never-on]").getByRole("button").click();
  await expect(app.locator(".part.selected")).toHaveAttribute("aria-label", "Coil Never");
});

test("reports download, and the HTML one stands alone", async ({ app, context }) => {
  expect(JSON.parse(await downloaded(app, () => menu(app, "Export", "SARIF"))).version).toBe("2.1.0");
  expect(await downloaded(app, () => menu(app, "Export", "JUnit XML"))).toContain("<failure");
  expect(await copied(app, "Markdown summary")).toContain("Interlock");
  const report = await context.newPage();
  await report.setContent(await downloaded(app, () => menu(app, "Export", "HTML report for sign-off")));
  await expect(report.getByRole("img", { name: "Waveform" }).first()).toBeVisible();
  await expect(report.getByRole("img", { name: "reversing_starter" }).first()).toBeVisible();
  await expect(report.getByText(/^[0-9a-f]{64}$/)).toHaveCount(2);
});

test("commissioning tests cover the goals", async ({ app }) => {
  await menu(app, "Export", "Make commissioning tests");
  await expect(app.getByText("8 of 8 goals covered")).toBeVisible();
  expect(await downloaded(app, () => press(app, "CSV"))).toContain("StartFwd");
});
