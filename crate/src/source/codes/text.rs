//! Codes for text languages, property files and trace files.

codes! {
    FORMAT = "format", Error, "The file is empty, or in a format that is not read.";
    PROPERTY_FILE = "property-file", Error, "The property file is not valid YAML, or a value has the wrong form.";
    UNKNOWN_KEY = "unknown-key", Error, "The property file has a key or a kind that does not exist.";
    TRACE_FILE = "trace-file", Error, "The trace CSV cannot be read.";
}
