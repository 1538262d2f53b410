import type { VNode } from "preact";
import { Editor } from "../editor/editor.tsx";
import type { Bench, ProgramView } from "../model/bench.ts";
import { Tabs } from "../ui/controls.tsx";
import { Diagram } from "./diagram.tsx";
import { ScanBody } from "./scan-body.tsx";

export function ProgramPane({ bench }: { bench: Bench }): VNode {
  const view = bench.view.value;
  const tabs: [ProgramView, string][] = [
    ["source", "Source"],
    ["body", "Scan body"],
  ];
  if (bench.viewer.outline.value?.sheets.length !== 0) tabs.unshift(["diagram", "Diagram"]);
  if (bench.isComparing.value) tabs.push(["old", "Old version"]);
  const choose = (chosen: ProgramView) => {
    // The diagram hands over to the source for a place that it cannot show, but not when it is asked for by name.
    if (chosen === "diagram") bench.spot.value = bench.spot.value && { ...bench.spot.value, range: undefined };
    bench.chosenView.value = chosen;
  };
  return (
    <section class="pane program" aria-label="Program">
      <header>
        <Tabs label="Views of the program" tabs={tabs} chosen={view} onChoose={choose} />
        <span class="spacer" />
        <span class="muted clipped">{(view === "old" ? bench.old : bench.program).source.value.name}</span>
      </header>
      {view === "diagram" && <Diagram key={bench.program.edition.value} bench={bench} />}
      {view === "source" && <Editor key="program" bench={bench} file="program" />}
      {view === "body" && <ScanBody bench={bench} />}
      {view === "old" && <Editor key="old" bench={bench} file="old" />}
    </section>
  );
}
