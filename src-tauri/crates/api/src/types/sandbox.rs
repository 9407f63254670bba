//! Rights, blocked hosts, and what this computer enforces.

use plugyard_manifest::{Enforced, Permission};

data! {
    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum SandboxMechanism {
        Bubblewrap,
        Landlock,
        Seatbelt,
        None,
    }

    /// What a real sandbox was measured to enforce on this computer.
    pub struct Protection {
        pub mechanism: SandboxMechanism,
        pub enforced: Enforced,
        /// What it cannot hold here, as sentences.
        pub limits: Vec<String>,
        /// Why a stronger mechanism is not in use, in that mechanism's own words.
        pub cause: Option<String>,
        pub fix: Option<String>,
    }

    pub struct SandboxView {
        #[serde(flatten)]
        pub protection: Protection,
        /// What goes around the launch command.
        pub command: Vec<String>,
    }

    pub struct ChangeRight {
        pub name: String,
        pub permission: Permission,
    }

    pub struct BlockedQuery {
        /// Null for every plugin.
        pub name: Option<String>,
    }

    /// A host that a plugin tried to reach without the right to.
    pub struct BlockedHost {
        pub plugin: String,
        /// As a permission spells it: without a port for 443 and 80.
        pub host: String,
        /// The name leads to a private address, so allowing it opens the user's own network.
        pub private: bool,
        /// The user has said never, and is not asked again.
        pub never: bool,
        /// A connection is being held for the decision right now.
        pub waiting: bool,
        /// RFC 3339, in UTC.
        pub first_seen: String,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum Decision {
        /// For the next two minutes.
        Once,
        Always,
        Never,
        /// Drops the request, or a `never`, so that the next attempt asks again.
        Forget,
    }

    pub struct Decide {
        pub name: String,
        pub host: String,
        pub decision: Decision,
    }
}
