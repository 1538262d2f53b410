// The buttons that edit the program from its diagram.

import type { ChangeSpec, Text } from "@codemirror/state";
import type { VNode } from "preact";
import type { Part } from "../core.ts";
import { historyOf } from "../editor/history.ts";
import type { Bench } from "../model/bench.ts";
import { Action } from "../ui/controls.tsx";
import { submitted } from "../ui/forms.ts";
import { force, negate, relabel } from "./what-if.ts";

export function WhatIfs({ bench, part }: { bench: Bench; part: Part }): VNode {
  const edit = (change: (doc: Text) => ChangeSpec) => {
    // Until the drawing has caught up with the text, a part's place in that text is not known.
    if (bench.viewer.drawn.peek() !== bench.program.source.peek()) return;
    const edits = historyOf(bench.program);
    edits.change(change(edits.state.doc));
    bench.verify();
  };
  const rename = (event: Event) => {
    const label = submitted(event)("label");
    if (label !== "") edit((doc) => relabel(doc, part, label));
  };
  return (
    <>
      {part.edit === "contact" && (
        <>
          <Action onClick={() => edit((doc) => negate(doc, part))}>Negate</Action>
          <Action onClick={() => edit((doc) => force(doc, part, true))}>Bypass</Action>
          <Action onClick={() => edit((doc) => force(doc, part, false))}>Hold open</Action>
        </>
      )}
      {part.edit === "value" && (
        <form class="inline" key={`${part.range.offset} ${part.label}`} onSubmit={rename}>
          <input name="label" aria-label="New value" defaultValue={part.label} size={10} />
          <button type="submit">Change</button>
        </form>
      )}
    </>
  );
}

export function Undo({ bench }: { bench: Bench }): VNode {
  return <Action onClick={() => [historyOf(bench.program).undo(), bench.verify()]}>Undo</Action>;
}
