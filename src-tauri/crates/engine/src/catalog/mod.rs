//! Where plugins are found by name: the built-in catalog, teams' own, and a copy of the MCP Registry.

mod built_in;
mod changes;
pub mod index;
mod lookup;
mod origin;
mod registry;
mod search;
mod status;
mod team;

pub use built_in::{files, names};
pub use changes::{add, refresh_due, refresh_for, remove, sync};
pub use lookup::{locate, read};
pub use origin::{base_of, catalog_of, source_of, source_text};
pub use registry::Registry;
use search::search_words;
pub use search::{entries, search};
pub use status::{problem_of, statuses, withdrawal};
pub use team::TeamCatalog;

pub const BUILT_IN: &str = "built-in";
pub const REGISTRY: &str = "registry";
