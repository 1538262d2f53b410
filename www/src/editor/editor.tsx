// The editor of one of the bench's files.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Action } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import type { EditorProps } from "./view.tsx";

/** Building an editor for more would hold up the page. */
const LARGEST_SHOWN = 6 * 2 ** 20;
const LONGEST_PREVIEW = 4000;

const View = deferred(async () => (await import("./view.tsx")).View);

export function Editor({ bench, file }: EditorProps): VNode {
  const [wanted, setWanted] = useState<number>();
  const [edition, { text }] = [bench[file].edition.value, bench[file].source.peek()];
  if (text.length <= LARGEST_SHOWN || wanted === edition) {
    const preview = <pre class="editor preview">{text.slice(0, LONGEST_PREVIEW)}</pre>;
    return <View key={edition} bench={bench} file={file} placeholder={preview} />;
  }
  return (
    <div class="empty">
      <p>This file has {Math.round(text.length / 2 ** 20)} MB of text. An editor for it takes a moment to open.</p>
      <Action onClick={() => setWanted(edition)}>Show the text</Action>
    </div>
  );
}
