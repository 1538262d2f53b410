//! The property file, beside a program that has a variable of every kind.
#![no_main]

use rungproof::report::FileId;
use rungproof::{File, Format, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut request = Request::new(File::new("program", include_str!("../subject.st")));
    (request.props, request.options.timeout) = (Some(File::new("props", bytes)), 0.02);
    let report = rungproof::check(&request, &mut |_| ());
    assert!(report.diagnostics.iter().all(|it| it.code != "internal-error"));
    rungproof::render(&report, Format::Text, &[(FileId::Properties, &File::new("props", bytes))]);
});
