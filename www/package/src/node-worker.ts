// The worker thread for Node.

import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";
import init from "../generated/rungproof.js";
import { serve } from "./service.js";

const bytes = readFile(new URL("../generated/rungproof_bg.wasm", import.meta.url));
parentPort?.on(
  "message",
  serve(init({ module_or_path: bytes }), (reply) => parentPort?.postMessage(reply)),
);
