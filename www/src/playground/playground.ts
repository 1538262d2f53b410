// What the full page adds to a bench: examples, files, links, and work that is never lost.

import { effect, signal } from "@preact/signals";
import { eagerVerifier, messageOf, newVerifier } from "../core.ts";
import { Bench } from "../model/bench.ts";
import { EXAMPLES, type Example, loadExample } from "../workspace/examples.ts";
import { isPropertyFile, readSource } from "../workspace/files.ts";
import { fromFragment } from "../workspace/link.ts";
import * as storage from "../workspace/storage.ts";
import { BLANK, DEFAULT_SETTINGS, NO_PROPERTIES, titleOf, type Workspace } from "../workspace/workspace.ts";

const SAVE_MS = 150;

export interface Notice {
  text: string;
  isError?: boolean;
  action?: { label: string; run: () => void } | undefined;
}

export class Playground {
  readonly bench = new Bench(eagerVerifier(), newVerifier());
  readonly notice = signal<Notice | undefined>(undefined);
  readonly recent = signal<storage.Recent[]>([]);
  /** Where the work in hand is saved. */
  #slot = storage.EXAMPLE_SLOT;
  #opened: Workspace | undefined;
  #unsaved: { slot: string; workspace: Workspace } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  async start(): Promise<void> {
    effect(() => this.#onChange(this.bench.workspace.value));
    addEventListener("hashchange", () => this.#followLink());
    document.addEventListener("visibilitychange", () => this.#save());
    if (await this.#followLink()) return;
    // The first example is fetched while the store opens.
    const [restored] = await Promise.all([
      storage.restore().catch(() => undefined),
      EXAMPLES[0] && loadExample(EXAMPLES[0]).catch(() => undefined),
    ]);
    const isExample = restored?.slot === storage.EXAMPLE_SLOT;
    if (restored)
      this.#open(
        restored.workspace,
        isExample || restored.isOwn ? restored.slot : storage.newSlot(),
        !isExample && !restored.isOwn,
      );
    else if (EXAMPLES[0]) await this.openExample(EXAMPLES[0]);
  }

  /** Runs something that may fail, and says why if it does. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.notice.value = { text: messageOf(error), isError: true };
    }
  }

  openExample(example: Example): Promise<void> {
    return this.attempt(async () => this.#replace(await loadExample(example), storage.EXAMPLE_SLOT));
  }

  openRecent(slot: string): Promise<void> {
    return this.attempt(async () => {
      await this.#save();
      const workspace = await storage.load(slot);
      if (!workspace) throw new Error("That work can no longer be read.");
      this.#replace(workspace, slot);
    });
  }

  openBlank(): void {
    this.#replace(BLANK, storage.EXAMPLE_SLOT);
  }

  openFiles(files: File[]): Promise<void> {
    return this.attempt(async () => {
      const sources = await Promise.all(files.map(readSource));
      const [programs, props] = [sources.filter((it) => !isPropertyFile(it)), sources.filter(isPropertyFile)];
      if (programs.length > 1 || props.length > 1)
        throw new Error("Open one program and one property file at a time. Compare opens a second version.");
      if (sources.length === 0) return;
      const now = this.bench.workspace.peek();
      // An example's properties and settings would not suit the user's own program.
      const kept = programs[0] && now.story ? { props: NO_PROPERTIES, settings: DEFAULT_SETTINGS } : now;
      const workspace = { program: programs[0] ?? now.program, props: props[0] ?? kept.props, settings: kept.settings };
      this.#replace(programs[0] ? workspace : { ...workspace, old: now.old }, storage.newSlot());
    });
  }

  async #followLink(): Promise<boolean> {
    const fragment = location.hash.slice(1);
    if (fragment === "") return false;
    // Once the work is edited the link no longer describes it, and a reload must not undo the edits.
    history.replaceState(null, "", location.pathname + location.search);
    let isOpened = false;
    await this.attempt(async () => {
      this.#replace(await fromFragment(fragment), storage.newSlot());
      isOpened = true;
    });
    return isOpened;
  }

  #replace(workspace: Workspace, slot: string): void {
    const [left, leftSlot] = [this.bench.workspace.peek(), this.#slot];
    this.#open(workspace, slot);
    const action = { label: "Go back to it", run: () => this.#replace(left, leftSlot) };
    const wasOwn = leftSlot !== storage.EXAMPLE_SLOT && leftSlot !== slot;
    this.notice.value = wasOwn ? { text: `Your work on ${titleOf(left)} is kept under Recent.`, action } : undefined;
  }

  /** Another tab's work is copied to a slot of this tab's only once it is edited. */
  #open(workspace: Workspace, slot: string, isCopy = false): void {
    void this.#save();
    this.#opened = undefined;
    this.bench.open(workspace);
    [this.#slot, this.#opened] = [slot, this.bench.workspace.peek()];
    if (!isCopy) this.#unsaved = { slot, workspace: this.#opened };
    void this.#save();
  }

  #onChange(workspace: Workspace): void {
    if (this.#opened === undefined || workspace === this.#opened) return;
    const isEdited =
      workspace.program !== this.#opened.program ||
      workspace.props !== this.#opened.props ||
      workspace.old !== this.#opened.old;
    if (isEdited && this.#slot === storage.EXAMPLE_SLOT) this.#slot = storage.newSlot();
    this.#unsaved = { slot: this.#slot, workspace };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), SAVE_MS);
  }

  async #save(): Promise<void> {
    const unsaved = this.#unsaved;
    this.#unsaved = undefined;
    try {
      if (unsaved) await storage.save(unsaved.slot, unsaved.workspace);
      this.recent.value = (await storage.listRecent()).filter(({ slot }) => slot !== storage.EXAMPLE_SLOT);
    } catch {
      if (unsaved && unsaved.slot !== storage.EXAMPLE_SLOT) {
        this.notice.value = {
          text: "This browser will not store your work, so a reload would lose it. Save the files under Export.",
          isError: true,
        };
      }
    }
  }
}
