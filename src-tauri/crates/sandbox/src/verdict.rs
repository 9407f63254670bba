//! A file operation, and what a sandbox makes of it.

use std::path::PathBuf;

use crate::Access;

/// Something of the user's that a program could not reach.
#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    pub path: PathBuf,
    pub access: Access,
    pub is_folder: bool,
    /// The protected file or folder that `path` is in, which only a grant by name opens.
    pub protected: Option<PathBuf>,
    pub relevance: Relevance,
}

/// When a refusal is worth telling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Relevance {
    Always,
    /// Only if the call failed, since programs usually do without the file.
    IfFailed,
    /// Only if the call names the path. Many tools list each folder between a grant and the root.
    IfNamed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Intent {
    /// Asks whether the path exists.
    Look,
    /// Makes the path the working folder.
    Enter,
    Read,
    /// Changes or removes what exists.
    Change,
    CreateFile,
    CreateFolder,
}

impl Intent {
    pub fn writes(self) -> bool {
        !matches!(self, Self::Look | Self::Enter | Self::Read)
    }

    pub fn access(self) -> Access {
        if self.writes() { Access::Write } else { Access::Read }
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Verdict {
    pub refusal: Option<Refusal>,
    /// The operation would succeed, and mislead: a write that the user would never find, or a checkout without its files.
    pub must_fail: bool,
    /// The operation writes where the path means another file to the user.
    pub writes_privately: bool,
}
