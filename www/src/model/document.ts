// One file being edited. Its history lives here, so an edit made from the diagram can be undone like a typed one.

import { history, isolateHistory, undo, undoDepth } from "@codemirror/commands";
import { type ChangeSpec, EditorState, type Text, type Transaction } from "@codemirror/state";
import { signal } from "@preact/signals";
import type { TextRange } from "../core.ts";
import type { Source } from "../workspace/workspace.ts";

export class Document {
  readonly source = signal<Source>({ name: "", text: "" });
  /** Rises when another file takes its place. */
  readonly edition = signal(0);
  readonly canUndo = signal(false);
  /** The editor that shows it, if one does. */
  onTransactions: ((transactions: readonly Transaction[]) => void) | undefined;
  #state: EditorState | undefined;

  /** Made on demand, as a very large file may never be edited. */
  get state(): EditorState {
    this.#state ??= EditorState.create({ doc: this.source.peek().text, extensions: history() });
    return this.#state;
  }

  get lineEnding(): string {
    return this.source.peek().text.includes("\r\n") ? "\r\n" : "\n";
  }

  open(source: Source): void {
    this.#state = undefined;
    this.onTransactions = undefined;
    this.source.value = source;
    this.canUndo.value = false;
    this.edition.value++;
  }

  readonly dispatch = (transactions: readonly Transaction[]): void => {
    this.#state = transactions.at(-1)?.state ?? this.#state;
    this.onTransactions?.(transactions);
    if (!transactions.some((transaction) => transaction.docChanged)) return;
    const { name } = this.source.peek();
    const { doc } = this.state;
    this.canUndo.value = undoDepth(this.state) > 0;
    this.source.value = { name, text: doc.sliceString(0, doc.length, this.lineEnding) };
  };

  change(changes: ChangeSpec): void {
    this.dispatch([this.state.update({ changes, annotations: isolateHistory.of("full") })]);
  }

  replaceAll(text: string): void {
    this.change({ from: 0, to: this.state.doc.length, insert: text });
  }

  undo(): void {
    undo({ state: this.state, dispatch: (transaction) => this.dispatch([transaction]) });
  }
}

export function positions(doc: Text, range: TextRange): { from: number; to: number } {
  const at = (line: number, column: number) => {
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(from + column - 1, to);
  };
  return { from: at(range.line, range.column), to: at(range.end_line, range.end_column) };
}
