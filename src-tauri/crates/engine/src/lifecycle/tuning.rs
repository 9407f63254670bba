//! The user's limits, tool switches and aliases.

use std::sync::Arc;

use plugyard_api::{ActivityKind, AliasTool, Error, ErrorCode, Event, Result, SetLimits, SwitchTool};
use plugyard_state::mcp::Kind;
use plugyard_state::request::Request;
use plugyard_state::store::Installed;

use super::switch::{self, switch};
use crate::engine::Engine;
use crate::gateway::operator::not_found;

const MAX_ALIAS_LENGTH: usize = 64;

async fn tune(
    engine: &Engine,
    name: &str,
    change: impl FnOnce(&mut Installed) -> Result<()>,
) -> Result<Arc<Installed>> {
    let _turn = engine.locks.plugin(name).await;
    let mut plugin = Installed::clone(&*engine.store.plugin(name)?);
    change(&mut plugin)?;
    save(engine, plugin)
}

fn save(engine: &Engine, plugin: Installed) -> Result<Arc<Installed>> {
    let plugin = engine.store.save_plugin(plugin)?;
    engine.events.announce(Event::PluginsChanged);
    engine.supervisor.reconsider(plugin.name());
    Ok(plugin)
}

pub async fn set_limits(
    engine: &Engine,
    request: &Request,
    SetLimits { name, changes }: SetLimits,
) -> Result<Arc<Installed>> {
    let invalid = |cause| {
        Error::new(ErrorCode::InvalidSetting, format!("{cause}."), "Correct it. Nothing was changed.")
    };
    let work = async {
        let mut plugin = Installed::clone(&*engine.store.plugin(&name)?);
        let before = plugin.limits();
        changes
            .iter()
            .try_for_each(|(key, text)| plugin.tuning.set(*key, text.as_deref()).map_err(invalid))?;
        let after = plugin.limits();
        if after.sharing == before.sharing && after.follow == before.follow {
            return save(engine, plugin);
        }
        let log = || {
            if after.follow && !before.follow {
                let note = "Its tools and prompts are now taken as it lists them.";
                engine.audit.record(ActivityKind::Approval, &name, note);
            }
        };
        switch(engine, request, plugin, switch::Kind::Limits, log).await
    };
    switch::change_installed(engine, request, &name, work).await
}

pub async fn set_tool(engine: &Engine, SwitchTool { name, tool, on }: SwitchTool) -> Result<Arc<Installed>> {
    let change = |plugin: &mut Installed| {
        let was_off = plugin.tuning.disabled_tools.remove(&tool);
        if !was_off && plugin.listing.find(Kind::Tool, &tool).is_none() {
            return Err(not_found(&engine.store, &name, Kind::Tool, &tool));
        }
        plugin.tuning.disabled_tools.extend((!on).then(|| tool.clone()));
        Ok(())
    };
    tune(engine, &name, change).await
}

pub async fn set_alias(
    engine: &Engine,
    AliasTool { name, tool, alias }: AliasTool,
) -> Result<Arc<Installed>> {
    let change = |plugin: &mut Installed| {
        if plugin.tuning.aliases.remove(&tool).is_none() && plugin.listing.find(Kind::Tool, &tool).is_none() {
            return Err(not_found(&engine.store, &name, Kind::Tool, &tool));
        }
        if let Some(alias) = alias.filter(|alias| !alias.is_empty() && *alias != tool) {
            check_alias(plugin, &tool, &alias)?;
            plugin.tuning.aliases.insert(tool.clone(), alias);
        }
        Ok(())
    };
    tune(engine, &name, change).await
}

fn check_alias(plugin: &Installed, tool: &str, alias: &str) -> Result<()> {
    if alias.len() > MAX_ALIAS_LENGTH
        || !alias.chars().all(|character| character.is_ascii_alphanumeric() || "_-".contains(character))
    {
        let hint = format!("Use up to {MAX_ALIAS_LENGTH} letters, digits, `_` and `-`.");
        return Err(Error::new(ErrorCode::InvalidSetting, format!("`{alias}` cannot name a tool."), hint));
    }
    let manifest = &plugin.plan.manifest;
    let is_taken = plugin.listing.find(Kind::Tool, alias).is_some()
        || plugin.tuning.aliases.values().any(|other| other == alias)
        || manifest.aliases.get(alias).is_some_and(|other| other != tool)
        || manifest.deprecated.get(alias).is_some_and(|other| other != tool);
    if is_taken {
        let message = format!("`{alias}` already names another tool of `{}`.", plugin.name());
        return Err(Error::new(ErrorCode::NameTaken, message, "Choose another alias."));
    }
    Ok(())
}
