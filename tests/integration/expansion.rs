//! Small files that stand for huge programs. None may fill the memory or take hours.

use crate::ladder::Ladder;
use crate::support::*;
use rungproof::report::{Severity, Verdict};

#[track_caller]
fn is_past(limit: &str, program: &str, props: &str) {
    let report = check(program, props);
    let is_named = report.diagnostics.iter().any(|it| it.code == "limit" && it.message.contains(limit));
    assert!(is_named, "{:?} {:?}", report.verdict, report.diagnostics.first());
}

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn names_that_share_a_declaration_do_not_copy_it() {
    let nested = format!("{}z : ARRAY[0..9999] OF BOOL;{}", "u, v : STRUCT ".repeat(60), " END_STRUCT;".repeat(60));
    is_past("operations", &text(&format!("VAR {nested} END_VAR"), ""), "");
    let shared = text("VAR u, v : ARRAY[1..2] OF INT := [3, 4]; END_VAR", "u[1] := 0; x := v[1];");
    assert_eq!(breaks(&shared, "x = 3"), None);
}

#[test]
fn a_name_or_a_number_has_a_limit_of_length() {
    let using = |name: String| text(&format!("VAR {name} : BOOL; END_VAR"), &format!("{name} := a;"));
    assert_eq!(check(&using("é".repeat(256)), "").verdict, Verdict::Safe);
    is_past("256 characters", &using("v".repeat(257)), "");
    is_past("256 characters", &text("", &format!("p := n > 0.{};", "1".repeat(300))), "");
    is_past("256 characters", &Ladder::with(&format!("{}:BOOL", "v".repeat(257))).xml(), "");
}

#[test]
fn the_names_of_deep_instances_count_towards_the_limit() {
    let level = |at| format!("FUNCTION_BLOCK B{at} VAR {} : B{}; END_VAR END_FUNCTION_BLOCK ", "v".repeat(200), at + 1);
    let last = "FUNCTION_BLOCK B100 VAR r : ARRAY[1..400000] OF BOOL; END_VAR END_FUNCTION_BLOCK ";
    is_past("operations", &(each(100, level) + last + &text("VAR i : B0; END_VAR", "")), "");
}

#[test]
fn types_nest_no_deeper_for_being_declared_one_by_one() {
    let variables = text(&format!("VAR {} END_VAR", each(600, |at| format!("r{at} : T{at};"))), "");
    for (before, after) in [("ARRAY[0..0] OF", ""), ("STRUCT m :", "; END_STRUCT")] {
        let types = each(600, |at| format!("T{} : {before} T{at}{after};", at + 1));
        is_past("500 levels", &format!("TYPE T0 : INT; {types} END_TYPE {variables}"), "");
    }
    is_past("500 levels", &text(&format!("VAR r : ARRAY[0..0{}] OF INT; END_VAR", ",0..0".repeat(600)), ""), "");
}

#[test]
fn a_block_has_a_limit_of_pins() {
    let pins = each(1001, |at| format!("Q{at} "));
    is_past("1000 pins", &Ladder::with("t:TON").block("TON", "t", &[], &pins).xml(), "");
    let wires = each(1001, |at| format!("1.Q{at} "));
    is_past("1000 pins", &Ladder::with("t:TON").block("TON", "t", &[], "").coil(&wires, "p", "").xml(), "");
}

#[test]
fn a_branching_that_joins_every_step_to_every_transition() {
    let wires = |ids: std::ops::Range<usize>| {
        let connections: String = ids.map(|id| format!(r#"<connection refLocalId="{id}"/>"#)).collect();
        format!("<connectionPointIn>{connections}</connectionPointIn>")
    };
    let step = |chart: Ladder, at| chart.element("step", &format!(r#"name="S{at}" initialStep="true""#), "");
    let chart = (0..1000).fold(Ladder::with(""), step).element("selectionConvergence", "", &wires(1..1001));
    let transition = wires(1001..1002) + r#"<condition><reference name="a"/></condition>"#;
    let chart = (0..1000).fold(chart, |chart, _| chart.element("transition", "", &transition));
    is_past("tangled", &chart.xml().replace("LD>", "SFC>"), "");
}

#[test]
fn edges_of_edges_of_a_parameter() {
    let property = format!("{{ kind: absence, expression: '{}k > 0{}' }}", "RISING(".repeat(40), ")".repeat(40));
    let program = text("VAR k : INT := 1; END_VAR", "x := k;");
    is_past("operations", &program, &format!("parameters: [k]\nproperties: [{property}]"));
}

#[test]
fn a_stub_with_a_huge_output() {
    let block = "FUNCTION_BLOCK B VAR_OUTPUT r : ARRAY[0..300000] OF BOOL; END_VAR END_FUNCTION_BLOCK ";
    is_past("operations", &(block.to_owned() + &text("VAR i : B; END_VAR", &"i();".repeat(100))), "stubs: [B]");
}

#[test]
fn hints_stop_once_they_have_cost_too_much() {
    let name = |at, last| format!("{}{at}{last}", "m".repeat(200));
    let declarations = format!("VAR {} END_VAR", each(500, |at| name(at, "y : BOOL;")));
    let report = check(&text(&declarations, &each(100, |at| format!("p := {};\n", name(at, "x")))), "");
    assert_eq!(codes(&report, Severity::Error).len(), 100);
    assert!(report.diagnostics[0].hint.is_some() && report.diagnostics[99].hint.is_none());
}
