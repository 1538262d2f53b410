// The workspace that an element's attributes and children describe.

import * as v from "valibot";
import { readSource } from "../workspace/files.ts";
import { fromFragment } from "../workspace/link.ts";
import { NO_PROPERTIES, SettingsSchema, type Source, type Workspace } from "../workspace/workspace.ts";

export async function workspaceOf(host: HTMLElement): Promise<Workspace> {
  const link = host.getAttribute("link");
  if (link !== null) return fromFragment(link.replace(/^[^#]*#/, ""));
  const [program, props = NO_PROPERTIES, old] = await Promise.all(
    ["program", "props", "old"].map((name) => source(host, name)),
  );
  if (!program)
    throw new Error('Give <rungproof-check> a program: a URL in `program`, or a child with slot="program".');

  const number = (name: string) => (host.hasAttribute(name) ? Number(host.getAttribute(name)) : undefined);
  const settings = v.safeParse(SettingsSchema, {
    engine: host.getAttribute("engine") ?? undefined,
    unwind: number("unwind"),
    watchdog: host.hasAttribute("watchdog"),
    scan_budget: number("scan-budget"),
    timeout: number("timeout"),
  });
  if (!settings.success) {
    const [issue] = settings.issues;
    throw new Error(`The attribute ${v.getDotPath(issue)?.replace("_", "-")} cannot be used. ${issue.message}.`);
  }
  return { program, props, old, settings: settings.output };
}

async function source(host: HTMLElement, name: string): Promise<Source | undefined> {
  const url = host.getAttribute(name);
  if (url === null) {
    const text = host.querySelector(`[slot="${name}"]`)?.textContent;
    return typeof text === "string" ? { name: name === "props" ? NO_PROPERTIES.name : name, text } : undefined;
  }
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error(`${url} could not be fetched${response ? `: status ${response.status}` : ""}.`);
  return readSource(new File([await response.blob()], new URL(response.url).pathname.split("/").at(-1) || name));
}
