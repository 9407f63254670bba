//! Saves and removes profiles.

use plugyard_api::{Error, ErrorCode, Event, Profile, Result, SaveProfile};
use plugyard_manifest::check_name;
use plugyard_state::mcp::Kind;

use crate::engine::Engine;
use crate::gateway::operator::not_found;

/// What is newly named must exist. What was named before may have been removed since, and may come back.
pub fn save_profile(engine: &Engine, SaveProfile { mut profile, is_new }: SaveProfile) -> Result<Profile> {
    check_name(&profile.name).map_err(Error::invalid_name)?;
    let before = match (engine.store.profile(&profile.name), is_new) {
        (Ok(_), true) => {
            let message = format!("There is a profile named `{}` already.", profile.name);
            return Err(Error::new(
                ErrorCode::NameTaken,
                message,
                "Choose another name, or change that one.",
            ));
        }
        (Err(Error { code: ErrorCode::ProfileNotFound, .. }), true) => Profile::default(),
        (before, _) => before?,
    };
    for name in profile
        .plugins
        .iter()
        .flatten()
        .filter(|name| !before.plugins.iter().flatten().any(|known| known == *name))
    {
        engine.store.plugin(name)?;
    }
    let known = named_tools(&before);
    for (name, tool) in named_tools(&profile).into_iter().filter(|named| !known.contains(named)) {
        if engine.store.plugin(name)?.listing.find(Kind::Tool, tool).is_none() {
            return Err(not_found(&engine.store, name, Kind::Tool, tool));
        }
    }
    profile.hidden_tools.retain(|_, tools| !tools.is_empty());
    for names in profile
        .plugins
        .iter_mut()
        .chain(profile.only_tools.values_mut())
        .chain(profile.hidden_tools.values_mut())
    {
        names.sort();
        names.dedup();
    }
    engine.store.save_profile(&profile)?;
    engine.events.announce(Event::ProfilesChanged);
    Ok(profile)
}

pub fn remove_profile(engine: &Engine, name: &str) -> Result<()> {
    engine.store.profile(name)?;
    engine.store.delete_profile(name)?;
    engine.events.announce(Event::ProfilesChanged);
    Ok(())
}

/// Each with its plugin.
fn named_tools(profile: &Profile) -> Vec<(&String, &String)> {
    let lists = profile.only_tools.iter().chain(&profile.hidden_tools);
    lists.flat_map(|(plugin, tools)| tools.iter().map(move |tool| (plugin, tool))).collect()
}
