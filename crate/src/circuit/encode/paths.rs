//! The values of the variables along one path through a scan, and the merging of paths that meet.

use super::number::Word;
use crate::circuit::{Aig, Lit};
use crate::scan::{LabelId, VarId};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Store {
    values: Vec<Word>,
    /// Each write, with the value that it replaced.
    journal: Vec<(VarId, Word)>,
    /// The loops and blocks around the statement in hand, where each began, and the paths that have left it.
    pub open: Vec<(LabelId, Mark, Vec<Path>)>,
}

/// A place in the journal.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Path {
    /// Tells this path from the others that it will meet.
    pub is_taken: Lit,
    pub changes: BTreeMap<VarId, Word>,
}

impl Store {
    pub fn push(&mut self, value: Word) {
        self.values.push(value);
    }

    pub fn get(&self, variable: VarId) -> &Word {
        &self.values[variable.index()]
    }

    pub fn set(&mut self, variable: VarId, value: Word) {
        self.journal.push((variable, std::mem::replace(&mut self.values[variable.index()], value)));
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    pub fn path_since(&self, mark: Mark, is_taken: Lit) -> Path {
        Path {
            is_taken,
            changes: self.journal[mark.0..]
                .iter()
                .map(|&(variable, _)| (variable, self.get(variable).clone()))
                .collect(),
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.journal.drain(mark.0..).rev().for_each(|(variable, old)| self.values[variable.index()] = old);
    }

    /// Keeps only the first write to each variable, so that a long loop does not lengthen the journal.
    pub fn compact(&mut self, mark: Mark) {
        let path = self.path_since(mark, Lit::TRUE);
        self.undo(mark);
        path.changes.into_iter().for_each(|(variable, value)| self.set(variable, value));
    }

    /// Applies paths that start here, of which exactly one is taken.
    pub fn merge(&mut self, aig: &mut Aig, paths: Vec<Path>) {
        let (count, mut choices) = (paths.len(), BTreeMap::<VarId, Vec<(Lit, Word)>>::new());
        for Path { is_taken, changes } in paths {
            changes
                .into_iter()
                .for_each(|(variable, value)| choices.entry(variable).or_default().push((is_taken, value)));
        }
        for (variable, mut choices) in choices {
            let is_always_written = choices.len() == count;
            let otherwise =
                choices.pop_if(|_| is_always_written).map_or_else(|| self.get(variable).clone(), |(_, value)| value);
            let merged =
                choices.iter().rfold(otherwise, |rest, (is_taken, value)| Word::select(aig, *is_taken, value, &rest));
            self.set(variable, merged);
        }
    }
}
