//! The work on one target, as a state machine. Its state is an [`Aim`] and a [`Scope`].
//!
//! | When | Then |
//! |---|---|
//! | A run replays, and may not be a shortest one | `Aim::Shorten`, `Scope::AllRuns` |
//! | A run goes through a cut loop and does not replay | `Scope::AvoidCuts` |
//! | `AvoidCuts` finds no run within its allowance | `Scope::AllRuns`, on a circuit that is unrolled further |
//! | The circuit can be unrolled no further | `Scope::OnlyUncut` |
//! | A proof is confirmed, no shorter run can exist, or the search for one has had its share | Done |

mod arithmetic;
pub(super) mod evidence;
pub(super) mod exploring;
mod lookalikes;
mod patience;
mod search;

pub use lookalikes::{Lookalikes, Shape};
pub use search::Lemma;

use super::liveness::{self, Liveness, Subject};
use super::model::Model;
use super::{Obstacle, Outcome, Settings, TargetId, Witness, describe};
use crate::circuit::Lit;
use crate::circuit::encode::Unrolling;
use crate::engine::{Certificate, Checker, Method, Portfolio, Problem, Progress, Run, Shortest};
use crate::report::Engine;
use crate::sat::{Budget, MILLISECOND, Work};
use crate::scan::{Event, Goal, ScanBody};
pub use arithmetic::Arithmetic;
use evidence::Replayed;
use exploring::Exploring;
use lookalikes::{Purpose, SharedPortfolio};
use patience::Patience;
use search::{Search, Wanted};
use std::rc::Rc;

/// A run that could be this short is made as short as it can be.
pub const SHORTEST_UP_TO: u64 = 60;
/// For each gate, what the search among uncut runs may take before the loops are unrolled further.
const WORK_OF_AVOIDING_CUTS: Work = 10_000;
/// Once a run is known, loops are unrolled only this far in search of a shorter one.
const MAX_PASSES_TO_SHORTEN: u32 = 256;

/// A head start for a search. It bears only on how short a trace is, never on a proof.
#[derive(Default)]
pub struct Hint {
    /// No run of up to this many scans has the event.
    pub clear: u64,
    /// A run in which the interpreter has met it.
    pub witness: Option<Witness>,
}

/// What a task looks for.
enum Aim {
    /// A run or a proof.
    Decide,
    /// A run that is shorter than this one.
    Shorten(Witness),
}

/// Where a task looks.
enum Scope {
    AllRuns,
    /// Only among runs in which no loop is cut. A loop that can hang is cut however far it is unrolled, so these are
    /// tried before the circuit grows. Finding none proves nothing.
    AvoidCuts {
        /// The unrolling to go on with if none is found.
        fallback: Unrolling,
        /// The work spent at which to fall back.
        until: Work,
    },
    /// The same runs, for good: the circuit is at its limit, which rules out a proof but not a run.
    OnlyUncut,
}

/// How a slice of work ended.
pub enum Status {
    Paused,
    Done(Outcome),
    /// The task needs a circuit with this unrolling.
    NeedsUnrolling(Unrolling),
}

/// When the search last looked at the lemmas.
#[derive(Default)]
struct LemmasSeen {
    count: usize,
    spent: Work,
}

pub struct Task {
    pub target: TargetId,
    event: Event,
    goal: Goal,
    /// For a goal that no one scan settles, this does the work in place of the rest.
    liveness: Option<Box<dyn Liveness>>,
    pub model: Rc<Model>,
    aim: Aim,
    scope: Scope,
    /// None until the task is given work, and while it is suspended.
    search: Option<Search>,
    lookalikes: Rc<Lookalikes>,
    lemmas_seen: LemmasSeen,
    arithmetic: Arithmetic,
    exploring: Exploring,
    patience: Patience,
    pub spent: Work,
    /// No run of up to this many scans has the event.
    pub depth: u64,
    pub seconds_confirming: f64,
}

impl Task {
    pub fn new(
        target: TargetId,
        event: Event,
        goal: Goal,
        model: Rc<Model>,
        hint: Hint,
        lookalikes: Rc<Lookalikes>,
    ) -> Self {
        Self {
            target,
            event,
            goal,
            liveness: None,
            model,
            aim: hint.witness.map_or(Aim::Decide, Aim::Shorten),
            scope: Scope::AllRuns,
            search: None,
            lookalikes,
            lemmas_seen: LemmasSeen::default(),
            arithmetic: Arithmetic::default(),
            exploring: Exploring::default(),
            patience: Patience::default(),
            spent: 0,
            depth: hint.clear,
            seconds_confirming: 0.0,
        }
    }

