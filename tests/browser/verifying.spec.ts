import { readdirSync } from "node:fs";
import {
  chooseEngine,
  editor,
  example,
  expect,
  open,
  press,
  property,
  read,
  root,
  tab,
  test,
  verdictIs,
} from "./support.ts";

test("the motor starter's missing interlock is shown on the ladder", async ({ app }) => {
  await expect(property(app, "Interlock")).toContainText("turns Rev on while Fwd is on");
  await expect(app.locator(".band.suspect")).toHaveAttribute("data-network", "3");
  await expect(app.getByText("Read 4 rungs")).toBeVisible();
  await example(app, "motor-interlocked");
});

test("the tank hangs at 30, whatever the engine", async ({ app }) => {
  await example(app, "tank-hang");
  await expect(property(app, "watchdog")).toHaveAttribute("data-outcome", "violated");
  await expect(property(app, "ScanEnds")).toContainText("VALUE = 30");
  await property(app, "ScanEnds").locator(".link").first().click();
  await expect(editor(app, "program")).toContainText("WHILE");
  await chooseEngine(app, "bmc");
  await app.getByLabel("Scans").fill("4");
  await press(app, "Verify");
  await expect(property(app, "OneValve")).toHaveAttribute("data-outcome", "bounded");
  await verdictIs(app, "violated");
  await example(app, "tank-clean");
});

test("the two pump stations are told apart", async ({ app }) => {
  await example(app, "pumps-working");
  await example(app, "pumps-discriminator");
  await expect(app.locator("[data-outcome=violated]")).toContainText("violated at scan 1");
  await example(app, "pumps-miswired");
  await app
    .getByRole("button", { name: /but vacuous/ })
    .first()
    .click();
  await expect(app.getByText("PumpB never turns on")).toBeVisible();
});

test("every example gives the verdict of its story", async ({ app }) => {
  for (const name of readdirSync(`${root}/examples`)) await example(app, name);
});

test("a pasted program is verified as it is typed, and errors are underlined", async ({ app }) => {
  await press(app, "New");
  await editor(app, "program").fill("OTE(Lamp) := XIC(Switch);");
  await editor(app, "props").fill("- { id: P, kind: invariant, expression: Lamp = Switch }");
  await expect(property(app, "P")).toHaveAttribute("data-outcome", "safe");
  await editor(app, "program").fill(
    "PROGRAM Main VAR Lamp, Switch : BOOL; END_VAR (* 😀 *) Lamp := Swich; END_PROGRAM",
  );
  await verdictIs(app, "error");
  await expect(app.locator(".cm-lintRange-error")).toHaveText("Swich");
});

test("a result goes stale with the first edit", async ({ app }) => {
  await app.clock.install();
  await app.clock.pauseAt(Date.now() + 60_000);
  await editor(app, "props").press("#");
  await expect(app.getByText("Stale:")).toBeVisible();
  await expect(app.locator("[data-verdict]")).toHaveCount(0);
});

test("a long run shows progress, and Cancel ends it", async ({ app }) => {
  await open(app, {
    "hard.st": read("examples/lot-codes/program.st"),
    "hard.yaml": read("examples/lot-codes/props.yaml"),
  });
  await expect(app.getByText(/of \d+ decided/)).toBeVisible();
  await press(app, "Cancel");
  await expect(app.getByText("Cancelled.")).toBeVisible();
  await example(app, "junction");
});

for (const [cause, message] of [
  ["memory", "ran out of memory"],
  ["panic", "a bug of its own"],
]) {
  test(`a worker that dies of ${cause} is replaced, and the text is kept`, async ({ app }) => {
    await app.evaluate((cause) => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (call) {
        if (call.kind !== "job") return post.call(this, call);
        Worker.prototype.postMessage = post;
        this.onmessage({ data: { kind: "crash", cause, message: "planted" } });
      };
    }, cause);
    await press(app, "Verify");
    await expect(app.getByText(message)).toBeVisible();
    await expect(editor(app, "props")).toContainText("Interlock");
    await press(app, "Verify");
    await verdictIs(app, "violated");
  });
}

test("PDR shows its invariant", async ({ app }) => {
  await open(app, {
    "p.ld":
      "OTL(Both) := XIC(Left) * XIC(Right);\nOTE(Left) := XIC(A) * XIO(Right);\nOTE(Right) := XIC(B) * XIO(Left);",
    "p.yaml": "- { id: P, kind: absence, expression: Both }",
  });
  await chooseEngine(app, "pdr");
  await expect(app.getByText("(pdr)").first()).toBeVisible();
  await app.getByText("The proof", { exact: true }).click();
  await expect(app.locator(".evidence pre")).toContainText("NOT (Left AND Right)");
});

test("a proof in arithmetic says how it was checked", async ({ app }) => {
  await open(app, {
    "p.st": `PROGRAM Main VAR_INPUT Put, Take : BOOL; END_VAR VAR First, Next, Held : INT; END_VAR
      IF Put AND Held < 300 THEN Next := (Next + 1) MOD 300; Held := Held + 1; END_IF;
      IF Take AND Held > 0 THEN First := (First + 1) MOD 300; Held := Held - 1; END_IF;
      END_PROGRAM`,
    "p.yaml": '- { id: P, kind: invariant, expression: "(First + Held) MOD 300 = Next" }',
  });
  await expect(property(app, "P")).toContainText("(arithmetic)");
  await app.getByText("The proof", { exact: true }).click();
  await expect(app.getByText("by a separate checker, on the scan written as inequalities")).toBeVisible();
});

test("the scan body shows the taken branches and leads to the source", async ({ app }) => {
  await open(app, {
    "p.st":
      "PROGRAM Main VAR_INPUT a : BOOL; END_VAR VAR x : INT; END_VAR\nIF a THEN\nx := 1;\nELSE\nx := 2;\nEND_IF;\nEND_PROGRAM",
    "p.yaml": "- { id: P, kind: absence, expression: x = 2 }",
  });
  await tab(app, "Scan body");
  await expect(app.locator(".line", { hasText: "x := 2" })).toHaveAttribute("data-ran", "true");
  await expect(app.locator(".line", { hasText: "x := 1" })).toHaveAttribute("data-ran", "false");
  await press(app, "line 5");
  await tab(app, "Source");
  await editor(app, "program").focus();
  await app.keyboard.type("x := 3;");
  await verdictIs(app, "safe");
});
