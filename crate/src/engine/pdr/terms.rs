//! What a cube is made of: latches, and gates that stand for bounds on registers.

use super::zone::Bound;
use crate::circuit::{Aig, Circuit, Lit};
use crate::engine::{Atom, Predicate, Run};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy)]
struct Term {
    predicate: Predicate,
    now: Lit,
    next: Lit,
    holds_at_first: bool,
}

#[derive(Clone)]
pub struct Terms {
    source: Rc<Circuit>,
    /// The source, with the gates that have been added.
    grown: Rc<Circuit>,
    by_node: FxHashMap<usize, Term>,
    first_state: Rc<[bool]>,
}

impl Terms {
    pub fn new(circuit: &Rc<Circuit>) -> Self {
        let first_state = Run::default().first_state(circuit).into();
        Self { source: Rc::clone(circuit), grown: Rc::clone(circuit), by_node: FxHashMap::default(), first_state }
    }

    pub fn aig(&self) -> &Aig {
        &self.grown.aig
    }

    pub fn of_bound(&mut self, Bound { left, right, least }: Bound) -> Lit {
        // A bound and its mirror image share one subtraction.
        let (larger, smaller, at_least) = if left > right { (left, right, least) } else { (right, left, 1 - least) };
        let Some(larger) = larger else { return Lit::TRUE };
        let (predicate, source) = (Predicate { left: larger, right: smaller, at_least }, &*self.source);
        let grown = Rc::make_mut(&mut self.grown);
        let now = predicate.build(source, grown, |bit| bit);
        if now.as_constant().is_none() && !self.by_node.contains_key(&now.node()) {
            let next = predicate.build(source, grown, |bit| source.next(bit));
            let holds_at_first = predicate.holds_in(source, &self.first_state);
            self.by_node.insert(now.node(), Term { predicate, now, next, holds_at_first });
        }
        now.negated_if(left < right)
    }

    /// A gate that is true if a scan changes none of these latches.
    pub fn unchanged(&mut self, latches: impl Iterator<Item = Lit>) -> Lit {
        let aig = &mut Rc::make_mut(&mut self.grown).aig;
        let same: Vec<Lit> = latches.map(|latch| !aig.xor(latch, self.source.next(latch))).collect();
        aig.all(same)
    }

    /// At the end of the scan.
    pub fn next(&self, lit: Lit) -> Lit {
        self.by_node
            .get(&lit.node())
            .map_or_else(|| self.source.next(lit), |term| term.next.negated_if(term.now != lit))
    }

    /// Whether it is false at every power-up.
    pub fn starts_false(&self, lit: Lit) -> bool {
        match (self.by_node.get(&lit.node()), self.grown.latch_index(lit)) {
            (Some(term), _) => term.holds_at_first != (term.now == lit),
            (None, index) => index.is_some_and(|index| self.source.latches[index].initial == Some(lit.is_negated())),
        }
    }

    /// A bound on one register is often true only of short runs, so a clause is better off without it.
    pub fn is_lone_bound(&self, lit: Lit) -> bool {
        self.by_node.get(&lit.node()).is_some_and(|term| term.predicate.right.is_none())
    }

    pub fn atom(&self, lit: Lit) -> Atom {
        let bound = |term: &Term| Atom::Bound { predicate: term.predicate, holds: term.now == lit };
        self.by_node.get(&lit.node()).map_or(Atom::Latch(lit), bound)
    }
}
