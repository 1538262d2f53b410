// A workspace at work: its files, its report and its run. The playground and the embed each have one.

import { batch, computed, effect, signal } from "@preact/signals";
import type { FileId, PropertyResult, Report, TextRange, Trace, Verifier } from "../core.ts";
import { characters, DEFAULT_SETTINGS, type Source, type Workspace } from "../workspace/workspace.ts";
import { Document } from "./document.ts";
import { Verification } from "./verification.ts";
import { Viewer } from "./viewer.ts";

const DEBOUNCE_MS = 250;
/** A larger program is verified again only when asked. */
const LARGEST_LIVE = 6 * 2 ** 20;

export type ProgramView = "diagram" | "source" | "body" | "old";

/** A place that every view shows. `offset` counts bytes of UTF-8. */
export interface Spot {
  file: FileId;
  offset: number;
  /** Absent if the editor itself chose the place. */
  range?: TextRange | undefined;
}

export class Bench {
  readonly program = new Document();
  readonly props = new Document();
  readonly old = new Document();
  readonly isComparing = signal(false);
  readonly settings = signal(DEFAULT_SETTINGS);
  readonly story = signal<Workspace["story"]>(undefined);
  readonly verification: Verification;
  readonly viewer: Viewer;
  /** Undefined until the user chooses: then the diagram, if there is one. */
  readonly chosenView = signal<ProgramView | undefined>(undefined);
  readonly spot = signal<Spot | undefined>(undefined);
  /** The id of the property whose evidence is open. */
  readonly selected = signal<string | undefined>(undefined);
  #timer: ReturnType<typeof setTimeout> | undefined;
  #current: Workspace | undefined;

  readonly workspace = computed<Workspace>(() => ({
    program: this.program.source.value,
    props: this.props.source.value,
    old: this.isComparing.value ? this.old.source.value : undefined,
    settings: this.settings.value,
    story: this.story.value,
  }));

  /** The report, if it is complete and is for the text as it stands. */
  readonly fresh = computed(() =>
    this.verification.subject.value === this.workspace.value ? this.verification.report.value : undefined,
  );

  readonly view = computed<ProgramView>(() => {
    const chosen = this.chosenView.value;
    const hasDiagram = this.viewer.outline.value?.sheets.length !== 0;
    if (chosen === undefined || chosen === "diagram") return hasDiagram ? "diagram" : "source";
    return chosen === "old" && !this.isComparing.value ? "source" : chosen;
  });

  constructor(verifier: Verifier, viewer: Verifier) {
    this.verification = new Verification(verifier, verifier === viewer);
    this.viewer = new Viewer(viewer);
    effect(() => this.#onEdit(this.workspace.value));
    this.fresh.subscribe((report) => report && this.#onReport(report));
  }

  open({ program, props, old, settings, story }: Workspace): void {
    batch(() => {
      this.program.open(program);
      this.props.open(props);
      this.compareWith(old);
      this.settings.value = settings;
      this.story.value = story;
      this.chosenView.value = program.text === "" ? "source" : undefined;
      this.spot.value = this.selected.value = this.verification.report.value = this.viewer.outline.value = undefined;
    });
    this.viewer.show(undefined);
    this.verify();
  }

  compareWith(old: Source | undefined): void {
    batch(() => {
      this.old.open(old ?? { name: "", text: "" });
      this.isComparing.value = old !== undefined;
    });
  }

  verify(job: "verify" | "cover" = "verify"): void {
    clearTimeout(this.#timer);
    const workspace = this.workspace.peek();
    if (workspace.program.text === "" && workspace.props.text === "") this.verification.clear();
    else void this.verification.run(workspace, job);
    if (workspace !== this.#current || this.viewer.failure.peek()) void this.viewer.open(workspace);
    this.#current = workspace;
  }

  select(id: string | undefined, trace: Trace | undefined): void {
    this.selected.value = id;
    this.viewer.show(trace);
  }

  /** Shows a place, in the view that is open if it can. */
  reveal(file: FileId | undefined, range: TextRange | undefined): void {
    if (!file || !range) return;
    this.spot.value = { file, offset: range.offset, range };
    if (file === "old") this.chosenView.value = "old";
    else if (file === "program" && this.view.peek() === "old") this.chosenView.value = undefined;
  }

  #onEdit(workspace: Workspace): void {
    clearTimeout(this.#timer);
    if (this.#current === undefined) return;
    if (characters(workspace) <= LARGEST_LIVE) this.#timer = setTimeout(() => this.verify(), DEBOUNCE_MS);
  }

  #onReport({ properties, coverage }: Report): void {
    const isViolation = (property: PropertyResult) => property.verdict === "violated";
    const last = properties.find(({ id }) => id === this.selected.peek());
    const chosen =
      (last && isViolation(last) ? last : properties.find(isViolation)) ??
      last ??
      properties.find(({ vacuous, verdict }) => vacuous || verdict !== "safe") ??
      properties.find(({ trace }) => trace) ??
      properties.find(({ built_in }) => !built_in);
    if (this.viewer.isOwn.peek() && !coverage) this.selected.value = chosen?.id;
    else this.select(chosen?.id, chosen?.trace ?? coverage?.tests[0]);
  }
}
