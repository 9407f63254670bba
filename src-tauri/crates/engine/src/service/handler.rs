//! Maps the method table onto the engine. Rules live in the modules that it calls.

use std::sync::Arc;

use plugyard_api::methods::Handler;
use plugyard_api::*;
use plugyard_manifest::PublicKey;
use serde_json::{Value, json};

use crate::engine::{Engine, Request};
use crate::supervisor::{self, CallError};
use crate::{catalog, confinement, lifecycle, review};

pub struct Call {
    pub engine: Arc<Engine>,
    pub request: Request,
}

impl Call {
    fn summary(&self, name: &str) -> Result<PluginSummary> {
        Ok(supervisor::summary(&self.engine, &*self.engine.store.plugin(name)?))
    }

    async fn detail(&self, name: &str) -> Result<PluginDetail> {
        let plugin = self.engine.store.plugin(name)?;
        Ok(supervisor::detail(&self.engine, &plugin).await)
    }

    async fn secrets_opened(&self) -> Result<SecretsStatus> {
        supervisor::resume(&self.engine).await;
        lifecycle::tidy_all(&self.engine).await;
        self.engine.announce(Event::SecretsChanged);
        self.engine.announce(Event::PluginsChanged);
        Ok(self.engine.secrets.status().await)
    }
}

impl Handler for Call {
    async fn client_entry(&self, _: Empty) -> Result<ClientEntry> {
        let home = &self.engine.home;
        // Clients drop `PLUGYARD_HOME`.
        let home_flag =
            (!home.is_default()).then(|| ["--home".to_owned(), home.root().display().to_string()]);
        let args = home_flag.into_iter().flatten().chain(["connect".to_owned()]).collect();
        Ok(ClientEntry { command: self.engine.program.display().to_string(), args })
    }

    async fn list_catalog(&self, _: Empty) -> Result<Vec<CatalogEntry>> {
        catalog::entries(&self.engine.store)
    }

    async fn open_review(&self, asked: ReviewRequest) -> Result<Review> {
        self.request.cancellable(review::open(&self.engine, &self.request, asked)).await
    }

    async fn preview_review(&self, asked: Preview) -> Result<Review> {
        review::preview(&self.engine, &self.request, &asked.digest, asked.values).await
    }

    async fn build_review(&self, asked: Preview) -> Result<Review> {
        self.request
            .cancellable(review::build(&self.engine, &self.request, &asked.digest, asked.values))
            .await
    }

    async fn install(&self, approval: Approval) -> Result<Vec<PluginSummary>> {
        let plugin = lifecycle::install(&self.engine, &self.request, approval).await?;
        Ok(vec![supervisor::summary(&self.engine, &plugin)])
    }

    async fn list_plugins(&self, _: Empty) -> Result<Vec<PluginSummary>> {
        Ok(self
            .engine
            .store
            .plugins()
            .iter()
            .map(|plugin| supervisor::summary(&self.engine, plugin))
            .collect())
    }

    async fn show_plugin(&self, Named { name }: Named) -> Result<PluginDetail> {
        self.detail(&name).await
    }

    async fn configure_plugin(&self, asked: Configure) -> Result<Configured> {
        let name = asked.name.clone();
        let needs_approval = lifecycle::configure(&self.engine, &self.request, asked).await?;
        Ok(Configured { needs_approval, plugin: self.detail(&name).await? })
    }

    async fn remove_plugin(&self, asked: Remove) -> Result<Removed> {
        lifecycle::remove(&self.engine, asked).await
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
        self.engine.store.plugin(&name)?;
        self.engine.supervisor.start(&name).await?;
        self.summary(&name)
    }

    async fn stop_plugin(&self, Named { name }: Named) -> Result<PluginSummary> {
        self.engine.store.plugin(&name)?;
        self.engine.supervisor.stop(&name).await;
        self.summary(&name)
    }

    async fn restart_plugin(&self, named: Named) -> Result<PluginSummary> {
        self.stop_plugin(named.clone()).await?;
        self.start_plugin(named).await
    }

    async fn list_tools(&self, Named { name }: Named) -> Result<Vec<Value>> {
        Ok(self.engine.store.plugin(&name)?.tools().to_vec())
    }

    async fn call_tool(&self, ToolCall { name, tool, arguments }: ToolCall) -> Result<Value> {
        let call = async {
            let result =
                supervisor::call(&self.engine, &name, json!({"name": tool, "arguments": arguments})).await;
            result.map_err(|error| match error {
                CallError::Unavailable(error) => error,
                CallError::Refused(refusal) => {
                    let hint = "Check the arguments against the tool's input schema.";
                    Error::new(ErrorCode::CallFailed, format!("`{name}` refused the call."), hint)
                        .with_output(&refusal.message)
                }
            })
        };
        self.request.cancellable(call).await
    }

    async fn read_logs(&self, LogQuery { name, after, limit }: LogQuery) -> Result<LogPage> {
        self.engine.store.plugin(&name)?;
        self.engine.logs.read(&name, after, limit as usize)
    }

    async fn allow(&self, ChangeRight { name, permission }: ChangeRight) -> Result<PluginDetail> {
        lifecycle::allow(&self.engine, &self.request, &name, permission).await?;
        self.detail(&name).await
    }

    async fn revoke(&self, ChangeRight { name, permission }: ChangeRight) -> Result<PluginDetail> {
        lifecycle::revoke(&self.engine, &self.request, &name, permission).await?;
        self.detail(&name).await
    }

    async fn list_blocked(&self, BlockedQuery { name }: BlockedQuery) -> Result<Vec<BlockedHost>> {
        name.as_deref().map(|name| self.engine.store.plugin(name)).transpose()?;
        self.engine.blocked.list(&self.engine, name.as_deref())
    }

    async fn decide_blocked(&self, asked: Decide) -> Result<Empty> {
        lifecycle::decide(&self.engine, &self.request, asked).await.map(|()| Empty {})
    }

    async fn check_sandbox(&self, _: Empty) -> Result<Protection> {
        Ok(confinement::protection(&self.engine.measure_again().await))
    }

    async fn list_keys(&self, _: Empty) -> Result<Vec<TrustedKey>> {
        self.engine.store.describe_trusted_keys()
    }

    async fn trust_key(&self, AddKey { key, label }: AddKey) -> Result<TrustedKey> {
        let trusted = self.engine.store.trust(&PublicKey::parse(&key)?, label.as_deref())?;
        self.engine.announce(Event::TrustChanged);
        Ok(trusted)
    }

    async fn distrust_key(&self, RemoveKey { key }: RemoveKey) -> Result<TrustedKey> {
        let removed = self.engine.store.distrust(&key)?;
        self.engine.announce(Event::TrustChanged);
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
