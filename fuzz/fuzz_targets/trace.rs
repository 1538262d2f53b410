//! The trace CSV, beside a program that has a variable of every kind.
#![no_main]

use rungproof::report::FileId;
use rungproof::{File, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut request, inputs) =
        (Request::new(File::new("program", include_str!("../subject.st"))), File::new("inputs", bytes));
    request.options.timeout = 0.02;
    rungproof::simulate(&request, &inputs, &[]).render_diagnostics(&[(FileId::Inputs, &inputs)]);
});
