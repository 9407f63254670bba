//! Where a server that can be adopted was found, and what adopting does to it.

data! {
    pub struct FoundEntry {
        pub client: String,
        pub client_title: String,
        pub file: String,
        pub name: String,
        /// The only project in which the client has it.
        pub project: Option<String>,
    }

    /// What adopting does to a server, in short.
    #[derive(Default)]
    pub struct Outlook {
        pub keeps: Vec<Aspect>,
        /// It is refused these, and the user is then asked.
        pub loses: Vec<Aspect>,
        /// What waits for the user in the review.
        pub decisions: Vec<Aspect>,
    }

    pub struct Aspect {
        pub kind: AspectKind,
        /// The paths, hosts, ports or names, for a kind that has any.
        pub subjects: Vec<String>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "kebab-case")]
    pub enum AspectKind {
        FullAccess,
        Container,
        Project,
        ProjectToRead,
        Path,
        PathToRead,
        Host,
        AnyHost,
        Port,
        Secret,
        /// It is passed on from the client.
        Variable,
        /// What it saved before it was adopted.
        State,
        /// Every host.
        Network,
        OtherHosts,
        OtherFiles,
        /// It is required, and has no value.
        Setting,
        /// It is granted only if the user ticks it.
        Offer,
        Build,
        InstallScripts,
        SignIn,
    }
}
