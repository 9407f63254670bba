//! The flags of `allow`, `revoke` and `blocked`.

use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct PermissionArguments {
    pub name: String,
    pub kind: PermissionKind,
    /// HOST[:PORT], *.example.com or * for `network`; a path, or '${CLIENT_PROJECT}' for the open project, for
    /// `read` and `write`; a port or * for `listen`
    pub value: String,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PermissionKind {
    Network,
    Read,
    Write,
    Listen,
}

#[derive(Args)]
pub struct BlockedArguments {
    pub name: Option<String>,
    /// Allow this host, path or port for two minutes
    #[arg(long, value_name = "TARGET", requires = "name", group = "decision")]
    pub once: Option<String>,
    /// Allow this path or port from now on, in the project where it was asked for
    #[arg(long, value_name = "TARGET", requires = "name", group = "decision")]
    pub project: Option<String>,
    /// Allow this host, path or port from now on
    #[arg(long, value_name = "TARGET", requires = "name", group = "decision")]
    pub always: Option<String>,
    /// Keep refusing this, and stop asking
    #[arg(long, value_name = "TARGET", requires = "name", group = "decision")]
    pub never: Option<String>,
    /// Drop this from the list, so that the next attempt asks again
    #[arg(long, value_name = "TARGET", requires = "name", group = "decision")]
    pub forget: Option<String>,
}
