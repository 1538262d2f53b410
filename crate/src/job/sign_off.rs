pub fn write(_: &crate::report::Report, _: &[(crate::report::FileId, &super::File)]) -> String { String::new() }
