// One file of a workspace.

import { signal } from "@preact/signals";
import type { Source } from "../workspace/workspace.ts";

export class Document {
  readonly source = signal<Source>({ name: "", text: "" });
  /** Rises when another file takes its place. */
  readonly edition = signal(0);
  readonly canUndo = signal(false);

  get lineEnding(): string {
    return this.source.peek().text.includes("\r\n") ? "\r\n" : "\n";
  }

  open(source: Source): void {
    this.source.value = source;
    this.canUndo.value = false;
    this.edition.value++;
  }
}
