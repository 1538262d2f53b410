//! The command and its reports.
