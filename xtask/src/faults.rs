pub fn run(_: &xshell::Shell) -> anyhow::Result<()> {
    Ok(())
}
