// The edits to a document. They outlive its editor, and one made from the diagram is undone like a typed one.

import { history, isolateHistory, undo, undoDepth } from "@codemirror/commands";
import { type ChangeSpec, EditorState, type Text, type Transaction } from "@codemirror/state";
import type { TextRange } from "../core.ts";
import type { Document } from "../model/document.ts";

export class History {
  readonly document: Document;
  readonly edition: number;
  state: EditorState;
  /** The editor that shows it, if one does. */
  onTransactions: ((transactions: readonly Transaction[]) => void) | undefined;

  constructor(document: Document) {
    this.document = document;
    this.edition = document.edition.peek();
    this.state = EditorState.create({ doc: document.source.peek().text, extensions: history() });
  }

  readonly dispatch = (transactions: readonly Transaction[]): void => {
    this.state = transactions.at(-1)?.state ?? this.state;
    this.onTransactions?.(transactions);
    if (!transactions.some((transaction) => transaction.docChanged)) return;
    const [{ source, canUndo, lineEnding }, { doc }] = [this.document, this.state];
    canUndo.value = undoDepth(this.state) > 0;
    source.value = { name: source.peek().name, text: doc.sliceString(0, doc.length, lineEnding) };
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

const histories = new WeakMap<Document, History>();

/** Made on demand, as a very large file may never be edited. */
export function historyOf(document: Document): History {
  const known = histories.get(document);
  const current = known?.edition === document.edition.peek() ? known : new History(document);
  histories.set(document, current);
  return current;
}

export function positions(doc: Text, range: TextRange): { from: number; to: number } {
  const at = (line: number, column: number) => {
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(from + column - 1, to);
  };
  return { from: at(range.line, range.column), to: at(range.end_line, range.end_column) };
}
