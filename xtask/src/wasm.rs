//! Compiles the library to WebAssembly, with its JavaScript glue and TypeScript types.

use crate::split::split;
use crate::tools::{self, WASM_TARGET};
use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::io::Write;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

pub const GENERATED: &str = "www/package/generated";
pub const MODULE: &str = "www/package/generated/rungproof_bg.wasm";

/// The part that is loaded when a job first needs it.
const REST: &str = "www/package/generated/rungproof_rest.wasm";
const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";

/// Gzipped. A larger module would keep the first verdict waiting.
const MAX_KILOBYTES: usize = 1800;

/// The contents of wasm-pack.toml.
#[derive(serde::Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Settings {
    target: String,
    profile: String,
    rustc: Vec<String>,
    wasm_opt: Vec<String>,
    on_demand: Vec<String>,
}

pub fn build(shell: &Shell, quick: bool) -> Result<()> {
    let text = shell.read_file("wasm-pack.toml")?;
    let settings: Settings = toml::from_str(&text)?;
    ensure!(settings.target == "web", "wasm-pack.toml: the npm package is written for the target \"web\"");
    let (profile, folder) = if quick { ("dev", "debug") } else { (&*settings.profile, &*settings.profile) };

    tools::ensure_wasm_target(shell)?;
    // varisat shifts an `isize` by 32 bits as it sizes the hashes of its proof, which only meters its work here.
    let wrapping = "--config=profile.dev.package.varisat.overflow-checks=false";
    let flags = if quick { &[][..] } else { &settings.rustc };
    // Cargo skips link-time optimisation for a library that is also built as an rlib.
    cmd!(shell, "cargo rustc {wrapping} --package rungproof --lib --crate-type cdylib --features wasm-allocator --target {WASM_TARGET} --profile {profile} -- {flags...}")
        .run()?;
    let compiled = tools::target_directory(shell)?.join(WASM_TARGET).join(folder).join("rungproof.wasm");

    let stamp_file = format!("{GENERATED}/.stamp");
    let stamp = format!("{profile} {:?}\n{text}", compiled.metadata()?.modified()?);
    if shell.read_file(&stamp_file).is_ok_and(|last| last == stamp) {
        return Ok(());
    }
    shell.remove_path(GENERATED)?;
    let mut bindgen = Bindgen::new();
    bindgen.input_path(compiled).web(true)?.typescript(true).omit_default_module_path(false);
    bindgen.remove_producers_section(true).generate(shell.current_dir().join(GENERATED))?;
    if quick {
        shell.write_file(REST, EMPTY_MODULE)?;
    } else {
        optimise(shell, &settings)?;
    }
    Ok(shell.write_file(stamp_file, stamp)?)
}

fn optimise(shell: &Shell, settings: &Settings) -> Result<()> {
    let entries = Vec::from_iter(settings.on_demand.iter().map(String::as_str));
    let parts = split(&shell.read_binary_file(MODULE)?, &entries)?;
    for (path, part) in [MODULE, REST].into_iter().zip(parts) {
        shell.write_file(path, part)?;
        let mut arguments = vec!["wasm-opt", path, "--output", path];
        arguments.extend(settings.wasm_opt.iter().map(String::as_str));
        tools::npx(shell, &arguments)?;
        check_size(path, &shell.read_binary_file(path)?)?;
    }
    Ok(())
}

fn check_size(path: &str, module: &[u8]) -> Result<()> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(module)?;
    let kilobytes = encoder.finish()?.len().div_ceil(1000);
    println!("{path} is {kilobytes} KB gzipped.");
    ensure!(kilobytes <= MAX_KILOBYTES, "{path} is past the limit of {MAX_KILOBYTES} KB gzipped");
    Ok(())
}
