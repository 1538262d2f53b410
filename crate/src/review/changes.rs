//! The rungs and statements that one version has and the other lacks.

use super::Places;
use crate::report::Place;
use crate::scan::OriginId;
use crate::scan::listing::listing;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// Rungs are compared by what they do, so moving, redrawing or renumbering one is no change.
pub fn changed_places(versions: [Places; 2]) -> Vec<Place> {
    let [old, new] = versions.each_ref().map(parts);
    let lacking = |own: &[(OriginId, String)], other: &[(OriginId, String)]| {
        let mut unmatched = FxHashMap::<&str, usize>::default();
        other.iter().for_each(|(_, text)| *unmatched.entry(text).or_default() += 1);
        let mut is_matched =
            |text: &str| unmatched.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        own.iter().filter(|(_, text)| !is_matched(text)).map(|&(origin, _)| origin).collect::<Vec<_>>()
    };
    [versions[1].distinct(lacking(&new, &old)), versions[0].distinct(lacking(&old, &new))].concat()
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
