//! Tells which program a command names.

pub const SHELLS: [&str; 9] = ["sh", "bash", "zsh", "dash", "ksh", "fish", "cmd", "powershell", "pwsh"];

/// A program's name without its folder or a Windows extension.
pub fn program_name(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program).to_lowercase();
    name.strip_suffix(".exe").or(name.strip_suffix(".cmd")).unwrap_or(&name).to_owned()
}
