// The verifier, in a worker that the site's own bundle starts.

import { startWorker, Verifier } from "../package/src/index.ts";
import workerUrl from "../package/src/worker.ts?worker&url";

export type * from "../package/src/index.ts";

export function newVerifier(): Verifier {
  return new Verifier({ createWorker: () => startWorker(new URL(workerUrl, import.meta.url)) });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
