//! Every check and test of the project.

use crate::dist;
use crate::tools::{self, WASM_TARGET};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(shell: &Shell) -> Result<()> {
    for (tool, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(shell, "cargo {tool} --version").quiet().ignore_stdout().run().is_err() {
            cmd!(shell, "rustup component add {component}").run()?;
        }
    }
    tools::ensure_wasm_target(shell)?;
    tools::ensure_node_modules(shell)?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    tools::npm(shell, &["run", "lint"])?;

    // The wasm build keeps one core busy for minutes, so the native checks run beside it.
    let native = shell.clone();
    let native = std::thread::spawn(move || -> Result<Shell> {
        tools::ensure_chromium(&native)?;
        tools::ensure_firefox(&native)?;
        tools::ensure_webkit(&native)?;
        tools::ensure_mkdocs(&native)?;
        cmd!(native, "cargo test --package rungproof").run()?;
        Ok(native)
    });
    let built = dist::build(shell);
    let with_browser = native.join().map_err(|_| anyhow::anyhow!("the native tests crashed"))??;
    built?;

    cmd!(shell, "cargo clippy --workspace --all-targets -- --deny warnings").run()?;
    cmd!(shell, "cargo clippy --package rungproof --lib --all-features --target {WASM_TARGET} -- --deny warnings")
        .run()?;
    tools::npm(shell, &["run", "typecheck"])?;
    tools::npm(&with_browser, &["test"])
}
