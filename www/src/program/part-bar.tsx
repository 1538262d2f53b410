// What can be done with the chosen part of a diagram.

import type { ChangeSpec, Text } from "@codemirror/state";
import type { VNode } from "preact";
import type { Part } from "../core.ts";
import type { Bench } from "../model/bench.ts";
import { Action, submitted } from "../ui/controls.tsx";
import { force, negate, relabel } from "./what-if.ts";

export function PartBar({ bench, part }: { bench: Bench; part: Part | undefined }): VNode {
  const { program } = bench;
  // Until the drawing has caught up with the text, a part's place in that text is not known.
  const isBehind = bench.viewer.drawn.value !== program.source.value;
  const edit = (change: (doc: Text, part: Part) => ChangeSpec) => {
    if (!part || isBehind) return;
    program.change(change(program.state.doc, part));
    bench.verify();
  };
  const rename = (event: Event) => {
    const label = submitted(event)("label");
    if (label !== "") edit((doc, part) => relabel(doc, part, label));
  };
  const showSource = () => {
    bench.reveal("program", part?.range);
    bench.chosenView.value = "source";
  };
  return (
    <div class="strip foot">
      {part ? (
        <strong class="clipped">{part.description}</strong>
      ) : (
        <span class="muted clipped">Click a contact or a preset to try a what-if.</span>
      )}
      {part?.edit === "contact" && (
        <>
          <Action onClick={() => edit(negate)}>Negate</Action>
          <Action onClick={() => edit((doc, part) => force(doc, part, true))}>Bypass</Action>
          <Action onClick={() => edit((doc, part) => force(doc, part, false))}>Hold open</Action>
        </>
      )}
      {part?.edit === "value" && (
        <form class="inline" key={`${part.range.offset} ${part.label}`} onSubmit={rename}>
          <input name="label" aria-label="New value" defaultValue={part.label} size={10} />
          <button type="submit">Change</button>
        </form>
      )}
      {part && <Action onClick={showSource}>Show in source</Action>}
      <span class="spacer" />
      {program.canUndo.value && <Action onClick={() => [program.undo(), bench.verify()]}>Undo</Action>}
    </div>
  );
}
