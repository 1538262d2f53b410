//! The documents that are generated from the source. With `UPDATE=1` set, the tests write them afresh.

mod property_file;

use crate::source::{Code, codes};
use std::path::Path;

fn expect(path: &str, content: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(path);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, content).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).is_ok_and(|it| it == content),
        "{path:?} is out of date: run the tests with UPDATE=1"
    );
}

fn expect_schema(path: &str, schema: &schemars::Schema) {
    expect(path, &(serde_json::to_string_pretty(schema).unwrap() + "\n"));
}

#[test]
fn the_schema_of_the_report() {
    expect_schema("report.schema.json", &schemars::schema_for!(crate::report::Report));
}

#[test]
fn the_table_of_diagnostic_codes() {
    let table = |codes: Vec<&Code>| {
        let row = |code: &&Code| format!("| `{}` | {} | {} |\n", code.name, code.severity.name(), code.meaning);
        format!("| Code | Severity | Meaning |\n|---|---|---|\n{}", String::from_iter(codes.iter().map(row)))
    };
    let introduction = "An error refuses the input. A warning or a note may say why a verdict is `unknown`, and itself fails a run only if \
        it is [denied](ci.md#denying-findings).\nA code keeps its name in every release.";
    let (diagnostics, verdicts) = (table(codes::all().collect()), table(codes::verdicts::ALL.to_vec()));
    expect(
        "diagnostics.md",
        &format!(
            "# Diagnostic codes\n\n{introduction}\n\n{diagnostics}\nSARIF has these rules too, for verdicts:\n\n{verdicts}"
        ),
    );
}
