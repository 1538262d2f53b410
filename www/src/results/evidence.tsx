// What stands behind one verdict.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Place, PropertyResult } from "../core.ts";
import type { Bench } from "../model/bench.ts";
import { deferred } from "../ui/deferred.tsx";
import { Story } from "./story.tsx";

const RuleOut = deferred(async () => (await import("../suggestions/rule-out.tsx")).RuleOut);

const DRIVERS = {
  input: "an input",
  plant: "moved by the plant",
  written: "written in the scan",
  parameter: "a parameter",
  constant: "never written",
};

export function PlaceLink({ bench, place }: { bench: Bench; place: Place }): VNode {
  return (
    <button type="button" class="link" onClick={() => bench.reveal(place.location, place.instance)}>
      {place.title}
    </button>
  );
}

export function Evidence({ bench, property }: { bench: Bench; property: PropertyResult }): VNode {
  const { description, notes, explanation, fault, suspects, proof, variables, engine, seconds, waits } = property;
  const [isDoubted, setDoubted] = useState(false);
  const canDoubt =
    property.verdict === "violated" && property.trace && bench.verification.report.value?.job === "check";
  return (
    <div class="evidence">
      {description && ![property.claim, property.justification].includes(description) && (
        <p class="muted">{description}</p>
      )}
      {property.justification && <p class="muted">Justification: {property.justification}</p>}
      {notes.map(({ text, kind }) => (
        <p key={text} class={kind === "advice" ? "" : "caution"}>
          {text}
        </p>
      ))}
      <Story bench={bench} trace={property.trace} sentences={explanation} full={property.full_explanation} />
      {waits && waits.length > 0 && (
        <ul class="waits" aria-label="What each part waits for">
          {waits.map(({ text, place }) => (
            <li key={text}>
              {text} <PlaceLink bench={bench} place={place} />
            </li>
          ))}
        </ul>
      )}
      {fault && (
        <p class="places">
          It happens at <PlaceLink bench={bench} place={fault} />
        </p>
      )}
      {suspects.length > 0 && (
        <p class="places">
          Suspects, likeliest first:
          {suspects.slice(0, 3).map((place) => (
            <PlaceLink key={place.title} bench={bench} place={place} />
          ))}
        </p>
      )}
      {variables.length > 0 && (
        <p class="muted">
          {variables
            .slice(0, 8)
            .map(({ name, driver }) => `${name} is ${DRIVERS[driver]}`)
            .join("; ")}
          .
        </p>
      )}
      {canDoubt && (
        <p>
          <button type="button" aria-expanded={isDoubted} onClick={() => setDoubted(!isDoubted)}>
            That cannot happen
          </button>
        </p>
      )}
      {canDoubt && isDoubted && <RuleOut bench={bench} property={property} onDone={() => setDoubted(false)} />}
      {proof?.ways_back && proof.ways_back.length > 0 && (
        <details open>
          <summary>The ways back, the nearest to the goal first</summary>
          <ul class="assumptions" aria-label="Ways back">
            {proof.ways_back.map((way) => (
              <li key={way}>{way}</li>
            ))}
          </ul>
        </details>
      )}
      {engine && (
        <details>
          <summary>{proof ? "The proof" : "How it was found"}</summary>
          <p>
            Engine: {engine}, after {seconds.toFixed(2)} s.{" "}
            {proof &&
              (engine === "arithmetic"
                ? "The proof was checked again by a separate checker, on the scan written as inequalities."
                : "The proof was checked again on the unreduced circuit.")}
            {property.trace && "The run was replayed on the interpreter."}
            {proof && proof.lemmas.length > 0 && ` It builds on ${proof.lemmas.join(", ")}.`}
          </p>
          {proof &&
            (proof.invariant.length > 0 ? (
              <pre>{proof.invariant.join("\n")}</pre>
            ) : (
              !proof.ways_back?.length && <p>It needs no invariant beyond the property itself.</p>
            ))}
        </details>
      )}
    </div>
  );
}
