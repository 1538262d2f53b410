//! Each kind of property, as a monitor over the scan body.
