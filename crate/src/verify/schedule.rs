//! Decides the targets of one body: by a shortcut where there is one, and else by a search.

use super::agenda::{Agenda, Matter, work_through};
use super::cost::{LARGE, cost};
use super::model::Model;
use super::shares::{Share, Terms};
use super::task::{Hint, Lemma};
use super::{
    DeadEnd, Obstacle, Outcome, Settings, TargetId, Targets, Witness, dead_end, early_proofs, early_runs, slices,
};
use crate::circuit::Lit;
use crate::circuit::reduce::{Fate, cone};
use crate::report::{Engine, Statistics};
use crate::sat::{Deadline, Work};
use crate::scan::{Event, OriginId, ScanBody};
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;
use std::rc::Rc;

pub enum Update<'a> {
    /// A target has its final outcome.
    Decided(TargetId, &'a Outcome),
    /// Sent a few times a second: how deep the search is complete for a target that is still open.
    Searching { target: TargetId, scans: u64 },
}

/// Encodes a body once, for all the events that may be asked about.
pub struct Prover<'a> {
    body: &'a ScanBody,
    targets: Targets,
    /// The one that unrolls furthest.
    model: Result<Rc<Model>, Obstacle>,
    lemmas: Vec<Lemma>,
    /// What has been decided with no need of the model.
    settled: FxHashMap<TargetId, Outcome>,
    may_slice: bool,
    /// Whether the model has yet to be built.
    lacks_model: bool,
    /// What the caller already knows of some targets.
    pub hints: FxHashMap<TargetId, Hint>,
    /// The work of every search so far.
    spent: Work,
    pub statistics: Statistics,
    /// The size of the files, if the next search may be parted into shares.
    source_bytes: Option<usize>,
    parting: Option<Parting>,
    /// The targets that a parting has left here, with the work that they have had.
    first_share: Option<Agenda>,
}

/// Shares that any thread may take up.
pub struct Parting {
    pub shares: Vec<Share>,
    /// How many other threads there is memory for.
    pub helpers: usize,
}

/// The outcome of each event, for a caller that has no more to ask.
pub fn decide_all(body: &ScanBody, events: impl IntoIterator<Item = Event>, settings: Settings) -> Vec<Outcome> {
    let mut targets = Targets::default();
    let all = targets.add_all(events);
    if all.is_empty() {
        return Vec::new();
    }
    Prover::new(body, targets, settings).decide_quietly(&all, settings)
}

impl<'a> Prover<'a> {
    pub fn new(body: &'a ScanBody, targets: Targets, settings: Settings) -> Self {
        let model = Model::first(body, targets.events(), settings).map(Rc::new);
        Self::of(body, targets, model)
    }

    /// The same, but where the circuit may be costly, the interpreter first looks for runs, and arithmetic for proofs.
    pub fn with_shortcuts(
        body: &'a ScanBody,
        mut targets: Targets,
        settings: Settings,
        simulate: impl FnOnce(Deadline) -> Vec<(Event, Witness)>,
    ) -> Self {
        let runs = early_runs::find(body, &targets, settings);
        let is_shortest = |run: &Witness| run.stimulus.scans == 1;
        runs.iter().filter(|(_, run)| is_shortest(run)).for_each(|&(target, _)| targets.leave_out(target));
        let open = targets.ids().filter(|target| runs.iter().all(|(found, _)| found != target));
        let proofs = early_proofs::before_the_circuit(body, &targets, open, settings);
        proofs.iter().for_each(|&(target, _)| targets.leave_out(target));
        let mut prover = Self::with_slices(body, targets, settings, simulate);
        prover.settled.extend(proofs);
        for (target, run) in runs {
            if is_shortest(&run) || prover.model.is_err() {
                prover.settled.insert(target, Outcome::Reached(Witness { may_be_shorter: !is_shortest(&run), ..run }));
            } else {
                prover.hints.insert(target, Hint { clear: 0, witness: Some(run) });
            }
        }
        prover
    }

    /// Where the circuit may be large, slices are tried first, and then the runs that `simulate` gives.
    fn with_slices(
        body: &'a ScanBody,
        targets: Targets,
        settings: Settings,
        simulate: impl FnOnce(Deadline) -> Vec<(Event, Witness)>,
    ) -> Self {
        if settings.engine != Engine::Auto || cost(&body.program) <= LARGE {
            return Self::new(body, targets, settings);
        }
        let (flags, others): (Vec<_>, Vec<_>) =
            targets.ids().partition(|&target| matches!(targets.event(target), Event::Flag(_)));
        let mut settled = slices::prove(body, &targets, &others, settings);
        if settled.len() < others.len() && !settings.deadline.has_passed() {
            for (event, witness) in simulate(slices::share_of(settings.deadline)) {
                let met = others.iter().filter(|&&target| targets.event(target) == event);
                settled.extend(met.map(|&target| (target, Outcome::Reached(witness.clone()))));
            }
        }
        // The model may take all the time that is left, so it waits, unless the user's properties or assumptions need it.
        let can_wait = flags.is_empty() && body.assumptions.iter().all(|it| it.origin == OriginId(0));
        let model = if can_wait { Err(Obstacle::Stopped) } else { Model::first(body, targets.events(), settings) };
        Self { settled, may_slice: true, lacks_model: can_wait, ..Self::of(body, targets, model.map(Rc::new)) }
    }

