// The playground page.

import { X } from "lucide-preact";
import { render, type VNode } from "preact";
import { ProgramPane } from "../program/program-pane.tsx";
import { PropertiesPane } from "../properties/properties-pane.tsx";
import { ResultsPane } from "../results/results-pane.tsx";
import { TracePane } from "../trace/trace-pane.tsx";
import { Action, IconButton } from "../ui/controls.tsx";
import { Playground } from "./playground.ts";
import { Toolbar } from "./toolbar.tsx";
import "../styles/shared.css";
import "../styles/playground.css";

const playground = new Playground();

function Page(): VNode {
  const { bench, notice } = playground;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <>
      <Toolbar playground={playground} />
      <main>
        {notice.value && (
          <div role="alert" class={notice.value.isError ? "notice error" : "notice"}>
            <span>{notice.value.text}</span>
            {notice.value.action && <Action onClick={notice.value.action.run}>{notice.value.action.label}</Action>}
            <IconButton icon={X} label="Dismiss" onClick={dismiss} />
          </div>
        )}
        <div class="side">
          <ProgramPane bench={bench} />
          <PropertiesPane bench={bench} />
        </div>
        <div class="side">
          <ResultsPane bench={bench} />
          <TracePane bench={bench} />
        </div>
      </main>
    </>
  );
}

addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  void playground.openFiles([...event.dataTransfer.files]);
});

// A worker starts loading only once this thread yields, and the first job should not wait for the editors.
await playground.start();
render(<Page />, document.body);
// The offline copy is fetched once the first verdict no longer competes with it.
setTimeout(() => navigator.serviceWorker?.register("./sw.js").catch(() => {}), 1000);
