//! The commands and the property files that the manual shows.

use crate::support::*;
use std::process::Command;

/// The content of each fenced block of this language.
fn blocks(language: &str) -> Vec<String> {
    let pages = std::fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| it.extension().is_some_and(|it| it == "md"));
    let of_page = |text: String| {
        text.split(&format!("```{language}\n"))
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    pages.chain([root().join("README.md")]).map(read).flat_map(of_page).collect()
}

/// Each `$` line is run in a copy of the examples, and the lines under it must be in its output, in order.
#[cfg(unix)]
#[test]
fn every_command_prints_what_is_shown() {
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_rungproof")).parent().unwrap();
    let sessions = blocks("console");
    assert!(sessions.len() > 8);
    for session in sessions {
        let folder = tempfile::tempdir().unwrap();
        assert!(
            Command::new("cp").arg("-r").arg(root().join("examples")).arg(folder.path()).status().unwrap().success()
        );
        for step in format!("\n{session}").split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
            let output = Command::new("sh")
                .args(["-c", &format!("({command}) 2>&1")])
                .current_dir(&folder)
                .env("PATH", path)
                .output()
                .unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            let mut lines = printed.lines().map(str::trim);
            for line in shown.lines().map(str::trim).filter(|line| *line != "…") {
                assert!(lines.any(|it| it == line), "{command}\ndid not print: {line}\n{printed}");
            }
            assert!(
                matches!(output.status.code(), Some(0 | 1 | 10)) || shown.contains("error"),
                "{command}\n{printed}"
            );
        }
    }
}

#[test]
fn every_property_file_is_well_formed() {
    let files: Vec<String> = blocks("yaml").into_iter().filter(|block| block.contains("kind:")).collect();
    assert!(files.len() > 1);
    for file in files {
        let report = check("OTE(Out) := XIC(In);", &file);
        assert!(
            report.diagnostics.iter().all(|it| !["property-file", "unknown-key", "syntax"].contains(&&*it.code)),
            "{file}\n{:?}",
            report.diagnostics
        );
    }
}