    fn of(body: &'a ScanBody, targets: Targets, model: Result<Rc<Model>, Obstacle>) -> Self {
        let mut prover = Self {
            body,
            targets,
            model,
            lemmas: Vec::new(),
            settled: FxHashMap::default(),
            may_slice: false,
            lacks_model: false,
            hints: FxHashMap::default(),
            spent: 0,
            statistics: Statistics::default(),
            source_bytes: None,
            parting: None,
            first_share: None,
        };
        prover.count_model();
        prover
    }

    /// Gives the outcome of each of these targets. If `observe` breaks, those still open come back unknown.
    pub fn decide(
        &mut self,
        chosen: &[TargetId],
        settings: Settings,
        observe: &mut dyn FnMut(Update) -> ControlFlow<()>,
    ) -> Vec<Outcome> {
        if self.may_slice && self.model.is_err() {
            let open = chosen.iter().copied().filter(|target| !self.settled.contains_key(target));
            let flags = open.filter(|&target| matches!(self.targets.event(target), Event::Flag(_)));
            self.settled.extend(slices::prove(self.body, &self.targets, &Vec::from_iter(flags), settings));
        }
        let (proved, open): (Vec<_>, Vec<_>) = chosen.iter().partition(|target| self.settled.contains_key(target));
        proved.into_iter().for_each(|target| _ = observe(Update::Decided(target, &self.settled[&target])));
        if !open.is_empty() && std::mem::take(&mut self.lacks_model) {
            self.model = Model::first(self.body, self.targets.events(), settings).map(Rc::new);
            self.count_model();
        }
        let mut searched = self.search(&open, settings, observe).into_iter();
        chosen.iter().filter_map(|target| self.settled.get(target).cloned().or_else(|| searched.next())).collect()
    }

    fn search(
        &mut self,
        chosen: &[TargetId],
        settings: Settings,
        observe: &mut dyn FnMut(Update) -> ControlFlow<()>,
    ) -> Vec<Outcome> {
        let model = match &self.model {
            Ok(model) => model,
            Err(obstacle) => {
                let mut proofs = slices::prove_without_a_loop(self.body, &self.targets, chosen);
                // A small body may make a large circuit. The searches on its slices are not shown, so this does not recur.
                let has_tried_slices = self.may_slice || settings.engine != Engine::Auto || !settings.is_shown;
                if *obstacle == Obstacle::CircuitSize && !has_tried_slices {
                    let is_built_in = |target: &TargetId| !matches!(self.targets.event(*target), Event::Flag(_));
                    let open =
                        Vec::from_iter(chosen.iter().copied().filter(|it| is_built_in(it) && !proofs.contains_key(it)));
                    proofs.extend(slices::prove(self.body, &self.targets, &open, settings));
                }
                if *obstacle == Obstacle::CircuitSize && settings.is_shown {
                    proofs.extend(early_proofs::with_no_circuit(
                        self.body,
                        &self.targets,
                        chosen.iter().copied(),
                        settings,
                    ));
                }
                let outcome = |&target: &TargetId| {
                    let outcome =
                        proofs.get(&target).cloned().unwrap_or(Outcome::Unknown { scans: 0, obstacle: *obstacle });
                    _ = observe(Update::Decided(target, &outcome));
                    outcome
                };
                return chosen.iter().map(outcome).collect();
            }
        };
        let mut agenda = Agenda::new(Rc::clone(model), std::mem::take(&mut self.lemmas));
        for &target in chosen {
            agenda.add(&self.targets, target, self.hints.remove(&target).unwrap_or_default());
        }
        agenda.statistics = std::mem::take(&mut self.statistics);
        let terms = self.source_bytes.take().and_then(|bytes| Terms::of(self.body, &agenda.model, bytes));
        let (matter, mut outcomes) =
            (Matter { body: self.body, targets: &self.targets, settings }, FxHashMap::default());
        let mut observe = |update: Update| {
            if let Update::Decided(target, outcome) = update {
                outcomes.insert(target, outcome.clone());
            }
            observe(update)
        };
        if let Some(Terms { head_start, helpers }) = terms {
            work_through(std::slice::from_mut(&mut agenda), head_start, matter, &mut observe);
            let shares = if settings.deadline.has_passed() { Vec::new() } else { agenda.split_off(&self.targets) };
            self.parting = (!shares.is_empty()).then_some(Parting { shares, helpers });
        }
        if self.parting.is_some() {
            self.model = Ok(Rc::clone(&agenda.model));
            self.first_share = Some(agenda);
        } else {
            work_through(std::slice::from_mut(&mut agenda), Work::MAX, matter, &mut observe);
            self.take_back(agenda);
        }
        let unasked = Outcome::Unknown { scans: 0, obstacle: Obstacle::Stopped };
        chosen.iter().map(|target| outcomes.get(target).unwrap_or(&unasked).clone()).collect()
    }

