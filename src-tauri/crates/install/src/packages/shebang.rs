//! Reads a script's first line, which says what runs it.

use std::io::Read;
use std::path::Path;

#[derive(Debug, PartialEq)]
pub struct Shebang {
    /// A name to look up on `PATH`, or a path.
    pub interpreter: String,
    pub flags: Vec<String>,
    /// The line does more than name an interpreter and its flags, so only `env` itself can follow it.
    pub needs_env: bool,
}

impl Shebang {
    pub fn of(file: &Path) -> Option<Self> {
        let mut start = Vec::new();
        // A build may have left a pipe under that name, which would never end.
        let file = fs_err::File::open(Some(file).filter(|file| file.is_file())?).ok()?;
        file.take(512).read_to_end(&mut start).ok()?;
        Self::parse(String::from_utf8_lossy(&start).lines().next()?)
    }

    fn parse(line: &str) -> Option<Self> {
        let mut words = line.strip_prefix("#!")?.split_whitespace().peekable();
        let mut needs_env = line.contains(['"', '\'', '\\', '$']);
        if words.next_if(|program| program.ends_with("/env")).is_some() {
            while let Some(word) = words.next_if(|word| word.starts_with('-') || word.contains('=')) {
                needs_env |= word != "-S";
            }
        }
        let interpreter = words.next()?.to_owned();
        Some(Self { interpreter, flags: words.map(str::to_owned).collect(), needs_env })
    }

    pub fn is_node(&self) -> bool {
        matches!(self.interpreter.rsplit('/').next(), Some("node" | "nodejs"))
    }
}

pub fn has_node_shebang(file: &Path) -> bool {
    Shebang::of(file).is_some_and(|shebang| shebang.is_node())
}
