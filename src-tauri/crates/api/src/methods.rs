//! The method table. The service must implement every row to compile, and the TypeScript types are
//! generated from it.

use std::future::Future;

use plugyard_manifest::Warning;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::types::*;
use crate::typescript::Bindings;
use crate::{Result, failure};

pub trait Method {
    const NAME: &'static str;
    type Params: Serialize;
    type Reply: DeserializeOwned;
}

macro_rules! methods {
    ($($(#[doc = $doc:literal])+ $name:literal $marker:ident $handler:ident($params:ty) -> $reply:ty;)*) => {
        $(
            $(#[doc = $doc])+
            pub struct $marker;

            impl Method for $marker {
                const NAME: &'static str = $name;
                type Params = $params;
                type Reply = $reply;
            }
        )*

        pub trait Handler: Sync {
            $(fn $handler(&self, params: $params) -> impl Future<Output = Result<$reply>> + Send;)*
        }

        pub async fn dispatch(handler: &impl Handler, method: &str, params: Value) -> Result<Value> {
            match method {
                $($name => Ok(serde_json::to_value(Box::pin(handler.$handler(parse(method, params)?)).await?)?),)*
                _ => Err(failure!(Usage, service_no_method(method), next_use_same_version)),
            }
        }

        pub fn typescript_bindings() -> String {
            let mut bindings = Bindings::default();
            $(bindings.add_method::<$params, $reply>($name, concat!($($doc),+));)*
            bindings.into_module()
        }
    };
}

methods! {
    /// The command that an AI client launches.
    "client.entry" GetClientEntry client_entry(Empty) -> ClientEntry;
    /// Every client that Plugyard knows, found here or not, with its entries.
    "client.list" ListClients list_clients(Empty) -> Vec<AiClient>;
    /// The edits that a change would make. Writes nothing.
    "client.preview" PreviewClientChange preview_client_change(ClientChange) -> ClientEdits;
    /// Makes those edits, one whole file at a time.
    "client.change" ChangeClients change_clients(ApplyChange) -> ClientEdits;
    /// An entry to paste into a configuration by hand.
    "client.snippet" GetSnippet snippet(SnippetRequest) -> Snippet;
    /// One review of the servers in the clients' files, with duplicates merged. Reports steps.
    "adopt.review" ReviewAdoption review_adoption(AdoptRequest) -> Review;
    /// Installs and trial-starts each, and rewires the entries of those that work. Reports steps.
    "adopt.apply" Adopt adopt(AdoptApproval) -> Adoption;
    /// The review of an imported plugin as it would be imported today, for `update.apply`. Reports steps.
    "import.review_again" ReviewAgain review_again(Named) -> Review;
    /// Ends the offer of that review, and leaves the plugin as it is.
    "import.decline" DeclineNewReview decline_new_review(Named) -> PluginSummary;
    /// The review of a change to how an imported plugin starts, for `update.apply`. Reports steps.
    "import.review_edit" ReviewLaunchEdit review_launch_edit(LaunchEdit) -> Review;
    /// The plugins and profiles as one file, which is installed like any other source.
    "setup.export" ExportSetup export_setup(ExportRequest) -> Export;
    /// The plugins of the built-in and team catalogs.
    "catalog.list" ListCatalog list_catalog(Empty) -> Vec<CatalogEntry>;
    /// Searches the catalogs and the copy of the registry, best first. Contacts nothing, and suits every keystroke.
    "catalog.search" Search search(SearchRequest) -> Vec<CatalogEntry>;
    /// The built-in catalog, each team catalog, and the registry.
    "catalog.status" ListCatalogs list_catalogs(Empty) -> Vec<CatalogStatus>;
    /// Adds a team catalog, once its index has verified.
    "catalog.add" StoreCatalog add_catalog(AddCatalog) -> CatalogStatus;
    /// Removes a team catalog, or the copy of the registry. Installed plugins stay.
    "catalog.remove" RemoveCatalog remove_catalog(Named) -> Empty;
    /// Brings catalogs up to date. One that fails has a `problem`, and stops no other. Reports steps.
    "catalog.sync" Synchronize sync_catalogs(SyncCatalogs) -> Vec<CatalogStatus>;
    /// The administrator's policy files that exist.
    "policy.list" ListPolicies list_policies(Empty) -> Vec<PolicyFile>;
    /// Asks each plugin's source for a newer version. Reports steps.
    "update.check" CheckForUpdates check_updates(CheckUpdates) -> Vec<UpdateStatus>;
    /// The review of a plugin's next version, with its `changes`. If there is none, `skipped` says why. Reports steps.
    "update.review" ReviewUpdate review_update(UpdateRequest) -> Review;
    /// Installs beside the old version, tries it on a copy of the data, and switches. Reports steps.
    "update.apply" Update update(ApplyUpdate) -> Updated;
    /// Holds a plugin at its version, or has it update by itself.
    "update.choose" ChooseUpdates choose_updates(UpdateChoices) -> UpdateStatus;
    /// Whether the service checks for updates by itself.
    "update.schedule" GetSchedule schedule(Empty) -> UpdateSchedule;
    /// Switches the daily check for updates on or off.
    "update.set_schedule" SetSchedule set_schedule(UpdateSchedule) -> UpdateSchedule;
    /// Goes back to the version before the last update, with its settings and permissions. Contacts nothing.
    "update.rollback" RollBack roll_back(Rollback) -> PluginSummary;
    /// How the tools that a plugin last listed differ from the approved ones.
    "tools.changes" GetToolChanges tool_changes(Named) -> ToolReview;
    /// Gives clients the changed tools, unless they have changed again.
    "tools.approve" AcceptTools approve_tools(ApproveTools) -> PluginSummary;
    /// Compares a plugin's installed files with what they were at its install.
    "plugin.verify" VerifyPlugin verify_plugin(Named) -> Integrity;
    /// The lock that a review resolved. Null if it runs no registry package.
    "review.lock" GetLock review_lock(ReviewDigest) -> Option<Lock>;
    /// Reads, verifies and resolves a source, and runs none of its code. Reports steps.
    "review.open" OpenReview open_review(ReviewRequest) -> Review;
    /// An open review under other values. Quick enough for every keystroke; values are not checked.
    "review.preview" PreviewReview preview_review(Preview) -> Review;
    /// An open review with another way or access for one plugin. Reports steps.
    "review.revise" ReviseReview revise_review(Revise) -> Review;
    /// Ticks what a review offers, such as a credential store.
    "review.accept" AcceptReviewOffers accept_offers(AcceptOffers) -> Review;
    /// What approving an open review must accept.
    "review.risks" ListRisks review_risks(RiskQuery) -> Vec<Risk>;
    /// Approves the source builds of a `needs-build` review, and returns the review of the launch. Reports steps.
    "review.build" BuildReview build_review(BuildApproval) -> Review;
    /// Installs what was reviewed, unless its source has changed. One failure stops no other plugin. Reports steps.
    "plugin.install" Install install(Approval) -> Vec<PluginSummary>;
    /// Every installed plugin, by name.
    "plugin.list" ListPlugins list_plugins(Empty) -> Vec<PluginSummary>;
    /// One plugin with its approved plan.
    "plugin.show" ShowPlugin show_plugin(Named) -> PluginDetail;
    /// Changes settings, after a trial start with them.
    "plugin.configure" ConfigurePlugin configure_plugin(Configure) -> Configured;
    /// The edits of clients' files that removing a plugin would make, and the data that it has. Changes nothing.
    "plugin.preview_removal" PreviewRemoval preview_removal(Remove) -> Removal;
    /// Stops the plugin and deletes its files, settings and secrets.
    "plugin.remove" RemovePlugin remove_plugin(Remove) -> Removed;
    /// Offers its tools to clients, or stops it and takes them away.
    "plugin.set_enabled" SetEnabled set_enabled(Switch) -> PluginSummary;
    /// Has it start with the service and stay up.
    "plugin.set_auto_start" SetAutoStart set_auto_start(Switch) -> PluginSummary;
    /// Starts it now rather than at the first call.
    "plugin.start" StartPlugin start_plugin(Named) -> PluginSummary;
    /// Stops it until the next call.
    "plugin.stop" StopPlugin stop_plugin(Named) -> PluginSummary;
    /// Stops it and starts it again.
    "plugin.restart" RestartPlugin restart_plugin(Named) -> PluginSummary;

    /// Calls a tool, and returns the MCP result as the plugin gave it.
    "plugin.call" CallTool call_tool(ToolCall) -> Value;
    /// Its tools with their switches, its prompts and resources, and what was dropped. Starts nothing.
    "plugin.offering" GetOffering offering(Named) -> Offering;
    /// Fills in a prompt, and returns the MCP result as the plugin gave it.
    "plugin.prompt" GetPrompt get_prompt(PromptQuery) -> Value;
    /// Reads a resource, and returns the MCP result as the plugin gave it.
    "plugin.resource" ReadResource read_resource(ResourceQuery) -> Value;
    /// Offers one tool to clients, or takes it away from all of them.
    "plugin.set_tool" SetTool set_tool(SwitchTool) -> Offering;
    /// Has clients see a tool under another name. Its own keeps working.
    "plugin.set_alias" SetAlias set_alias(AliasTool) -> Offering;
    /// Overrides the manifest's timeouts, output limit or sharing.
    "plugin.set_limits" ChangeLimits set_limits(SetLimits) -> PluginDetail;
    /// Its log, with secrets masked.
    "plugin.logs" ReadLogs read_logs(LogQuery) -> LogPage;
    /// Gives a confined plugin one more permission. A host applies at once; a folder restarts the plugin.
    "plugin.allow" Allow allow(ChangePermission) -> PluginDetail;
    /// What a review would warn of, if the plugin had that permission. Changes nothing.
    "plugin.allow_warnings" GetAllowWarnings allow_warnings(ChangePermission) -> Vec<Warning>;
    /// Takes a permission away, and closes the connections that used it.
    "plugin.revoke" Revoke revoke(ChangePermission) -> PluginDetail;
    /// The hosts, files, ports and tools that plugins were refused, oldest first. A plugin on its trial start is not installed yet.
    "blocked.list" ListBlocked list_blocked(BlockedQuery) -> Vec<BlockedRequest>;
    /// Answers such a request, and so for any connection that is being held.
    "blocked.decide" DecideBlocked decide_blocked(Decide) -> Empty;
    /// Starts a real sandbox to measure what this computer enforces.
    "sandbox.check" CheckSandbox check_sandbox(Empty) -> Protection;
    /// Checks the service, secrets, sandbox, runtimes, plugins, profiles and clients. Starts no plugin.
    "doctor.run" Diagnose diagnose(Empty) -> Diagnosis;
    /// The fingerprint and the cost of the lists that a client of this scope gets.
    "gateway.served" GetServed served(Scope) -> Served;
    /// Every profile, by name.
    "profile.list" ListProfiles list_profiles(Empty) -> Vec<ProfileView>;
    /// Makes or replaces a profile. Its clients are told at once.
    "profile.save" StoreProfile save_profile(SaveProfile) -> ProfileView;
    /// Deletes a profile. Its clients are left with no tools.
    "profile.remove" RemoveProfile remove_profile(Named) -> Empty;
    /// Whether clients are served over HTTP, where, and which have a token.
    "endpoint.status" GetEndpoint endpoint(Empty) -> Endpoint;
    /// Starts or stops listening on this computer's loopback address.
    "endpoint.switch" SetEndpoint set_endpoint(SwitchEndpoint) -> Endpoint;
    /// Makes a token for one client.
    "endpoint.add_client" AddEndpointClient add_endpoint_client(EndpointClient) -> IssuedToken;
    /// Revokes a client's token, and ends its sessions.
    "endpoint.remove_client" RemoveEndpointClient remove_endpoint_client(Named) -> Endpoint;
    /// Entries of the activity log, oldest first.
    "activity.list" ListActivity list_activity(ActivityQuery) -> Vec<Activity>;
    /// Calls, errors and latency over time, oldest first.
    "activity.chart" ChartActivity chart_activity(ChartQuery) -> Vec<ChartBucket>;
    /// How long entries are kept, and whether they hold arguments.
    "activity.retention" GetRetention retention(Empty) -> Retention;
    /// Sets how long entries are kept. Switching arguments off also deletes the recorded ones.
    "activity.set_retention" SetRetention set_retention(Retention) -> Retention;
    /// Deletes every entry.
    "activity.clear" ClearActivity clear_activity(Empty) -> Empty;
    /// The account of each plugin that has or needs one.
    "account.list" ListAccounts list_accounts(Empty) -> Vec<Account>;
    /// Finds a plugin's provider, and says what signing in would give to whom. Opens and registers nothing.
    "account.prepare" PrepareSignIn prepare_sign_in(SignInRequest) -> SignInPlan;
    /// Begins the sign-in that the user has agreed to. It ends any other of that plugin.
    "account.begin" StartSignIn begin_sign_in(BeginSignIn) -> SignInStarted;
    /// Waits until it has ended, and lists the plugin's tools anew. Cancelling this abandons the sign-in.
    "account.finish" FinishSignIn finish_sign_in(SignInId) -> Account;
    /// Stands in for the redirect of a browser on another computer.
    "account.paste" PasteRedirect paste_redirect(PastedRedirect) -> Empty;
    /// Revokes the tokens at the provider, and deletes them.
    "account.sign_out" SignOut sign_out(Named) -> SignedOut;
    /// The language, notifications, and whether Plugyard starts at login.
    "desktop.preferences" GetDesktop desktop(Empty) -> DesktopPreferences;
    /// Sets the language, notifications, or starting at login.
    "desktop.choose" ChooseDesktop choose_desktop(DesktopChoices) -> DesktopPreferences;
    /// Says what a `plugyard://install` link asks for. Contacts nothing.
    "link.preview" PreviewLink preview_link(Link) -> LinkPreview;
    /// The keys whose signatures count as trusted.
    "trust.list" ListKeys list_keys(Empty) -> Vec<TrustedKey>;
    /// Trusts a key. Open a review again to see the change.
    "trust.add" TrustKey trust_key(AddKey) -> TrustedKey;
    /// Stops trusting a key. Installed plugins stay.
    "trust.remove" DistrustKey distrust_key(RemoveKey) -> TrustedKey;
    /// Where secrets are kept, and whether that is usable now. Never prompts.
    "secrets.status" GetSecretsStatus secrets_status(Empty) -> SecretsStatus;
    /// Makes the passphrase vault, which holds every secret saved from then on.
    "secrets.create_vault" CreateVault create_vault(Passphrase) -> SecretsStatus;
    /// Unlocks the vault until the service stops, or tries the keychain again.
    "secrets.unlock" UnlockSecrets unlock_secrets(Unlock) -> SecretsStatus;
}

fn parse<T: DeserializeOwned>(method: &str, params: Value) -> Result<T> {
    // serde's own message quotes the offending value, which may be a secret.
    serde_json::from_value(params)
        .map_err(|_| failure!(Usage, service_wrong_parameters(method), next_use_same_version))
}
