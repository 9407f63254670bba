//! Maps the method table onto the engine. Rules live in the modules that it calls.

use std::sync::Arc;

use plugyard_api::methods::Handler;
use plugyard_api::{message, *};
use plugyard_install::source::InstallLink;
use plugyard_manifest::{PublicKey, Warning};
use plugyard_runtime::confinement;
use plugyard_state::Request;
use serde_json::Value;

use crate::engine::Engine;
use crate::gateway::{self, operator};
use crate::lifecycle::{self, removal};
use crate::{
    adopt, clients, desktop_choices, doctor, export, integrity, overview, plain_secrets, reimport, updates,
};

/// Answers one request of the window or the command line.
pub struct RequestHandler {
    pub engine: Arc<Engine>,
    pub request: Request,
}

impl RequestHandler {
    fn summary(&self, name: &str) -> Result<PluginSummary> {
        Ok(overview::summary(&self.engine, &*self.engine.store.plugin(name)?))
    }

    async fn detail(&self, name: &str) -> Result<PluginDetail> {
        let plugin = self.engine.store.plugin(name)?;
        Ok(overview::detail(&self.engine, &plugin).await)
    }

    fn profile_view(&self, profile: Profile) -> Result<ProfileView> {
        let offer =
            self.engine.gateway.offers.get(&self.engine.store, &Scope::Profile(profile.name.clone()))?;
        Ok(ProfileView { profile, served: offer.served() })
    }

    async fn secrets_opened(&self) -> Result<SecretsStatus> {
        plain_secrets::move_all(&self.engine).await;
        self.engine.supervisor.resume().await;
        lifecycle::tidy_all(&self.engine).await;
        self.engine.events.announce(Event::SecretsChanged);
        self.engine.events.announce(Event::PluginsChanged);
        Ok(self.engine.secrets.status().await)
    }
}

impl Handler for RequestHandler {
    async fn client_entry(&self, _: Empty) -> Result<ClientEntry> {
        Ok(clients::connect_command(&self.engine, &self.engine.environment.of(&self.request.caller).await))
    }

    async fn list_clients(&self, _: Empty) -> Result<Vec<AiClient>> {
        clients::list(&self.engine, &self.request).await
    }

    async fn preview_client_change(&self, change: ClientChange) -> Result<ClientEdits> {
        clients::preview(&self.engine, &self.request, &change).await
    }

    async fn change_clients(&self, asked: ApplyChange) -> Result<ClientEdits> {
        clients::apply(&self.engine, &self.request, asked).await
    }

    async fn snippet(&self, asked: SnippetRequest) -> Result<Snippet> {
        self.served(asked.scope.clone()).await?;
        clients::snippet(&self.client_entry(Empty {}).await?, asked)
    }

    async fn review_adoption(&self, asked: AdoptRequest) -> Result<Review> {
        self.request.cancellable(adopt::review(&self.engine, &self.request, asked)).await
    }

    async fn adopt(&self, approval: AdoptApproval) -> Result<Adoption> {
        plain_secrets::erase_after(&self.engine, adopt::apply(&self.engine, &self.request, approval)).await
    }

    async fn review_again(&self, Named { name }: Named) -> Result<Review> {
        self.request.cancellable(reimport::review_again(&self.engine, &self.request, &name)).await
    }

    async fn decline_new_review(&self, Named { name }: Named) -> Result<PluginSummary> {
        reimport::decline(&self.engine, &name)?;
        self.summary(&name)
    }

    async fn review_launch_edit(&self, edit: LaunchEdit) -> Result<Review> {
        self.request.cancellable(reimport::review_edit(&self.engine, &self.request, edit)).await
    }

    async fn export_setup(&self, asked: ExportRequest) -> Result<Export> {
        export::export(&self.engine, &self.request, asked)
    }

    async fn list_catalog(&self, _: Empty) -> Result<Vec<CatalogEntry>> {
        self.engine.catalogs.entries()
    }

    async fn search(&self, asked: SearchRequest) -> Result<Vec<CatalogEntry>> {
        self.engine.catalogs.search(asked)
    }

    async fn list_catalogs(&self, _: Empty) -> Result<Vec<CatalogStatus>> {
        self.engine.catalogs.statuses()
    }

    async fn add_catalog(&self, asked: AddCatalog) -> Result<CatalogStatus> {
        self.request.cancellable(self.engine.catalogs.add(&self.request, asked)).await
    }

    async fn remove_catalog(&self, Named { name }: Named) -> Result<Empty> {
        self.engine.catalogs.remove(&name).await.map(|()| Empty {})
    }

    async fn sync_catalogs(&self, asked: SyncCatalogs) -> Result<Vec<CatalogStatus>> {
        self.request.cancellable(self.engine.catalogs.sync(&self.request, asked)).await
    }

