import { messageOf } from "../core.ts";
import { historyOf } from "../editor/history.ts";
import type { Bench } from "../model/bench.ts";
import { PropertyFile } from "./property-file.ts";

/** Undefined if the file cannot be read. */
export function readProperties(bench: Bench): PropertyFile | undefined {
  try {
    return new PropertyFile(bench.props.source.value.text);
  } catch {
    return undefined;
  }
}

/** Makes one change that can be undone, and verifies again. Gives the reason if it cannot. */
export function editProperties(bench: Bench, change: (file: PropertyFile) => void): string | undefined {
  try {
    const file = new PropertyFile(bench.props.source.peek().text);
    change(file);
    historyOf(bench.props).replaceAll(file.toString());
    bench.verify();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
