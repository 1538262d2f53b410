//! What is known about one property.

use super::{Trace, Verdict, Waiver};
use crate::source::{Location, apply, plain_data};
use std::collections::BTreeMap;

/// A property, its verdict and the evidence.
#[apply(plain_data)]
pub struct PropertyResult {
    pub id: String,
    /// As in the property file, `equivalence` for an output that `diff` compares, or `comparability` for what it
    /// cannot compare.
    pub kind: String,
    pub verdict: Verdict,
    /// The verdict in plain words, such as "violated at scan 7,006 (1 min 10 s)".
    pub summary: String,
    /// What the property demands, in words.
    pub claim: String,
    /// The user's `description`, or else their `justification`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub justification: Option<String>,
    /// The requirement that it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirement: Option<String>,
    /// Its place in the cause-and-effect matrix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<MatrixCell>,
    /// Whether it is checked without being asked for.
    pub built_in: bool,
    /// Where it is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    /// The length of the trace, or the bound searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scans: Option<u64>,
    /// For a response with no bound: the least `max_scans` with which it would hold, if that is known. `trace` takes so long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst_scans: Option<u64>,
    /// The scenario that gave the verdict, if one gave a worse than that with no fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// The depth of the induction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<u32>,
    /// Whether it holds for a reason that makes it worthless. A note says which.
    pub vacuous: bool,
    /// Whether it fails the run, as it is vacuous, `vacuous` is denied and it is not waived.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub denied: bool,
    /// Why its verdict does not fail the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiver: Option<Waiver>,
    /// What to know beside the verdict.
    pub notes: Vec<Note>,
    /// Its variables, and what moves them.
    pub variables: Vec<VariableUse>,
    /// The indices of the report's `abstractions` that bear on it, the nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub abstractions: Vec<usize>,
    /// The run that violates it, or that reaches a wanted state. With the verdict `unknown`, it rests on abstracted parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
    /// The loop that hangs, the statement that faults or the assertion that fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Place>,
    /// The trace in a few plain sentences.
    pub explanation: Vec<Sentence>,
    /// The same with every change, and no cycle folded. Absent if `explanation` has it all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub full_explanation: Vec<Sentence>,
    /// At the end of a trap or a lasso, what each part of the program waits for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub waits: Vec<Wait>,
    /// Where a change would remove the violation, the likeliest first.
    pub suspects: Vec<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
    /// Seconds from the start of the job to this verdict.
    pub seconds: f64,
}

/// One cell of a cause-and-effect matrix.
#[apply(plain_data)]
pub struct MatrixCell {
    pub cause: String,
    pub effect: String,
    /// Such as `off until Reset`.
    pub demand: String,
}

/// A transition or a branch that is next in line, and does not go.
#[apply(plain_data)]
pub struct Wait {
    pub place: Place,
    /// Such as "Line 12 of Burner waits for Reset AND Cool.Q: Cool.Q is off."
    pub text: String,
}

/// One row of the table of faults against requirements.
#[apply(plain_data)]
pub struct FaultRow {
    /// Absent in the row for no fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// One fault of the scenario alone, such as "Clamped stuck on". Absent in the row for the whole scenario.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// By the id of each property that names the scenario.
    pub verdicts: BTreeMap<String, Verdict>,
}

/// A remark beside a verdict.
#[apply(plain_data)]
pub struct Note {
    pub kind: NoteKind,
    pub text: String,
}

/// What a note is about.
#[apply(plain_data)]
#[derive(Copy, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum NoteKind {
    /// Why the proof is worthless.
    Vacuous,
    /// Some scan hangs or faults, and the proof covers only those that end.
    CompletedScansOnly,
    /// The assumptions can leave no input possible.
    DeadEnd,
    /// The trace rests on a value that a stub gave.
    Stub,
    /// Which abstracted parts bear on the property, and whether the verdict rests on them.
    Abstracted,
    /// It was not decided whether the proof is vacuous.
    VacuityUndecided,
    /// It was not decided whether the assumptions can leave no input possible.
    DeadEndUndecided,
    /// The verdict would differ under another runtime, or may.
    Runtime,
    /// What to try when there is no answer.
    Advice,
    /// What is assumed for this property alone, or the scenarios that it was checked under.
    Conditions,
    /// How long a response can take.
    WorstCase,
}

/// The ingestion check of one variable of a property.
#[apply(plain_data)]
pub struct VariableUse {
    pub name: String,
    pub driver: Driver,
}

/// What gives a variable its value.
#[apply(plain_data)]
#[derive(Copy, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Driver {
    Input,
    /// The scan writes it.
    Written,
    /// Any value, but the same in every scan.
    Parameter,
    /// Nothing changes it.
    Constant,
    Plant,
}

/// A rung or a statement of the program.
#[apply(plain_data)]
pub struct Place {
    /// Such as "Rung 12 of Main".
    pub title: String,
    pub unit: String,
    /// The instance of the unit that is meant, such as `Line.Pump2`. Absent for a lone top program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
    /// From 1. Logix counts its rungs from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<u32>,
    pub location: Location,
}

/// One step of an explanation.
#[apply(plain_data)]
pub struct Sentence {
    pub scan: u64,
    pub text: String,
}

/// Why no run has the event. It was confirmed on the unreduced circuit, or by the checker of proofs in arithmetic.
#[apply(plain_data)]
pub struct Proof {
    /// Facts that hold between scans.
    pub invariant: Vec<String>,
    /// For `recoverable`: what to do where, the nearest to the goal first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ways_back: Vec<String>,
    /// The ids of the proved properties that it builds on.
    pub lemmas: Vec<String>,
    /// The whole certificate, if `certificates` was set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
}