    pub fn is_live(&self) -> bool {
        self.search.is_some() || self.liveness.is_some()
    }

    pub fn start_again(&mut self, model: Rc<Model>) {
        (self.model, self.search, self.liveness) = (model, None, None);
    }

    /// Frees the search. It starts afresh when it is next given work.
    pub fn suspend(&mut self) {
        self.exploring.suspend();
        self.search = None;
        self.arithmetic.suspend();
    }

    pub fn memory(&mut self) -> usize {
        match &mut self.liveness {
            Some(liveness) => liveness.portfolio().map_or(0, |portfolio| portfolio.memory()),
            None => self.search.as_ref().map_or(0, |search| search.portfolio.memory()) + self.arithmetic.memory(),
        }
    }

    pub fn shed(&mut self) {
        if 2 * self.arithmetic.memory() > self.memory() {
            return self.arithmetic.end();
        }
        match &mut self.liveness {
            Some(liveness) => liveness.portfolio().into_iter().for_each(|portfolio| _ = portfolio.shed()),
            None => self.search.iter_mut().for_each(|search| search.portfolio.shed()),
        }
    }

    pub fn has_a_run(&self) -> bool {
        matches!(self.aim, Aim::Shorten(_))
    }

    /// Whether one scan would settle it, and no run with that scan is known.
    pub fn lacks_a_run(&self) -> bool {
        self.goal.is_safety() && !self.has_a_run()
    }

    /// Goes on from a run that was found elsewhere, and has been replayed.
    pub fn take_run(&mut self, witness: Witness) {
        (self.aim, self.scope, self.search) = (Aim::Shorten(witness), Scope::AllRuns, None);
    }

    /// The best that can be said if the search ends now.
    pub fn give_up(&self, obstacle: Obstacle) -> Outcome {
        if let Some(proof) = self.liveness.as_ref().and_then(|liveness| liveness.proof_so_far()) {
            return Outcome::Unreachable(proof);
        }
        match &self.aim {
            Aim::Decide if matches!((&self.scope, obstacle), (Scope::OnlyUncut, Obstacle::Time)) => {
                Outcome::Unknown { scans: self.depth, obstacle: Obstacle::Unrolling }
            }
            Aim::Decide => Outcome::Unknown { scans: self.depth, obstacle },
            Aim::Shorten(best) => Outcome::Reached(Witness { may_be_shorter: !self.is_shortest(best), ..best.clone() }),
        }
    }

    /// What this target, once proved, offers to the others.
    pub fn lemma(&self) -> Option<Lemma> {
        let latches = self.search.as_ref()?.origins.latches.clone();
        (!latches.is_empty()).then(|| Lemma { target: self.target, model: Rc::clone(&self.model), latches })
    }

