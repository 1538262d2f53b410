// The web worker.

import init from "../generated/rungproof.js";
import { serve } from "./service.js";

const answer = serve(init(), (reply) => postMessage(reply));
addEventListener("message", (event) => answer(event.data));
