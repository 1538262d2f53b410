//! Codes for running a job.

codes! {}
