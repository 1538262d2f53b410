//! The examples of the page, and the three stories among them.

use crate::support::*;
use rungproof::report::{Engine, Value, Verdict};
use rungproof::{File, Request};

fn example(name: &str) -> Request {
    examples().into_iter().find(|(folder, ..)| folder.ends_with(name)).unwrap().1
}

#[test]
fn every_example_gives_the_verdicts_that_its_story_tells() {
    for (folder, request, description) in examples() {
        let report = match description["old"].as_str() {
            Some(old) => rungproof::diff(&File::new("old", read(folder.join(old))), &request, &mut |_| ()),
            None => run(&request),
        };
        assert_eq!(report.verdict.name(), description["verdict"], "{folder:?}");
        for (id, verdict) in description["properties"].as_object().into_iter().flatten() {
            assert_eq!(result(&report, id).verdict.name(), verdict, "{folder:?}: {id}");
        }
    }
}

#[test]
fn the_tank_hangs_at_thirty_and_no_options_hide_it() {
    let mut request = example("tank-hang");
    let report = run(&request);
    for id in ["termination", "watchdog"] {
        let result = result(&report, id);
        assert_eq!(result.trace.as_ref().unwrap().steps[0].values["level_control0.IN1"], Value::Integer(30));
        let line = result.fault.as_ref().unwrap().location.line as usize;
        assert!(String::from_utf8_lossy(&request.program.bytes).lines().nth(line - 1).unwrap().contains("WHILE"));
    }
    for engine in [Engine::Auto, Engine::Bmc, Engine::KInduction, Engine::Pdr, Engine::Paths, Engine::Simplify] {
        for (unwind, budget, watchdog) in [(4, 8, true), (0, 1, true), (1, 1000, true), (4, 8, false)] {
            let options = &mut request.options;
            (options.engine, options.unwind, options.scan_budget, options.watchdog) =
                (engine, Some(unwind), budget, watchdog);
            assert_ne!(result(&run(&request), "termination").verdict, Verdict::Safe, "{:?}", request.options);
        }
    }
}

#[test]
fn the_discriminator_tells_the_two_pump_stations_apart() {
    let [working, miswired] =
        ["pumps-working", "pumps-miswired"].map(|name| String::from_utf8(example(name).program.bytes).unwrap());
    let props = "- { id: One, kind: mutual_exclusion, variables: [PumpA, PumpB] }\n- { id: Stuck, kind: invariant, expression: '!Duty' }";
    let [working, miswired] = [working, miswired].map(|program| check(&program, props));
    assert_eq!((result(&working, "Stuck").verdict, result(&working, "Stuck").scans), (Verdict::Violated, Some(1)));
    assert_eq!((result(&miswired, "Stuck").verdict, result(&miswired, "Stuck").k), (Verdict::Safe, Some(1)));
    assert_eq!(
        [&working, &miswired].map(|it| (result(it, "One").verdict, result(it, "One").vacuous)),
        [(Verdict::Safe, false), (Verdict::Safe, true)]
    );
    assert!(result(&miswired, "One").notes[0].text.contains("PumpB never turns on"));
}

#[test]
fn the_missing_interlock_is_explained_and_placed() {
    let report = run(&example("motor-starter"));
    let result = result(&report, "Interlock");
    assert!(result.explanation.last().unwrap().text.ends_with("turns Rev on while Fwd is on."));
    assert_eq!(result.suspects[0].network, Some(3));
}

#[test]
fn every_trace_replays_in_simulate() {
    for (folder, mut request, _) in
        examples().into_iter().filter(|(.., description)| description["verdict"] == "violated")
    {
        request.options.review = false;
        for trace in run(&request).properties.iter().filter(|it| it.fault.is_none()).filter_map(|it| it.trace.as_ref())
        {
            let names: Vec<String> = trace.signals.iter().map(|signal| signal.name.clone()).collect();
            let replayed = rungproof::simulate(&request, &File::new("trace", trace.to_csv()), &names);
            assert_eq!(replayed.output, Some(trace.to_csv()), "{folder:?}");
        }
    }
}
