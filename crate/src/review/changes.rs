//! The rungs and statements that one version has and the other lacks, or has elsewhere.

use super::Places;
use crate::report::Place;
use crate::scan::OriginId;
use crate::scan::listing::listing;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// Rungs are compared by what they do and by their order, so redrawing or renumbering one is no change.
pub fn changed_places(versions: [Places; 2]) -> Vec<Place> {
    let [old, new] = versions.each_ref().map(parts);
    let mut unmatched = FxHashMap::<&str, VecDeque<usize>>::default();
    old.iter().enumerate().for_each(|(at, (_, text))| unmatched.entry(text).or_default().push_back(at));
    let twins =
        new.iter().enumerate().filter_map(|(at, (_, text))| Some((unmatched.get_mut(&**text)?.pop_front()?, at)));
    let (kept_old, kept_new): (FxHashSet<_>, FxHashSet<_>) = most_in_order(&Vec::from_iter(twins)).unzip();
    let others = |parts: &[(OriginId, String)], kept: FxHashSet<usize>| {
        Vec::from_iter((0..parts.len()).filter(|at| !kept.contains(at)).map(|at| parts[at].0))
    };
    [versions[1].distinct(others(&new, kept_new)), versions[0].distinct(others(&old, kept_old))].concat()
}

/// A longest rising subsequence.
fn most_in_order(pairs: &[(usize, usize)]) -> impl Iterator<Item = (usize, usize)> + '_ {
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (at, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end] < *pair);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.resize(ends.len().max(length + 1), at);
        ends[length] = at;
    }
    std::iter::successors(ends.last().copied(), move |&at| before[at]).map(|at| pairs[at])
}

fn parts(places: &Places) -> Vec<(OriginId, String)> {
    let (mut parts, mut last) = (IndexMap::<_, (OriginId, String)>::new(), None);
    for line in listing(places.body).into_iter().filter(|line| !line.text.starts_with("//") && !line.is_machinery) {
        last = line.origin.or(last);
        let Some(id) = last.filter(|_| line.origin.is_some() || line.text.starts_with("ELSIF")) else { continue };
        let origin = places.body.origin(id);
        let key = (
            origin.instance.clone(),
            origin.unit.clone(),
            origin.network,
            origin.network.is_none().then_some(origin.span),
        );
        // Generated names are numbered through the whole program.
        let unnumbered = line.text.split('#').enumerate().map(|(at, piece)| {
            let is_literal =
                at == 0 || piece.trim_start_matches(|it: char| it.is_ascii_digit()).starts_with(char::is_alphabetic);
            if is_literal { piece } else { piece.trim_start_matches(|it: char| it.is_ascii_digit()) }
        });
        parts.entry(key).or_insert((id, String::new())).1.extend(unnumbered.map(str::to_uppercase));
    }
    parts.into_values().collect()
}
