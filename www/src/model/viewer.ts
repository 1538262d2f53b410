// The program as it is drawn and run, and the one scan cursor that drives every view of it.

import { batch, signal } from "@preact/signals";
import { type Moment, messageOf, type Outline, type Session, type Trace, type Verifier } from "../core.ts";
import type { Source, Workspace } from "../workspace/workspace.ts";
import { requestOf } from "./verification.ts";

const MOST_INPUTS_READ = 400;
const SIGNALS_KEPT_FIRST = 12;

export class Viewer {
  readonly session = signal<Session | undefined>(undefined);
  readonly outline = signal<Outline | undefined>(undefined);
  /** The text that the session was opened on. */
  readonly drawn = signal<Source | undefined>(undefined);
  readonly trace = signal<Trace | undefined>(undefined);
  /** Whether the trace is the user's own, from the simulator. */
  readonly isOwn = signal(false);
  readonly scan = signal(0);
  /** It follows `scan` as fast as the worker can. */
  readonly moment = signal<Moment | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  readonly verifier: Verifier;
  #opening = 0;
  #isSeeking = false;
  #isBehind = false;

  constructor(verifier: Verifier) {
    this.verifier = verifier;
  }

  async open(workspace: Workspace): Promise<void> {
    const opening = ++this.#opening;
    const previous = this.session.peek();
    this.session.value = undefined;
    void previous?.close();
    const session = await this.#guard(this.verifier.open(requestOf(workspace)));
    if (!session || opening !== this.#opening) return session?.close();
    this.#load(session);
    batch(() => {
      this.session.value = session;
      this.outline.value = session.outline;
      this.drawn.value = workspace.program;
    });
    // The user's own run is run again on the changed program.
    const own = this.isOwn.peek() ? this.trace.peek() : undefined;
    if (own && session.outline.period_ms !== undefined) await this.#branch(own.scans, {}, 0);
    void this.#follow();
  }

  show(trace: Trace | undefined): void {
    batch(() => {
      this.trace.value = trace;
      this.isOwn.value = false;
      this.scan.value = trace?.scans ?? 0;
    });
    this.#load(this.session.peek());
    void this.#follow();
  }

  seek(scan: number): void {
    const last = this.trace.peek()?.scans ?? 0;
    this.scan.value = Math.max(Math.min(1, last), Math.min(last, Math.round(scan)));
    void this.#follow();
  }

  /** Drops what follows the cursor, and runs on with these inputs. */
  async run(inputs: Record<string, string>, scans: number): Promise<boolean> {
    const trace = await this.#branch(this.scan.peek(), inputs, scans);
    if (trace) this.seek(trace.scans);
    return trace !== undefined;
  }

  async #branch(from: number, inputs: Record<string, string>, scans: number): Promise<Trace | undefined> {
    const watch =
      this.trace
        .peek()
        ?.signals.slice(0, SIGNALS_KEPT_FIRST)
        .map(({ name }) => name) ?? [];
    const trace = await this.#guard(this.session.peek()?.call("branch", from, inputs, scans, watch));
    if (!trace) return undefined;
    batch(() => {
      this.trace.value = trace;
      this.isOwn.value = true;
    });
    return trace;
  }

  #load(session: Session | undefined): void {
    void this.#guard(session?.call("load", this.trace.peek()));
  }

  /** Keeps one question in the worker at a time, so that scrubbing never builds a queue. */
  async #follow(): Promise<void> {
    this.#isBehind = true;
    if (this.#isSeeking) return;
    this.#isSeeking = true;
    while (this.#isBehind) {
      this.#isBehind = false;
      const inputs =
        this.outline
          .peek()
          ?.tags.filter((tag) => tag.reason)
          .slice(0, MOST_INPUTS_READ) ?? [];
      const names = [...inputs, ...(this.trace.peek()?.signals ?? [])].map(({ name }) => name);
      this.moment.value = await this.session
        .peek()
        ?.call("seek", this.scan.peek(), names)
        .catch(() => undefined);
    }
    this.#isSeeking = false;
  }

  async #guard<T>(call: Promise<T> | undefined): Promise<T | undefined> {
    try {
      const result = await call;
      this.failure.value = undefined;
      return result;
    } catch (error) {
      this.failure.value = messageOf(error);
      return undefined;
    }
  }
}
