//! Builds, serves, tests and times the project. Each task fetches what it lacks.

mod dist;
mod tools;
mod wasm;

use anyhow::Result;
use clap::Parser;
use std::path::Path;
use xshell::{Shell, cmd};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build everything and serve the playground
    Serve,
    /// Write the static site to www/dist and the npm package to www/pkg
    Dist,
    /// Build only the WebAssembly module and its types, into www/package/generated
    Wasm {
        /// Skip optimisation: quick to build, slow to run
        #[arg(long)]
        quick: bool,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    let workspace = cmd!(shell, "cargo locate-project --workspace --message-format plain").read()?;
    shell.change_dir(Path::new(&workspace).with_file_name(""));
    match task {
        Task::Serve => {
            dist::build(&shell)?;
            tools::npm(&shell, &["run", "serve"])
        }
        Task::Dist => dist::build(&shell),
        Task::Wasm { quick } => wasm::build(&shell, quick),
    }
}