    pub fn work(&mut self, body: &ScanBody, lemmas: &[Lemma], settings: Settings, budget: &mut Budget) -> Status {
        if !self.goal.is_safety() {
            let subject = Subject { body, model: &self.model, event: self.event, settings };
            return match self
                .liveness
                .get_or_insert_with(|| liveness::start(subject, self.target, &self.goal))
                .work(subject, budget)
            {
                Ok(status) => status,
                Err(obstacle) => Status::Done(self.give_up(obstacle)),
            };
        }
        if let Some(engine) = self.folded_by(settings.engine) {
            return self.on_proof(body, engine, &Certificate::default(), Vec::new(), settings);
        }
        if let Aim::Shorten(best) = &self.aim
            && self.is_shortest(best)
        {
            return Status::Done(Outcome::Reached(best.clone()));
        }
        if let (Aim::Decide, Some(search)) = (&self.aim, &self.search)
            && self.exploring.is_due(body, &search.problem.circuit, self.spent, settings)
        {
            let found = self.exploring.work(body, self.model.influence(body), self.event, settings, budget);
            return found.map_or(Status::Paused, |witness| self.shorten(witness, settings));
        }
        if matches!(self.aim, Aim::Decide) && self.arithmetic.is_due(body, self.spent, settings) {
            return self
                .arithmetic
                .work(body, self.model.influence(body), self.event, settings, budget)
                .map_or(Status::Paused, Status::Done);
        }
        self.prepare_search(lemmas, settings, budget);
        let Some(search) = &mut self.search else { return Status::Paused };
        if let Aim::Shorten(best) = &self.aim
            && self.patience.is_lost(&search.problem, self.spent, self.depth, longest_improvement(best))
        {
            return Status::Done(self.give_up(Obstacle::Time));
        }
        let progress = search.work(&self.model, budget);
        match &self.scope {
            Scope::AllRuns => self.depth = self.depth.max(search.portfolio.depth()),
            Scope::AvoidCuts { fallback, until } => {
                let has_failed = match progress {
                    Progress::Reached { .. } => false,
                    Progress::Paused => self.spent > *until,
                    Progress::Proved { .. } | Progress::Exhausted => true,
                };
                if has_failed {
                    return self.unroll(fallback.clone());
                }
            }
            Scope::OnlyUncut if matches!(progress, Progress::Proved { .. } | Progress::Exhausted) => {
                return Status::Done(self.give_up(Obstacle::Unrolling));
            }
            Scope::OnlyUncut => {}
        }
        match progress {
            Progress::Paused => Status::Paused,
            Progress::Reached { run, engine } => self.on_run(body, &run, engine, settings),
            Progress::Proved { certificate, engine } => {
                let lemmas = search.lemmas.clone();
                self.on_proof(body, engine, &certificate, lemmas, settings)
            }
            Progress::Exhausted => Status::Done(self.on_exhausted(settings)),
        }
    }

    fn is_shortest(&self, witness: &Witness) -> bool {
        self.depth >= longest_improvement(witness)
    }

    /// The engine that is credited if the event has folded to FALSE.
    fn folded_by(&self, engine: Engine) -> Option<Method> {
        if self.model.reduced_event(self.target) != Lit::FALSE {
            return None;
        }
        let has_no_cause = self.model.event(self.target) == Lit::FALSE && !matches!(self.event, Event::Flag(_));
        if has_no_cause { Some(Method::Simplify) } else { search::proving_method(engine) }
    }

    /// Starts the search, or starts it again with new lemmas. Restarts at most double the work.
    fn prepare_search(&mut self, lemmas: &[Lemma], settings: Settings, budget: &mut Budget) {
        let may_prove = matches!((&self.aim, &self.scope), (Aim::Decide, Scope::AllRuns));
        let may_restart =
            may_prove && lemmas.len() != self.lemmas_seen.count && self.spent >= 2 * self.lemmas_seen.spent;
        if self.is_live() && !may_restart {
            return;
        }
        self.lemmas_seen = LemmasSeen { count: lemmas.len(), spent: self.spent };
        let usable = if may_prove { search::usable_lemmas(&self.model, self.target, lemmas) } else { Vec::new() };
        if self.search.as_ref().is_some_and(|search| search.lemmas == usable) {
            return;
        }
        let while_true = match self.scope {
            Scope::AllRuns => None,
            Scope::AvoidCuts { .. } | Scope::OnlyUncut => self.model.reduced_never_cut(),
        };
        let wanted = Wanted { event: self.model.reduced_event(self.target), while_true };
        self.search = Some(Search::start(&self.model, wanted, usable, |it| self.engines(it, settings), budget));
    }

    fn engines(&self, problem: &Problem, settings: Settings) -> SharedPortfolio {
        let purpose = match &self.aim {
            Aim::Decide => Purpose::Decide,
            Aim::Shorten(best) => Purpose::Shorten { clear: self.depth, bound: longest_improvement(best) },
        };
        let start = || match purpose {
            Purpose::Decide => search::chosen_engines(problem, settings),
            Purpose::Shorten { clear, bound } => Portfolio::of(problem, Shortest::new(problem, clear, bound)),
        };
        match settings.techniques.sharing {
            true => self.lookalikes.join(problem, purpose, start),
            false => SharedPortfolio::alone(start()),
        }
    }

    fn on_exhausted(&self, settings: Settings) -> Outcome {
        if matches!(self.aim, Aim::Shorten(_)) || settings.engine == Engine::Simplify {
            return self.give_up(Obstacle::Engine);
        }
        match search::bounded_method(settings.engine) {
            Some(engine) if self.depth >= settings.bound() => Outcome::Bounded { scans: self.depth, engine },
            // Short of its bound, an engine ends only by being shed.
            _ => self.give_up(Obstacle::Memory),
        }
    }

