//! The library as JavaScript sees it. The npm package calls this in a worker.

mod check;
mod jobs;
mod panics;
mod repository;
mod requests;
mod rest;
mod selection;
mod session;
mod unknown_keys;
mod values;

/// Faster and smaller than the default.
#[cfg(feature = "wasm-allocator")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
