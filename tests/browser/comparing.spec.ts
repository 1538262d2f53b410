import { copied, example, expect, open, press, property, read, tab, test, verdictIs } from "./support.ts";

const OLD = "OTE(Fan) := XIC(Auto) * XIO(Stop);\nOTE(Lamp) := XIC(Stop);";

async function choose(page, button, name, text) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, button)]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

test("a changed rung is drawn side by side, with its outputs under it", async ({ app }) => {
  await example(app, "motor-interlocked");
  await choose(app, "Compare", "old.xml", read("examples/motor-starter/program.xml"));
  await expect(app.locator(".verdicts .group")).toHaveText("Rung 3 of reversing_starter has changed: 2 differences");
  await tab(app, "Changes");
  const [old, now] = [0, 1].map((side) => app.locator(".changes figure").nth(side));
  await expect(now.locator("mark")).toHaveText("AND NOT Fwd");
  await expect(now.locator("svg .differs")).toHaveCount(1);
  await expect(old.locator("svg .differs")).toHaveCount(0);
  const [left, right] = [await old.boundingBox(), await now.boundingBox()];
  expect([left.y === right.y, left.x + left.width < right.x]).toEqual([true, true]);
  await now.getByRole("button").click();
  await expect(app.locator(".band.changed")).toBeVisible();
});

test("an added input is offered as an exception, which a link keeps", async ({ app }) => {
  await open(app, { "new.ld": OLD.replace("XIC(Auto)", "(XIC(Auto) + XIC(FireMode))") });
  await choose(app, "Compare", "old.ld", OLD);
  await expect(app.locator("[data-verdict]")).toContainText("the same until FireMode turns on");
  await press(app, "That is meant");
  await verdictIs(app, "safe");
  const link = await copied(app, "link");
  await press(app, "New");
  await app.goto(link);
  await expect(app.getByLabel("Unless")).toHaveValue("FireMode");
  await expect(app.locator("[data-verdict]")).toContainText("Equivalent, until this first holds: FireMode.");
});

test("outputs are mapped and left out, and a slip in the terms is named", async ({ app }) => {
  await open(app, { "new.ld": "OTE(Blower) := XIC(Auto) * XIC(StopOk);\nOTE(Lamp) := XIC(Auto);" });
  await choose(app, "Compare", "old.ld", OLD);
  await app.getByText("The same, except when…").click();
  await app.getByLabel("Map").fill("StopOk = NOT old.Stop; Blower = old.Fan");
  await expect(property(app, "Blower")).toHaveAttribute("data-outcome", "safe");
  await app.getByLabel("May differ").fill("Lump");
  await expect(app.getByText("`Lump` is not an output").or(app.getByText("Lump is not an output"))).toBeVisible();
  await app.getByLabel("May differ").fill("Lamp");
  await verdictIs(app, "safe");
});

const TREND = "Starter\nTime;StartFwd;StartRev;Stop;Overload;Fwd;Rev\n10:00:00,0;0;0;0;0;1;0\n10:00:00,5;0;0;1;0;0;0\n";

test("a recording that begins in mid-run plays on the ladder", async ({ app }) => {
  await example(app, "motor-interlocked");
  await choose(app, "Replay", "trend.csv", TREND);
  await expect(app.locator("[data-verdict]")).toContainText("Explained.");
  const coil = app.locator('.part[aria-label="Coil Fwd"] .glow');
  await expect(coil).toHaveCount(0);
  await app.getByRole("slider").press("Home");
  await expect(coil).toHaveCount(1);
  await app.getByLabel("It begins at power-up").check();
  await expect(app.locator("[data-verdict]")).toContainText("first part at 10:00:00,0");
  await press(app, "Stop replaying");
  await expect(app.locator("[data-verdict]")).toContainText("Safe.");
});

test("a historian's log is held to its last values once it is said to be one of changes", async ({ app }) => {
  await example(app, "motor-interlocked");
  await choose(
    app,
    "Replay",
    "history.csv",
    "Time,Tag,Value\n10:00:00.0,Stop,0\n10:00:00.0,Fwd,1\n10:00:05.0,Stop,1\n",
  );
  await expect(app.locator("[data-verdict]")).toContainText("Explained.");
  await app.getByLabel("Tags were logged as they changed").check();
  await expect(app.locator("[data-verdict]")).toContainText("first part at 10:00:05.0");
});

test("a trend that is opened with its program shows where the two part", async ({ app }) => {
  const program = read("examples/motor-interlocked/program.xml");
  await open(app, { "starter.xml": program, "trend.csv": `${TREND}10:00:01,0;0;1;1;0;0;1\n` });
  await verdictIs(app, "violated");
  await expect(app.locator(".mismatches tbody tr")).toHaveText("Revonoff");
  await expect(app.locator(".band.suspect")).toHaveAttribute("data-network", "3");
});