    fn on_proof(
        &mut self,
        body: &ScanBody,
        engine: Method,
        certificate: &Certificate,
        lemmas: Vec<TargetId>,
        settings: Settings,
    ) -> Status {
        let started = (settings.deadline.now)();
        let confirmed = evidence::confirm_proof(&self.model, self.target, &lemmas, certificate, settings);
        self.seconds_confirming += (settings.deadline.now)() - started;
        if let Err(obstacle) = confirmed {
            return Status::Done(self.give_up(obstacle));
        }
        let proof = describe::proof(body, &self.model, self.target, engine, certificate, lemmas, settings.is_shown);
        Status::Done(Outcome::Unreachable(proof))
    }

    fn on_run(&mut self, body: &ScanBody, run: &Run, engine: Method, settings: Settings) -> Status {
        let started = (settings.deadline.now)();
        let replayed = evidence::confirm_run(body, &self.model, self.event, run, engine, settings);
        self.seconds_confirming += (settings.deadline.now)() - started;
        match replayed {
            Replayed::Confirmed(witness) if !settings.is_shown || self.is_shortest(&witness) => {
                Status::Done(Outcome::Reached(witness))
            }
            Replayed::Confirmed(witness) => self.shorten(witness, settings),
            Replayed::ThroughACut(unrolling) => match self.scope {
                Scope::AllRuns if self.may_avoid_cuts(settings) => self.avoid_cuts(unrolling),
                Scope::AllRuns | Scope::AvoidCuts { .. } => self.unroll(unrolling),
                Scope::OnlyUncut => Status::Done(self.give_up(Obstacle::Unrolling)),
            },
            Replayed::Failed(Obstacle::Unrolling) => self.stop_unrolling(settings).map_or(Status::Paused, Status::Done),
            Replayed::BadLeap { changes } => {
                self.spent += changes as Work * MILLISECOND / 100;
                Status::Paused
            }
            Replayed::Failed(obstacle) => Status::Done(self.give_up(obstacle)),
        }
    }

    fn shorten(&mut self, witness: Witness, settings: Settings) -> Status {
        self.aim = Aim::Shorten(witness);
        let search = self.search.take();
        // A problem that avoids the cuts lacks some runs, so it cannot show that none is shorter.
        if let (Scope::AllRuns, Some(search)) = (&self.scope, search) {
            self.search = Some(Search { portfolio: self.engines(&search.problem, settings), ..search });
        }
        self.scope = Scope::AllRuns;
        Status::Paused
    }

    /// A hang or an overrun is itself a long loop, so it is not to be found clear of the cuts.
    fn may_avoid_cuts(&self, settings: Settings) -> bool {
        settings.engine == Engine::Auto && !matches!(self.event, Event::Hang | Event::Overrun(_))
    }

    /// For when a larger circuit would be past a limit. Gives the outcome, or None if the search goes on with this one.
    pub fn stop_unrolling(&mut self, settings: Settings) -> Option<Outcome> {
        let is_open =
            matches!(self.aim, Aim::Decide) && !matches!(self.scope, Scope::OnlyUncut) && self.goal.is_safety();
        if !is_open || !self.may_avoid_cuts(settings) {
            return Some(self.give_up(Obstacle::Unrolling));
        }
        (self.scope, self.search) = (Scope::OnlyUncut, None);
        None
    }

    fn avoid_cuts(&mut self, fallback: Unrolling) -> Status {
        let gates = self.search.take().map_or(0, |search| search.problem.size()) as Work;
        self.scope = Scope::AvoidCuts { fallback, until: self.spent + MILLISECOND + gates * WORK_OF_AVOIDING_CUTS };
        Status::Paused
    }

    fn unroll(&mut self, unrolling: Unrolling) -> Status {
        self.scope = Scope::AllRuns;
        let is_far = unrolling.passes.values().any(|&passes| passes > MAX_PASSES_TO_SHORTEN);
        match self.aim {
            Aim::Shorten(_) if is_far => Status::Done(self.give_up(Obstacle::Unrolling)),
            Aim::Shorten(_) | Aim::Decide => Status::NeedsUnrolling(unrolling),
        }
    }
}

/// The most scans that a run may have for it to be worth finding in place of this one.
fn longest_improvement(witness: &Witness) -> u64 {
    (witness.stimulus.scans - 1).min(SHORTEST_UP_TO)
}
