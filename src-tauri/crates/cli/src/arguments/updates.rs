//! The commands that find plugins, and keep them up to date.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{AcceptedRisks, KeyArguments, OnOff, SettingArguments};

#[derive(Args)]
pub struct UpdateArguments {
    /// Without one, every plugin
    pub name: Option<String>,
    /// Take the new version from here, rather than from the plugin's own source
    #[arg(long, value_name = "SOURCE", requires = "name")]
    pub from: Option<String>,
    /// Only look for newer versions
    #[arg(long, conflicts_with_all = ["from", "dry_run"])]
    pub check: bool,
    /// Only show what would change
    #[arg(long)]
    pub dry_run: bool,
    /// Go ahead although permissions grow, the command or the tools change, or the version falls
    #[arg(long)]
    pub accept_changes: bool,
    #[command(flatten)]
    pub accepts: AcceptedRisks,
    /// Plan to run the install scripts that the review shows
    #[arg(long)]
    pub allow_scripts: bool,
    #[command(flatten)]
    pub settings: SettingArguments,
    /// Keep it at its version
    #[arg(long, requires = "name", conflicts_with = "unhold")]
    pub hold: bool,
    /// Let it be updated again
    #[arg(long, requires = "name")]
    pub unhold: bool,
    /// Let the service install its updates, where nothing needs approval
    #[arg(long, requires = "name")]
    pub automatic: Option<OnOff>,
    /// Whether the service looks for updates by itself, once a day
    #[arg(long, conflicts_with = "name")]
    pub background: Option<OnOff>,
}

#[derive(Subcommand)]
pub enum CatalogCommand {
    /// List the plugins of the built-in and team catalogs
    List,
    /// List the catalogs themselves
    Status,
    /// Add a team's catalog
    Add {
        /// An HTTPS URL or a folder
        location: String,
        /// The public key that signs its index, or its .pub file
        #[arg(long)]
        key: String,
        /// Rather than the name that it gives itself
        #[arg(long)]
        name: Option<String>,
    },
    /// Remove a team's catalog, or `registry`. Installed plugins stay
    Remove { name: String },
    /// Bring the team catalogs and the copy of the MCP Registry up to date
    Sync {
        /// Only these
        names: Vec<String>,
        /// From now on, copy this registry rather than the official one
        #[arg(long, value_name = "URL")]
        registry: Option<String>,
    },
    /// Write and sign the index of a folder of packages
    Index {
        folder: PathBuf,
        #[command(flatten)]
        key: KeyArguments,
        /// Rather than the folder's, or that of its last index
        #[arg(long)]
        name: Option<String>,
        /// Build it again before this has passed
        #[arg(long, default_value = "30d", value_name = "DURATION")]
        valid_for: String,
    },
}
