//! The commands for trusted keys and the vault.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum TrustCommand {
    /// Trust a minisign public key
    Add {
        /// The key, or the path of its .pub file
        key: String,
        /// A name to remember it by
        #[arg(long)]
        label: Option<String>,
    },
    /// List the trusted keys
    List,
    /// Stop trusting a key. Installed plugins stay
    Remove {
        /// The key, its file, its id or its label
        key: String,
    },
}

#[derive(Subcommand)]
pub enum VaultCommand {
    /// Make the vault, which then holds every new secret
    Create,
    /// Say where new secrets go, and whether that is usable now
    Status,
}