    async fn list_policies(&self, _: Empty) -> Result<Vec<PolicyFile>> {
        Ok(self.engine.policies.reload().files)
    }

    async fn check_updates(&self, asked: CheckUpdates) -> Result<Vec<UpdateStatus>> {
        self.request.cancellable(updates::check(&self.engine, &self.request, asked)).await
    }

    async fn review_update(&self, asked: UpdateRequest) -> Result<Review> {
        self.request.cancellable(updates::review(&self.engine, &self.request, asked)).await
    }

    async fn update(&self, asked: ApplyUpdate) -> Result<Updated> {
        let updating = lifecycle::update(&self.engine, &self.request, asked);
        let lifecycle::UpdateOutcome { switched, changes, tools, plugin } =
            plain_secrets::erase_after(&self.engine, updating).await?;
        Ok(Updated { switched, changes, tools, plugin: overview::summary(&self.engine, &plugin) })
    }

    async fn choose_updates(&self, asked: UpdateChoices) -> Result<UpdateStatus> {
        updates::choose(&self.engine, asked)
    }

    async fn schedule(&self, _: Empty) -> Result<UpdateSchedule> {
        self.engine.store.preference()
    }

    async fn set_schedule(&self, schedule: UpdateSchedule) -> Result<UpdateSchedule> {
        self.engine.store.save_preference(&schedule).map(|()| schedule)
    }

    async fn roll_back(&self, asked: Rollback) -> Result<PluginSummary> {
        Ok(overview::summary(&self.engine, &*lifecycle::roll_back(&self.engine, &self.request, asked).await?))
    }

    async fn tool_changes(&self, Named { name }: Named) -> Result<ToolReview> {
        self.engine.pinning.pending(&*self.engine.store.plugin(&name)?).await
    }

    async fn approve_tools(&self, asked: ApproveTools) -> Result<PluginSummary> {
        Ok(overview::summary(&self.engine, &*self.engine.pinning.approve(asked).await?))
    }

    async fn verify_plugin(&self, Named { name }: Named) -> Result<Integrity> {
        integrity::verify(&self.engine.store, &self.engine.store.plugin(&name)?.plan).await
    }

    async fn review_lock(&self, ReviewDigest { digest }: ReviewDigest) -> Result<Option<Lock>> {
        self.engine.reviews.lock(&digest)
    }

    async fn open_review(&self, asked: ReviewRequest) -> Result<Review> {
        self.request.cancellable(self.engine.reviews.open(&self.request, asked)).await
    }

    async fn preview_review(&self, asked: Preview) -> Result<Review> {
        self.engine.reviews.preview(&self.request, &asked.digest, asked.values).await
    }

    async fn accept_offers(&self, asked: AcceptOffers) -> Result<Review> {
        self.engine.reviews.accept(&self.request, asked).await
    }

    async fn revise_review(&self, asked: Revise) -> Result<Review> {
        self.request.cancellable(self.engine.reviews.revise(&self.request, asked)).await
    }

    async fn review_risks(&self, asked: RiskQuery) -> Result<Vec<Risk>> {
        self.engine.reviews.risks(&self.request, asked)
    }

    async fn build_review(&self, asked: BuildApproval) -> Result<Review> {
        self.request.cancellable(self.engine.reviews.build(&self.request, asked)).await
    }

    async fn install(&self, approval: Approval) -> Result<Vec<PluginSummary>> {
        let installing = lifecycle::install(&self.engine, &self.request, approval);
        let plugins = plain_secrets::erase_after(&self.engine, installing).await?;
        Ok(plugins.iter().map(|plugin| overview::summary(&self.engine, plugin)).collect())
    }

    async fn list_plugins(&self, _: Empty) -> Result<Vec<PluginSummary>> {
        Ok(self.engine.store.plugins().iter().map(|plugin| overview::summary(&self.engine, plugin)).collect())
    }

    async fn show_plugin(&self, Named { name }: Named) -> Result<PluginDetail> {
        self.detail(&name).await
    }

    async fn configure_plugin(&self, asked: Configure) -> Result<Configured> {
        let name = asked.name.clone();
        let configuring = lifecycle::configure(&self.engine, &self.request, asked);
        let lifecycle::Widening { permissions, warnings } =
            plain_secrets::erase_after(&self.engine, configuring).await?;
        Ok(Configured { needs_approval: permissions, warnings, plugin: self.detail(&name).await? })
    }

    async fn preview_removal(&self, asked: Remove) -> Result<Removal> {
        removal::preview(&self.engine, &self.request, &asked).await
    }

    async fn remove_plugin(&self, asked: Remove) -> Result<Removed> {
        removal::remove(&self.engine, &self.request, asked).await
    }

