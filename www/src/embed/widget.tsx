// The compact verifier inside an embed. All on a page share one worker.

import { effect } from "@preact/signals";
import { render, type VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf, newVerifier } from "../core.ts";
import { Editor } from "../editor/editor.tsx";
import { Bench } from "../model/bench.ts";
import { ProgramPane } from "../program/program-pane.tsx";
import { ResultsPane } from "../results/results-pane.tsx";
import embedStyles from "../styles/embed.css?inline";
import sharedStyles from "../styles/shared.css?inline";
import { TracePane } from "../trace/trace-pane.tsx";
import { useAnswer } from "../ui/hooks.ts";
import { toFragment } from "../workspace/link.ts";
import { workspaceOf } from "./attributes.ts";

const verifier = newVerifier();
const styles = new CSSStyleSheet();
styles.replaceSync(sharedStyles + embedStyles);
/** This module is built into the site's assets folder. */
const PLAYGROUND = import.meta.url.replace(/assets\/[^/]*$/, "");

export async function mount(host: HTMLElement): Promise<void> {
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  try {
    const bench = new Bench(verifier, verifier);
    bench.open(await workspaceOf(host));
    effect(() => {
      const verdict = bench.fresh.value?.verdict;
      if (verdict) host.setAttribute("verdict", verdict);
      else host.removeAttribute("verdict");
    });
    render(<Widget bench={bench} />, root);
  } catch (error) {
    render(
      <div class="widget">
        <p role="alert" class="empty bad">
          {messageOf(error)}
        </p>
      </div>,
      root,
    );
  }
}

function Widget({ bench }: { bench: Bench }): VNode {
  const [isEditing, setEditing] = useState(false);
  const workspace = bench.workspace.value;
  const fragment = useAnswer(() => toFragment(workspace).catch(() => ""), [workspace]);
  return (
    <div class="widget">
      <ProgramPane bench={bench} />
      <ResultsPane bench={bench} />
      {bench.viewer.trace.value && <TracePane bench={bench} />}
      <details class="block" onToggle={({ currentTarget }) => setEditing(currentTarget.open)}>
        <summary>Edit the properties</summary>
        {isEditing && <Editor bench={bench} file="props" />}
      </details>
      <a href={`${PLAYGROUND}#${fragment ?? ""}`} target="_blank" rel="noopener">
        Open in the rungproof playground
      </a>
    </div>
  );
}
