//! Every reader of programs, and all that follows them. Which reader it works on depends on its seeds.
#![no_main]

use rungproof::report::FileId;
use rungproof::{File, Format, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut request = Request::new(File::new("program", bytes));
    request.options.timeout = 0.02;
    rungproof::show(&request);
    // Checking is slow beside reading, so only some inputs go on. This property draws every program that has one.
    if bytes.len().is_multiple_of(8) {
        request.props = Some(File::new(
            "props",
            "- { id: P, kind: absence, subtype: overflow }\n- { id: Q, kind: reachable, expression: TRUE }",
        ));
        let report = rungproof::check(&request, &mut |_| ());
        assert!(report.diagnostics.iter().all(|it| it.code != "internal-error"));
        for format in [Format::Text, Format::Html] {
            rungproof::render(&report, format, &[(FileId::Program, &request.program)]);
        }
    }
});