    async fn set_enabled(&self, Switch { name, on }: Switch) -> Result<PluginSummary> {
        lifecycle::set_switch(&self.engine, &name, |plugin| plugin.enabled = on).await?;
        self.summary(&name)
    }

    async fn set_auto_start(&self, Switch { name, on }: Switch) -> Result<PluginSummary> {
        lifecycle::set_switch(&self.engine, &name, |plugin| plugin.auto_start = on).await?;
        self.summary(&name)
    }

    async fn start_plugin(&self, Named { name }: Named) -> Result<PluginSummary> {
        self.engine.supervisor.start_for_caller(&name, &self.request.caller).await?;
        self.summary(&name)
    }

    async fn stop_plugin(&self, Named { name }: Named) -> Result<PluginSummary> {
        self.engine.store.plugin(&name)?;
        self.engine.supervisor.release(&name);
        self.engine.supervisor.stop(&name).await;
        self.summary(&name)
    }

    async fn restart_plugin(&self, named: Named) -> Result<PluginSummary> {
        self.stop_plugin(named.clone()).await?;
        self.start_plugin(named).await
    }

    async fn call_tool(&self, asked: ToolCall) -> Result<Value> {
        self.request.cancellable(operator::call_tool(&self.engine.gateway, &self.request.caller, asked)).await
    }

    async fn offering(&self, Named { name }: Named) -> Result<Offering> {
        Ok(gateway::offering(&self.engine.pinning, &*self.engine.store.plugin(&name)?))
    }

    async fn get_prompt(&self, asked: PromptQuery) -> Result<Value> {
        let getting = operator::get_prompt(&self.engine.gateway, &self.request.caller, asked);
        self.request.cancellable(getting).await
    }

    async fn read_resource(&self, asked: ResourceQuery) -> Result<Value> {
        let reading = operator::read_resource(&self.engine.gateway, &self.request.caller, asked);
        self.request.cancellable(reading).await
    }

    async fn set_tool(&self, asked: SwitchTool) -> Result<Offering> {
        Ok(gateway::offering(&self.engine.pinning, &*lifecycle::set_tool(&self.engine, asked).await?))
    }

    async fn set_alias(&self, asked: AliasTool) -> Result<Offering> {
        Ok(gateway::offering(&self.engine.pinning, &*lifecycle::set_alias(&self.engine, asked).await?))
    }

    async fn set_limits(&self, asked: SetLimits) -> Result<PluginDetail> {
        let plugin = lifecycle::set_limits(&self.engine, &self.request, asked).await?;
        self.detail(plugin.name()).await
    }

    async fn read_logs(&self, LogQuery { name, after, limit }: LogQuery) -> Result<LogPage> {
        self.engine.store.plugin(&name)?;
        self.engine.logs.read(&name, after, limit as usize)
    }

    async fn allow_warnings(&self, asked: ChangePermission) -> Result<Vec<Warning>> {
        lifecycle::allow_warnings(&self.engine, &self.request, &asked.name, asked.permission)
    }

    async fn allow(&self, ChangePermission { name, permission }: ChangePermission) -> Result<PluginDetail> {
        lifecycle::allow(&self.engine, &self.request, &name, permission).await?;
        self.detail(&name).await
    }

    async fn revoke(&self, ChangePermission { name, permission }: ChangePermission) -> Result<PluginDetail> {
        lifecycle::revoke(&self.engine, &self.request, &name, permission).await?;
        self.detail(&name).await
    }

    async fn list_blocked(&self, BlockedQuery { name }: BlockedQuery) -> Result<Vec<BlockedRequest>> {
        name.as_deref().map(|name| self.engine.store.plugin(name)).transpose()?;
        self.engine.blocked.list(name.as_deref())
    }

    async fn decide_blocked(&self, asked: Decide) -> Result<Empty> {
        lifecycle::decide(&self.engine, &self.request, asked).await.map(|()| Empty {})
    }

    async fn check_sandbox(&self, _: Empty) -> Result<Protection> {
        Ok(confinement::protection(&self.engine.confinement.measure_again().await))
    }

    async fn diagnose(&self, _: Empty) -> Result<Diagnosis> {
        doctor::diagnose(&self.engine, &self.request).await
    }

    async fn served(&self, scope: Scope) -> Result<Served> {
        if let Scope::Plugin(name) = &scope {
            self.engine.store.plugin(name)?;
        }
        Ok(self.engine.gateway.offers.get(&self.engine.store, &scope)?.served())
    }

    async fn list_profiles(&self, _: Empty) -> Result<Vec<ProfileView>> {
        self.engine.store.profiles()?.into_iter().map(|profile| self.profile_view(profile)).collect()
    }

