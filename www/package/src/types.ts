// What the package exports on every platform.

export type * from "../generated/rungproof.js";
export { type Control, CrashError } from "./channel.js";
export { Session } from "./client.js";
