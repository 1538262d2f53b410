// Programs whose verdicts rest on how long their timers are. Each property's id starts with its verdict.

import { readdirSync, readFileSync } from "node:fs";
import type { Verdict } from "../www/package/src/index.ts";
import { type Case, isDecided, median, native, row } from "./workloads.ts";

const FOLDER = "benchmarks/timers";

function read(name: string): Case {
  const props = `${FOLDER}/${name}.yaml`;
  const ids = readFileSync(props, "utf8").matchAll(/id: ((safe|violated)_\d+)/g);
  const properties = Object.fromEntries([...ids].map(([, id, verdict]) => [id, { verdict: verdict as Verdict }]));
  return { name, program: `${FOLDER}/${name}.st`, props, args: [], properties };
}

export function timedPrograms(): void {
  const names = readdirSync(FOLDER).filter((file) => file.endsWith(".st"));
  const times: number[] = [];
  let count = 0;
  row("Program", "Property", "Time (s)");
  for (const workload of names.map((file) => read(file.slice(0, -".st".length)))) {
    for (const id of Object.keys(workload.properties)) {
      const { seconds, report } = native(workload, "--property", id, "--no-review");
      count++;
      if (isDecided(workload, report)) times.push(seconds);
      row(workload.name, id, isDecided(workload, report) ? seconds : "undecided");
    }
  }
  console.log();
  row("Decided", `${times.length} of ${count}`);
  row("Their median and longest time (s)", median(times), Math.max(...times));
}
