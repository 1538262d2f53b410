//! Finds the tools that tasks need, and fetches those that are missing.

use anyhow::{Context, Result};
use std::path::PathBuf;
use xshell::{Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn ensure_wasm_target(shell: &Shell) -> Result<()> {
    if !shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?) {
        cmd!(shell, "rustup target add {WASM_TARGET}").run()?;
    }
    Ok(())
}

/// Installs the npm packages, unless those installed are newer than the lock file.
pub fn ensure_node_modules(shell: &Shell) -> Result<()> {
    let modified = |path| shell.current_dir().join(path).metadata().and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(shell, &["ci", "--no-audit", "--no-fund"])?;
    }
    Ok(())
}

pub fn npm(shell: &Shell, arguments: &[&str]) -> Result<()> {
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    Ok(cmd!(shell, "{npm} {arguments...}").run()?)
}

/// Runs a program from node_modules.
pub fn npx(shell: &Shell, arguments: &[&str]) -> Result<()> {
    ensure_node_modules(shell)?;
    npm(shell, &[&["exec", "--no", "--"], arguments].concat())
}

/// Where cargo builds, which its configuration may have moved.
pub fn target_directory(shell: &Shell) -> Result<PathBuf> {
    let metadata: serde_json::Value =
        serde_json::from_str(&cmd!(shell, "cargo metadata --no-deps --format-version 1").read()?)?;
    Ok(metadata["target_directory"].as_str().context("cargo names no target directory")?.into())
}
