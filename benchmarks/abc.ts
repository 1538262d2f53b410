// One property at a time, beside ABC on the exported circuit.

import { execFile, execFileSync } from "node:child_process";
import type { Verdict } from "../www/package/src/index.ts";
import { CAP_SECONDS, type Case, COMMAND, FOLDER, geometricMean, isDecided, native, row, timed } from "./workloads.ts";

const CIRCUIT = `${FOLDER}/property.aig`;
const SCRIPTS = ["scorr; pdr", "bmc3"].map((script) => ["-c", `read ${CIRCUIT}; ${script}`]);
/** Only cases whose names match are run. */
const CHOSEN = new RegExp(process.env.MATCH ?? "");
const CAP = Number(process.env.ABC_CAP ?? CAP_SECONDS);

function verdictOf(output: string): Verdict | undefined {
  if (/was asserted in frame/.test(output)) return "violated";
  return /Property proved|Explored all reachable states/.test(output) ? "safe" : undefined;
}

/** Runs both scripts at once, each on a core, and stops at the first answer. A quick one is timed again alone. */
async function abc(): Promise<{ verdict: Verdict; seconds: number } | undefined> {
  const [started, racing] = [performance.now(), new AbortController()];
  const attempt = (args: string[]) =>
    new Promise<{ verdict: Verdict; seconds: number; args: string[] }>((resolve, reject) => {
      execFile(
        "berkeley-abc",
        args,
        { signal: racing.signal, timeout: CAP * 1000, killSignal: "SIGKILL" },
        (_, output) => {
          const verdict = verdictOf(output);
          if (verdict) resolve({ verdict, args, seconds: (performance.now() - started) / 1000 });
          else reject();
        },
      );
    });
  const first = await Promise.any(SCRIPTS.map(attempt)).catch(() => undefined);
  racing.abort();
  return first && first.seconds < 0.3 ? { ...first, seconds: timed("berkeley-abc", first.args).seconds } : first;
}

export async function againstAbc(cases: Case[]): Promise<void> {
  const compared: { ours: number; theirs: number }[] = [];
  let [properties, decided] = [0, 0];
  row("Case", "Property", "rungproof (s)", "Less reading (s)", "ABC (s)");
  for (const workload of cases.filter(({ name }) => CHOSEN.test(name))) {
    for (const id of Object.keys(workload.properties)) {
      const { seconds, report } = native(workload, "--property", id, "--no-review");
      execFileSync(
        COMMAND,
        ["export", workload.program, "--props", workload.props, ...workload.args, "--property", id, "--aiger", CIRCUIT],
        { stdio: "ignore" },
      );
      const [theirs, own] = [await abc(), report.properties[0]];
      const isReached = (own?.verdict === "violated") !== (own?.kind === "reachable");
      properties++;
      decided += Number(isDecided(workload, report));
      if (theirs && own?.verdict !== "unknown" && isReached !== (theirs.verdict === "violated"))
        throw new Error(`${workload.name}: ABC disagrees on ${id}.`);
      if (theirs) compared.push({ ours: seconds, theirs: theirs.seconds });
      row(workload.name, id, seconds, seconds - (report.statistics.stages.read ?? 0), theirs?.seconds ?? "undecided");
    }
  }
  const slow = compared.filter(({ theirs }) => theirs > 0.1);
  console.log();
  row("Decided by rungproof, and by ABC", `${decided} and ${compared.length} of ${properties}`);
  row("Times faster, geometric mean", geometricMean(compared.map(({ ours, theirs }) => theirs / ours)));
  row(
    `Over 3 times slower, of the ${slow.length} where ABC takes over 0.1 s`,
    String(slow.filter(({ ours, theirs }) => ours > 3 * theirs).length),
  );
  row("Worst ratio there", Math.max(...slow.map(({ ours, theirs }) => ours / theirs)));
}
