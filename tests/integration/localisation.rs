//! Seeds one fault at a time into the examples, and looks for it among the suspects.

use crate::support::*;
use rungproof::File;
use rungproof::report::{Engine, Place, Verdict};

/// Each slip, as the text that is right and the text that is wrong.
const SLIPS: [(&str, &str); 17] = [
    ("negated=\"true\"", "negated=\"false\""),
    ("negated=\"false\"", "negated=\"true\""),
    ("storage=\"set\"", "storage=\"reset\""),
    ("storage=\"reset\"", "storage=\"set\""),
    ("XIC(", "XIO("),
    ("XIO(", "XIC("),
    (") * X", ") + X"),
    (" AND ", " OR "),
    (" OR ", " AND "),
    ("NOT ", ""),
    ("ANDN", "AND"),
    (":= TRUE", ":= FALSE"),
    (":= FALSE", ":= TRUE"),
    (" &lt; ", " &gt; "),
    (" >= ", " < "),
    ("T#", "T#1"),
    ("T#3", "T#1"),
];

fn mutants(program: &str) -> Vec<(usize, String)> {
    let replaced =
        |at: usize, old: &str, new: &str| (at, format!("{}{new}{}", &program[..at], &program[at + old.len()..]));
    let slips =
        SLIPS.iter().flat_map(|(old, new)| program.match_indices(old).map(move |(at, _)| replaced(at, old, new)));
    // A plain contact has no attribute to change.
    let plain = program
        .match_indices("<contact ")
        .filter(|(at, _)| !program[*at..].split('>').next().unwrap().contains("negated"));
    slips.chain(plain.map(|(at, old)| replaced(at, old, "<contact negated=\"true\" "))).collect()
}

#[test]
fn the_seeded_fault_is_among_the_first_three_suspects() {
    let (mut violating, mut found) = (0, 0);
    for (_, request, _) in examples()
        .into_iter()
        .filter(|(.., description)| description["old"].is_null() && description["verdict"] != "unknown")
    {
        let (original, before) = (String::from_utf8(request.program.bytes.clone()).unwrap(), run(&request));
        for (offset, mutant) in mutants(&original) {
            let mut request = request.clone();
            (request.program.bytes, request.options.timeout) = (mutant.clone().into(), 5.0);
            request.options.properties =
                before.properties.iter().filter(|it| it.verdict == Verdict::Safe).map(|it| it.id.clone()).collect();
            let report = run(&request);
            let is_new = |id: &String| request.options.properties.contains(id);
            let Some(violated) = report
                .properties
                .iter()
                .find(|it| it.verdict == Verdict::Violated && it.trace.is_some() && is_new(&it.id))
            else {
                continue;
            };
            // The comparison knows which rung the changed text belongs to.
            let mut comparison = crate::support::request(&mutant, "");
            comparison.options.engine = Engine::Simplify;
            let compared = rungproof::diff(&File::new("old", &*original), &comparison, &mut |_| ());
            let changed = compared.comparison.map(|it| it.changed).unwrap_or_default();
            let line = mutant[..offset].matches('\n').count() as u32 + 1;
            let is_fault = |place: &Place| {
                changed.iter().any(|it| it.title == place.title)
                    || (place.network.is_none() && place.location.line == line)
            };
            violating += 1;
            found += usize::from(violated.suspects.iter().take(3).any(is_fault));
        }
    }
    println!("The fault is among the first three suspects for {found} of {violating} mutants.");
    assert!(violating > 60 && found * 100 >= violating * 80, "{found} of {violating}");
}
