// What the user works on, and the versioned form in which links and storage hold it.

import * as v from "valibot";

export const ENGINES = { auto: "Automatic", bmc: "BMC", "k-induction": "k-induction", pdr: "PDR" } as const;

/** The core refuses larger files, so the page does not read them either. */
export const LARGEST_FILE = 128 * 2 ** 20;

const whole = (most: number) => v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(most));

export const MOST = { unwind: 1_000_000, scan_budget: 1_000_000, timeout: 86_400 } as const;

export const SettingsSchema = v.object({
  engine: v.optional(v.picklist(Object.keys(ENGINES) as (keyof typeof ENGINES)[]), "auto"),
  unwind: v.optional(whole(MOST.unwind), 20),
  watchdog: v.optional(v.boolean(), false),
  scan_budget: v.optional(whole(MOST.scan_budget), 8),
  timeout: v.optional(whole(MOST.timeout), 30),
});

const SourceSchema = v.object({
  name: v.string(),
  text: v.string(),
  /** The file as it was opened, until it is edited: a report then gives the hash of the file on disk. */
  bytes: v.optional(v.instance(Uint8Array)),
});

export const WorkspaceSchema = v.object({
  program: SourceSchema,
  props: SourceSchema,
  /** The version that the program is compared with. */
  old: v.optional(SourceSchema),
  settings: SettingsSchema,
  /** Only examples have one. */
  story: v.optional(v.object({ title: v.string(), lines: v.array(v.string()) })),
});

export type Settings = v.InferOutput<typeof SettingsSchema>;
export type Source = v.InferOutput<typeof SourceSchema>;
export type Workspace = v.InferOutput<typeof WorkspaceSchema>;

export const DEFAULT_SETTINGS: Settings = v.parse(SettingsSchema, {});
export const NO_PROPERTIES: Source = { name: "props.yaml", text: "" };
export const BLANK: Workspace = {
  program: { name: "program.txt", text: "" },
  props: NO_PROPERTIES,
  settings: DEFAULT_SETTINGS,
};

export function titleOf({ story, program }: Workspace): string {
  return story?.title ?? program.name;
}

export function characters({ program, props, old }: Workspace): number {
  return program.text.length + props.text.length + (old?.text.length ?? 0);
}