    /// What a search has learnt serves the next.
    fn take_back(&mut self, agenda: Agenda) {
        self.spent += agenda.spent();
        (self.model, self.lemmas, self.statistics) = (Ok(agenda.model), agenda.lemmas, agenda.statistics);
    }

    /// Lets the next [`Self::decide`] end early, if it is long and can be parted. [`Self::parting`] then says so.
    pub fn allow_parting(&mut self, source_bytes: usize) {
        self.source_bytes = Some(source_bytes);
    }

    pub fn parting(&mut self) -> Option<Parting> {
        self.source_bytes = None;
        self.parting.take()
    }

    /// For another thread than the one that made the share.
    pub fn for_shares(body: &'a ScanBody, mut targets: Targets, any: &Share) -> Self {
        any.left_out.iter().for_each(|&target| targets.leave_out(target));
        Self::of(body, targets, Err(Obstacle::Stopped))
    }

    /// Decides these shares of one parting, and the first if it is here.
    pub fn decide_shares(
        &mut self,
        shares: &[Share],
        settings: Settings,
        observe: &mut dyn FnMut(Update) -> ControlFlow<()>,
    ) {
        let has_the_first = self.first_share.is_some();
        let mut agendas = Vec::from_iter(self.first_share.take());
        match shares.first().map(|share| self.model_for(share, settings)) {
            Some(Ok(model)) => agendas.extend(shares.iter().map(|it| Agenda::of_share(&model, &self.targets, it))),
            Some(Err(obstacle)) => {
                let (open, outcome) =
                    (shares.iter().flat_map(|it| &it.targets), Outcome::Unknown { scans: 0, obstacle });
                open.for_each(|&target| _ = observe(Update::Decided(target, &outcome)));
            }
            None => {}
        }
        work_through(&mut agendas, Work::MAX, Matter { body: self.body, targets: &self.targets, settings }, observe);
        // The lemmas of the other shares are dropped, as they would be in another thread.
        for (at, agenda) in agendas.into_iter().enumerate() {
            if at == 0 && has_the_first {
                self.take_back(agenda);
            } else {
                agenda.statistics.stages.iter().for_each(|(stage, &seconds)| self.statistics.count(stage, seconds));
            }
        }
    }

    fn model_for(&self, share: &Share, settings: Settings) -> Result<Rc<Model>, Obstacle> {
        match (&self.model, share.unrolling()) {
            (Ok(model), unrolling) if model.unrolling.passes == unrolling.passes => Ok(Rc::clone(model)),
            (_, unrolling) => Model::new(self.body, self.targets.events(), unrolling, settings).map(Rc::new),
        }
    }

    /// [`Self::decide`], with nobody watching.
    pub fn decide_quietly(&mut self, chosen: &[TargetId], settings: Settings) -> Vec<Outcome> {
        self.decide(chosen, settings, &mut |_| ControlFlow::Continue(()))
    }

    /// The gates that a target depends on. Zero if the reductions leave nothing to search.
    pub fn size(&self, target: TargetId) -> usize {
        let Ok(model) = &self.model else { return 0 };
        let event = model.reduced_event(target);
        if event == Lit::FALSE {
            return 0;
        }
        cone(&model.reduced.circuit, &[event], |_| Fate::Keep).into_iter().filter(|&is_inside| is_inside).count()
    }

    pub fn spent(&self) -> Work {
        self.spent
    }

    pub(super) fn model(&self) -> Result<Rc<Model>, Obstacle> {
        self.model.clone()
    }

    pub fn dead_end(&self, settings: Settings) -> DeadEnd {
        self.model.as_ref().map_or(DeadEnd::Undecided, |model| dead_end::find(self.body, model, settings))
    }

    fn count_model(&mut self) {
        self.model.iter().for_each(|model| model.count_in(&mut self.statistics));
    }
}
