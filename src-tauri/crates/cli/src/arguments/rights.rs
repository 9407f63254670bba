//! The flags of `allow`, `revoke` and `blocked`.

use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct RightArguments {
    pub name: String,
    pub kind: RightKind,
    /// HOST[:PORT], *.example.com or * for `network`; a path for `read` and `write`
    pub value: String,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum RightKind {
    Network,
    Read,
    Write,
}

#[derive(Args)]
pub struct BlockedArguments {
    pub name: Option<String>,
    /// Allow this blocked host for two minutes
    #[arg(long, value_name = "HOST", requires = "name", group = "decision")]
    pub once: Option<String>,
    /// Allow this blocked host from now on
    #[arg(long, value_name = "HOST", requires = "name", group = "decision")]
    pub always: Option<String>,
    /// Keep refusing this host, and stop asking
    #[arg(long, value_name = "HOST", requires = "name", group = "decision")]
    pub never: Option<String>,
    /// Drop this host from the list, so that the next attempt asks again
    #[arg(long, value_name = "HOST", requires = "name", group = "decision")]
    pub forget: Option<String>,
}
