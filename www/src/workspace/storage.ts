// All that the page keeps between visits: the latest workspaces, in IndexedDB, and which of them this tab shows.

import { createStore, delMany, get, set, update } from "idb-keyval";
import * as v from "valibot";
import { readSource } from "./files.ts";
import { titleOf, type Workspace, WorkspaceSchema } from "./workspace.ts";

const FORMAT_VERSION = 1;
const MOST_KEPT = 20;
const INDEX = "recent";
const TAB_KEY = "rungproof.slot";

/** Untouched examples share one slot, so that browsing them never pushes out the user's own work. */
export const EXAMPLE_SLOT = "example";

const SavedSchema = v.object({ format_version: v.literal(FORMAT_VERSION), workspace: WorkspaceSchema });

export interface Recent {
  slot: string;
  title: string;
  savedAt: number;
}

const store = createStore("rungproof", "workspaces");

export function newSlot(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

export async function save(slot: string, workspace: Workspace): Promise<void> {
  sessionStorage.setItem(TAB_KEY, slot);
  const entry = { slot, title: titleOf(workspace), savedAt: Date.now() };
  let dropped: Recent[] = [];
  const putFirst = (recent: Recent[] = []) => {
    const all = [entry, ...recent.filter((other) => other.slot !== slot)];
    dropped = all.splice(MOST_KEPT);
    return all;
  };
  await Promise.all([
    set(slot, { format_version: FORMAT_VERSION, workspace: packed(workspace) }, store),
    update(INDEX, putFirst, store),
  ]);
  await delMany(
    dropped.map((old) => old.slot),
    store,
  );
}

/** An opened program is stored as a file, which the browser writes without holding up the page. */
function packed(workspace: Workspace): object {
  const { bytes, name } = workspace.program;
  return bytes ? { ...workspace, program: new File([bytes as BlobPart], name) } : workspace;
}

export async function load(slot: string): Promise<Workspace | undefined> {
  const stored = await get(slot, store);
  if (stored?.workspace?.program instanceof File) stored.workspace.program = await readSource(stored.workspace.program);
  const saved = v.safeParse(SavedSchema, stored);
  return saved.success ? saved.output.workspace : undefined;
}

/** The latest first. */
export async function listRecent(): Promise<Recent[]> {
  return (await get<Recent[]>(INDEX, store)) ?? [];
}

/** What this tab showed before a reload, else the latest of any tab. Only its own slot may be written again. */
export async function restore(): Promise<{ workspace: Workspace; slot: string; isOwn: boolean } | undefined> {
  const ownSlot = sessionStorage.getItem(TAB_KEY) ?? undefined;
  const slot = ownSlot ?? (await listRecent())[0]?.slot;
  const workspace = slot === undefined ? undefined : await load(slot);
  return workspace && slot !== undefined ? { workspace, slot, isOwn: slot === ownSlot } : undefined;
}
