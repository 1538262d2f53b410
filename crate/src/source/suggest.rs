//! The nearest name to one that is unknown.

/// A hint such as "Did you mean `Start`?", if some candidate is close.
pub fn did_you_mean<'a>(unknown: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let unknown = unknown.to_uppercase();
    let most = (unknown.len() / 3).clamp(2, 4);
    let similar = candidates.into_iter().filter(|it| it.len().abs_diff(unknown.len()) <= most && it.len() < 200);
    let scored =
        similar.filter(|it| !it.contains('#')).map(|it| (strsim::osa_distance(&unknown, &it.to_uppercase()), it));
    let (_, nearest) = scored.min().filter(|&(distance, _)| distance <= most && distance < unknown.len())?;
    Some(format!("Did you mean `{nearest}`?"))
}
