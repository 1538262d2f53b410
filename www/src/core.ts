// The verifier, in a worker that the site's own bundle starts.

import { startWorker, Verifier } from "../package/src/index.ts";
import workerUrl from "../package/src/worker.ts?worker&url";

export type * from "../package/src/index.ts";

const newWorker = (): Worker => startWorker(new URL(workerUrl, import.meta.url));

export function newVerifier(): Verifier {
  return new Verifier({ createWorker: newWorker });
}

/** Its worker loads the module before there is a job for it. */
export function eagerVerifier(): Verifier {
  const ready = [newWorker()];
  ready[0]?.addEventListener("error", () => ready.pop());
  return new Verifier({ createWorker: () => ready.pop() ?? newWorker() });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
