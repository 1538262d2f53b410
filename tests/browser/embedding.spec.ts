import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { serve } from "../../benchmarks/chromium.ts";
import { copied, editor, expect, read, root, test, verdictIs } from "./support.ts";

/** Serves a page from an origin of its own. */
async function visit(page, folder, html) {
  mkdirSync(folder, { recursive: true });
  if (html) writeFileSync(`${folder}/index.html`, `<!doctype html><meta charset="utf-8">${html}`);
  const host = await serve(folder);
  page.on("close", host.close);
  await page.goto(host.url);
}

test("the demo's instances share one worker, and link to the playground", async ({ page, site }) => {
  await page.goto(`${site}demo.html`);
  const [first, second] = await page.locator("rungproof-check").all();
  await expect(first).toHaveAttribute("verdict", "violated");
  await second.scrollIntoViewIfNeeded();
  await expect(second).toHaveAttribute("verdict", "safe");
  expect(page.workers()).toHaveLength(1);
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical").map(({ id }) => id)).toEqual(
    [],
  );
  await first.getByText("Edit the properties").click();
  await expect(editor(first, "props")).toContainText("kind");
  await page.goto(await second.getByRole("link").getAttribute("href"));
  await verdictIs(page, "safe");
});

test("copied embed code loads when seen, from another origin, with its styles its own", async ({ app }, info) => {
  const code = await copied(app, "embed code");
  await visit(
    app,
    info.outputPath(),
    `<style>* { color: red; letter-spacing: 9px }</style><p>Before</p><div style="height: 4000px"></div>${code}`,
  );
  await app.waitForFunction(() => customElements.get("rungproof-check"));
  expect(await app.locator("rungproof-check").evaluate((element) => element.shadowRoot)).toBeNull();
  await app.locator("rungproof-check").scrollIntoViewIfNeeded();
  await verdictIs(app, "violated");
  await expect(app.getByRole("tab", { name: "Diagram" })).toHaveCSS("letter-spacing", "normal");
  await expect(app.getByText("Before")).toHaveCSS("margin-top", "16px");
});

test("copied iframe code runs", async ({ app }, info) => {
  await visit(app, info.outputPath(), await copied(app, "iframe code"));
  await verdictIs(app.frameLocator("iframe"), "violated");
});

test("a program that cannot be fetched gets a message", async ({ page, site }, info) => {
  await visit(
    page,
    info.outputPath(),
    `<script type="module" src="${site}embed.js"></script><rungproof-check program="missing.xml"></rungproof-check>`,
  );
  await expect(page.getByRole("alert")).toContainText("missing.xml could not be fetched: status 404");
});

test("the manual's snippet works in a real MkDocs site", async ({ page, site }, info) => {
  const snippets = [...read("docs/embedding.md").matchAll(/```html\n([^`]*<rungproof-check[^`]*)```/g)].map(
    ([, html]) => html,
  );
  cpSync(`${root}/examples/motor-starter`, info.outputPath("docs"), { recursive: true });
  writeFileSync(
    info.outputPath("docs/index.md"),
    `# Starter\n\n${snippets.join("\n").replaceAll("https://example.org/rungproof/", site)}`,
  );
  writeFileSync(info.outputPath("mkdocs.yml"), "site_name: Plant\ntheme: { name: mkdocs, highlightjs: false }\n");
  execFileSync(process.env.MKDOCS ?? "mkdocs", ["build", "--quiet"], { cwd: info.outputPath() });
  await visit(page, info.outputPath("site"));
  await expect(page.locator("rungproof-check")).toHaveCount(2);
  for (const element of await page.locator("rungproof-check").all()) {
    await element.scrollIntoViewIfNeeded();
    await expect(element).toHaveAttribute("verdict", "violated");
  }
});
