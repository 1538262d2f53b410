//! Writes small L5X exports, and reads whole, partial and broken ones.

use crate::support::*;
use rungproof::report::Severity;
use rungproof::report::Verdict::{Safe, Unknown, Violated};
use rungproof::{File, Request};

/// Each is `name`, which is a BOOL, or `name:TYPE`, perhaps with `*length` and `=value`, or `alias>target`.
pub fn tags(tags: &str) -> String {
    let tag = |text: &str| {
        if let Some((name, target)) = text.split_once('>') {
            return format!(r#"<Tag Name="{name}" TagType="Alias" AliasFor="{target}"/>"#);
        }
        let (text, value) = text.split_once('=').unwrap_or((text, ""));
        let (text, length) = text.split_once('*').unwrap_or((text, ""));
        let (name, data_type) = text.split_once(':').unwrap_or((text, "BOOL"));
        let length = if length.is_empty() { String::new() } else { format!(r#" Dimensions="{length}""#) };
        let value = if value.is_empty() { String::new() } else { format!(r#"<Data Format="L5K">{value}</Data>"#) };
        format!(r#"<Tag Name="{name}" TagType="Base" DataType="{data_type}"{length}>{value}</Tag>"#)
    };
    tags.split_whitespace().map(tag).collect()
}

/// Each rung is on a line of its own.
pub fn ladder(name: &str, rungs: &str) -> String {
    let rung =
        |(number, text)| format!("\n<Rung Number=\"{number}\" Type=\"N\"><Text><![CDATA[{text};]]></Text></Rung>");
    let rungs: String = rungs.split(';').enumerate().map(rung).collect();
    format!(r#"<Routine Name="{name}" Type="RLL"><RLLContent>{rungs}</RLLContent></Routine>"#)
}

pub fn program(name: &str, own_tags: &str, routines: &str) -> String {
    format!(
        r#"<Program Name="{name}" MainRoutineName="Main"><Tags>{own_tags}</Tags><Routines>{routines}</Routines></Program>"#
    )
}

/// Its priority is the higher, the shorter its period.
pub fn task(name: &str, milliseconds: u32, programs: &str) -> String {
    let programs: String = programs.split(' ').map(|it| format!(r#"<ScheduledProgram Name="{it}"/>"#)).collect();
    let settings = format!(r#"Type="PERIODIC" Rate="{milliseconds}" Priority="{}""#, milliseconds / 10);
    format!(r#"<Task Name="{name}" {settings}><ScheduledPrograms>{programs}</ScheduledPrograms></Task>"#)
}

pub fn controller(globals: &str, programs: &str, tasks: &str) -> String {
    let parts = format!("<Tags>{}</Tags><Programs>{programs}</Programs><Tasks>{tasks}</Tasks>", tags(globals));
    format!(
        r#"<RSLogix5000Content TargetType="Controller"><Controller Use="Target" Name="C">{parts}</Controller></RSLogix5000Content>"#
    )
}

/// One program, `P`, every 10 ms.
pub fn with_routines(globals: &str, routines: &str) -> String {
    controller(globals, &program("P", "", routines), &task("T", 10, "P"))
}

pub fn export(globals: &str, rungs: &str) -> String {
    with_routines(globals, &ladder("Main", rungs))
}

/// The instruction is `Box`. Each parameter is `name:TYPE:Usage`. With no logic it is protected.
pub fn with_add_on(export: &str, parameters: &str, logic: Option<&str>) -> String {
    let parameter = |text: &str| {
        let parts = Vec::from_iter(text.split(':'));
        let (name, data_type, usage, is_required) = (parts[0], parts[1], parts[2], !text.starts_with("Enable"));
        format!(
            r#"<Parameter Name="{name}" TagType="Base" DataType="{data_type}" Usage="{usage}" Required="{is_required}"/>"#
        )
    };
    let parameters: String =
        format!("EnableIn:BOOL:Input EnableOut:BOOL:Output {parameters}").split(' ').map(parameter).collect();
    let (element, kind, code) = match logic {
        Some(rungs) => ("AddOnInstructionDefinition", "", format!("<Routines>{}</Routines>", ladder("Logic", rungs))),
        None => ("EncodedData", r#"EncodedType="AddOnInstructionDefinition""#, "AAAA".into()),
    };
    let definition = format!(r#"<{element} {kind} Name="Box"><Parameters>{parameters}</Parameters>{code}</{element}>"#);
    export.replacen(
        "<Tags>",
        &format!("<AddOnInstructionDefinitions>{definition}</AddOnInstructionDefinitions><Tags>"),
        1,
    )
}

#[test]
fn an_export_runs_under_logix_whatever_is_chosen() {
    let report = check(&export("a b", "XIC(a)OTE(b)"), "runtime: codesys");
    assert_eq!(serde_json::to_value(report).unwrap()["ingestion"]["runtime"], "logix");
}

#[test]
fn pasted_rungs_declare_their_tags_by_using_them() {
    let pasted = "XIC(Start)[OTE(A),OTL(B)];";
    assert_eq!(["A -> B", "B -> A"].map(|it| judge(pasted, "", it)), [Safe, Violated]);
    assert_eq!(breaks("XIC(Go)TON(T,50,0);\r\nXIC(T.DN)OTE(Y);", "NOT Y"), Some(6));
    // With no preset in the rung, a proof holds for every preset.
    assert_eq!(judge("XIC(Go)TON(T,?,?);XIC(T.DN)OTE(Y);", "", "Y -> Go"), Safe);
}

#[test]
fn the_other_rung_text_is_not_taken_for_pasted_rungs() {
    assert_eq!(breaks("TON(Late, T#20ms, XIC(Go));", "NOT Late"), Some(3));
}

#[test]
fn a_property_and_a_trace_may_use_an_alias_or_the_tag_of_its_module() {
    let motor = export("Start>Local:1:I.Data.0 Motor>Local:2:O.Data.3", "XIC(Start)XIO(Local:1:I.Data.1)OTE(Motor)");
    assert_eq!(judge(&motor, "", "Local:2:O.Data.3 = (Start AND NOT Local:1:I.Data.1)"), Safe);
    for column in ["Start", "Local:1:I.Data.0", "Local:1:I.Data"] {
        let inputs = format!("scan,{column}\n1,0\n2,1");
        assert_eq!(simulate(&request(&motor, ""), &inputs, "Motor Local:2:O.Data"), "1,0,0 2,1,8");
    }
}

#[test]
fn a_programs_tag_has_three_spellings() {
    let [one, other] = [("P", "XIC"), ("Q", "XIO")]
        .map(|(name, test)| program(name, &tags("y"), &ladder("Main", &format!("{test}(a)OTE(y)"))));
    let both = controller("a", &(one + &other), &task("T", 10, "P Q"));
    assert_eq!(judge(&both, "", r"P.y <> \Q.y AND Program:P.y = a"), Safe);
    assert_eq!(judge(&both, "", r"\P.y__prev = PREV(P.y)"), Safe);
}

#[test]
fn connected_parameters_are_copied_around_their_program() {
    let parameters = tags("i o")
        .replace(r#"Name="i""#, r#"Name="i" Usage="Input""#)
        .replace(r#"Name="o""#, r#"Name="o" Usage="Output""#);
    let wires = r#"</Tasks><ParameterConnections><ParameterConnection EndPoint1="\P.i" EndPoint2="a"/>
        <ParameterConnection EndPoint1="\P.o" EndPoint2="b"/></ParameterConnections>"#;
    let wired = controller("a b", &program("P", &parameters, &ladder("Main", "XIC(i)OTE(o)")), &task("T", 10, "P"));
    assert_eq!(judge(&wired.replace("</Tasks>", wires), "", "a = b"), Safe);
}

#[test]
fn only_one_side_of_an_online_edit_runs() {
    let edited = export("a b", "XIC(a)OTE(b);XIO(a)OTE(b)")
        .replacen(r#"Type="N""#, r#"Type="R""#, 1)
        .replace(r#"Type="N""#, r#"Type="IR""#);
    assert_eq!(judge(&edited, "", "a = b"), Safe);
    assert_eq!(judge(&edited.replace("MainRoutineName", r#"TestEdits="true" MainRoutineName"#), "", "a <> b"), Safe);
    assert!(codes(&check(&edited, ""), Severity::Note).contains(&"online-edits"));
}

#[test]
fn protected_content_may_write_all_that_it_can_reach() {
    let call = with_add_on(&export("r o k z m:Box", "Box(m,r,o);XIC(k)OTE(z)"), "Run:BOOL:Input Out:BOOL:Output", None);
    assert_eq!(["o -> r", "z = k"].map(|it| judge(&call, "", it)), [Unknown, Safe]);
    let secret = r#"<EncodedData EncodedType="Routine" Name="Secret" Type="RLL">AAAA</EncodedData>"#;
    let routine = with_routines("k z", &(ladder("Main", "XIC(k)OTE(z);JSR(Secret,0)") + secret));
    assert_eq!(judge(&routine, "", "z = k"), Unknown);
    assert!(serde_json::to_string(&check(&routine, "")).unwrap().contains("The routine Secret"));
}

#[test]
fn what_is_wrong_is_named_at_its_place() {
    let first_error = |rungs| errors(&check(&export("a", rungs), "")).remove(0);
    assert!(first_error("NOP();XIC(a)FOO(a)").starts_with("3:48 The instruction FOO is not known"));
    assert!(first_error("XIC(a)[OTE(a)").starts_with("2:55 Expected"));
    assert_eq!(first_error("XIC(b)"), "2:46 There is no tag `b`.");
}

#[test]
fn an_export_that_is_cut_off_anywhere_is_refused() {
    let whole = export("a t:TIMER=[0,50,0]", "XIC(a)TON(t,?,?)");
    for length in (1..whole.len()).step_by(7) {
        assert!(!errors(&check(&whole[..length], "")).is_empty(), "{}", &whole[..length]);
    }
}

#[test]
fn a_project_in_its_own_format_is_refused_with_how_to_export() {
    let project = File::new("Line.ACD", &b"RSLogix 5000\0\x01\x02"[..]);
    for program in [project.clone(), File::folder("line", vec![project]), File::new("Line.L5K", "IE_VER := 2.26;")] {
        let report = run(&Request::new(program));
        assert!(report.diagnostics[0].hint.as_ref().unwrap().contains("*.L5X"), "{:?}", report.diagnostics);
    }
}

/// The continuous task M counts its scans in `n`, and the task S, of 100 ms, in `k`.
fn counting_in_two_tasks() -> String {
    let [fast, slow] =
        [("P", "n"), ("Q", "k")].map(|(name, tag)| program(name, "", &ladder("Main", &format!("ADD({tag},1,{tag})"))));
    let continuous = task("M", 10, "P").replace("PERIODIC", "CONTINUOUS");
    controller("n:DINT k:DINT", &(fast + &slow), &(continuous + &task("S", 100, "Q")))
}

#[test]
fn the_period_is_that_of_the_continuous_task_and_leaves_the_others_alone() {
    for (setting, pace, scans) in [("", "10", 10), ("period: T#5ms", "5", 20), ("intervals: { M: T#5ms }", "5", 20)] {
        let export = counting_in_two_tasks();
        assert_eq!(violation(&export, setting, "kind: invariant, expression: k < 2"), Some(scans + 1), "{setting}");
        let report = check(&export, setting);
        let paces = Vec::from_iter(report.assumptions.iter().filter(|it| it.text.contains("runs every")));
        assert!(matches!(paces[..], [it] if it.text.ends_with(&format!("M runs every T#{pace}ms."))), "{paces:?}");
    }
}

#[test]
fn a_task_that_is_given_another_interval_still_runs_in_the_first_scan() {
    for (setting, tag) in [("intervals: { M: T#10ms }", "n"), ("intervals: { S: T#50ms }", "k")] {
        assert_eq!(
            violation(&counting_in_two_tasks(), setting, &format!("kind: invariant, expression: {tag} = 0")),
            Some(1)
        );
    }
}