    async fn save_profile(&self, asked: SaveProfile) -> Result<ProfileView> {
        self.profile_view(lifecycle::save_profile(&self.engine, asked)?)
    }

    async fn remove_profile(&self, Named { name }: Named) -> Result<Empty> {
        lifecycle::remove_profile(&self.engine, &name).map(|()| Empty {})
    }

    async fn endpoint(&self, _: Empty) -> Result<Endpoint> {
        self.engine.endpoint.status().await
    }

    async fn set_endpoint(&self, asked: SwitchEndpoint) -> Result<Endpoint> {
        self.engine.endpoint.switch(asked).await?;
        self.engine.endpoint.status().await
    }

    async fn add_endpoint_client(&self, client: EndpointClient) -> Result<IssuedToken> {
        self.engine.endpoint.add_client(client).await
    }

    async fn remove_endpoint_client(&self, Named { name }: Named) -> Result<Endpoint> {
        self.engine.endpoint.remove_client(&name)?;
        self.engine.endpoint.status().await
    }

    async fn list_activity(&self, query: ActivityQuery) -> Result<Vec<Activity>> {
        self.engine.activity.list(query).await
    }

    async fn chart_activity(&self, query: ChartQuery) -> Result<Vec<ChartBucket>> {
        self.engine.activity.chart(query).await
    }

    async fn retention(&self, _: Empty) -> Result<Retention> {
        Ok(self.engine.activity.retention())
    }

    async fn set_retention(&self, retention: Retention) -> Result<Retention> {
        self.engine.activity.set_retention(&self.engine.store, retention).await?;
        self.engine.events.announce(Event::ActivityChanged);
        Ok(retention)
    }

    async fn clear_activity(&self, _: Empty) -> Result<Empty> {
        self.engine.activity.clear().await?;
        self.engine.activity.note(ActivityKind::Change, None, message!(service_activity_cleared));
        Ok(Empty {})
    }

    async fn list_accounts(&self, _: Empty) -> Result<Vec<Account>> {
        let plugins = self.engine.store.plugins();
        Ok(plugins.iter().filter_map(|plugin| self.engine.accounts.describe(plugin)).collect())
    }

    async fn prepare_sign_in(&self, asked: SignInRequest) -> Result<SignInPlan> {
        self.request.cancellable(self.engine.sign_ins.prepare(asked)).await
    }

    async fn begin_sign_in(&self, asked: BeginSignIn) -> Result<SignInStarted> {
        self.engine.sign_ins.begin(&self.request, asked).await
    }

    async fn finish_sign_in(&self, SignInId { id }: SignInId) -> Result<Account> {
        lifecycle::finish_sign_in(&self.engine, &self.request, &id).await
    }

    async fn paste_redirect(&self, pasted: PastedRedirect) -> Result<Empty> {
        self.engine.sign_ins.paste(pasted).await.map(|()| Empty {})
    }

    async fn sign_out(&self, Named { name }: Named) -> Result<SignedOut> {
        lifecycle::sign_out(&self.engine, name).await
    }

    async fn desktop(&self, _: Empty) -> Result<DesktopPreferences> {
        desktop_choices::preferences(&self.engine, &self.request)
    }

    async fn choose_desktop(&self, choices: DesktopChoices) -> Result<DesktopPreferences> {
        desktop_choices::choose(&self.engine, &self.request, choices)
    }

    async fn preview_link(&self, Link { link }: Link) -> Result<LinkPreview> {
        Ok(InstallLink::parse(&link)?.preview())
    }

    async fn list_keys(&self, _: Empty) -> Result<Vec<TrustedKey>> {
        self.engine.store.describe_trusted_keys()
    }

    async fn trust_key(&self, AddKey { key, label }: AddKey) -> Result<TrustedKey> {
        let trusted = self.engine.store.trust(&PublicKey::parse(&key)?, label.as_deref())?;
        self.engine.events.announce(Event::TrustChanged);
        Ok(trusted)
    }

    async fn distrust_key(&self, RemoveKey { key }: RemoveKey) -> Result<TrustedKey> {
        let removed = self.engine.store.distrust(&key)?;
        self.engine.events.announce(Event::TrustChanged);
        Ok(removed)
    }

    async fn secrets_status(&self, _: Empty) -> Result<SecretsStatus> {
        Ok(self.engine.secrets.status().await)
    }

    async fn create_vault(&self, Passphrase { passphrase }: Passphrase) -> Result<SecretsStatus> {
        self.engine.secrets.create_vault(passphrase).await?;
        self.secrets_opened().await
    }

    async fn unlock_secrets(&self, Unlock { passphrase }: Unlock) -> Result<SecretsStatus> {
        self.engine.secrets.unlock(passphrase).await?;
        self.secrets_opened().await
    }
}
