//! What the clients of one scope are offered, and where each name leads.
//!
//! It depends on the store alone, never on what runs: any change costs a model its prompt cache.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use plugyard_api::{Profile, Result, Scope, Served, ServedPlugin};
use plugyard_manifest::sha256;
use plugyard_runtime::session::Traits;
use plugyard_state::mcp::{Definition, Era, Kind};
use plugyard_state::store::{Installed, Store};
use plugyard_state::sync::lock;
use serde_json::{Value, json};

use super::builtin::BuiltIn;
use super::cost::cost;
use super::names::gateway_name;
use super::provider::Provider;
use super::resources;

/// One offer for each scope that is in use, as of one state of the store.
#[derive(Default)]
pub struct Offers(Mutex<(u64, HashMap<Scope, Arc<Offer>>)>);

impl Offers {
    pub fn get(&self, store: &Store, scope: &Scope) -> Result<Arc<Offer>> {
        let (as_of, offers) = &mut *lock(&self.0);
        if std::mem::replace(as_of, store.change_count()) != *as_of {
            offers.clear();
        }
        if let Some(offer) = offers.get(scope) {
            return Ok(offer.clone());
        }
        let offer = Arc::new(Offer::build(store, scope)?);
        offers.insert(scope.clone(), offer.clone());
        Ok(offer)
    }
}

#[derive(Clone)]
pub struct Item {
    pub provider: Arc<dyn Provider>,
    /// Its name or URI to its provider.
    pub own: String,
    /// The same to clients.
    pub offered: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Current,
    Deprecated,
    /// Switched off, or left out by the profile.
    Hidden,
    /// New, and not approved yet.
    Waiting,
}

#[derive(Default)]
pub struct Offer {
    pub profile: Profile,
    /// Those that are switched on.
    pub providers: Vec<Arc<dyn Provider>>,
    /// The names of its plugins, switched on or not.
    pub plugins: Vec<String>,
    has_own_names: bool,
    /// By `Kind`.
    items: [Vec<Item>; 4],
    /// Every name of every tool, listed or not.
    tool_names: HashMap<String, (Item, Standing)>,
    fingerprints: [OnceLock<String>; 4],
    /// As JSON, by `Kind` and `Era`: only those that a client has asked for.
    lists: [[OnceLock<Arc<str>>; 2]; 4],
}

impl Offer {
    fn build(store: &Store, scope: &Scope) -> Result<Self> {
        let profile = match scope {
            Scope::All => Profile::default(),
            Scope::Plugin(name) => Profile { plugins: Some(vec![name.clone()]), ..Profile::default() },
            Scope::Profile(name) => store.profile(name)?,
            Scope::PluginInProfile { plugin, profile } => {
                let profile = store.profile(profile)?;
                let has_it = profile.plugins.as_ref().is_none_or(|names| names.contains(plugin));
                let plugins = Some(Vec::from_iter(has_it.then(|| plugin.clone())));
                // The entry stands in for one server, so it gets none of Plugyard's own tools.
                Profile { plugins, status_tool: false, compact: false, ..profile }
            }
        };
        let mut plugins = store.plugins();
        plugins.retain(|plugin| {
            profile.plugins.as_ref().is_none_or(|names| names.iter().any(|name| name == plugin.name()))
        });
        let mut offer = Self { profile, has_own_names: scope.plugin().is_some(), ..Self::default() };
        plugins.iter().for_each(|plugin| offer.add_plugin(plugin));
        if let Some(built_in) = BuiltIn::for_profile(&offer.profile) {
            offer.add_built_in(Arc::new(built_in));
        }
        for kind in [Kind::Resource, Kind::Template] {
            resources::tell_apart(&mut offer.items[kind as usize]);
        }
        Ok(offer)
    }

    fn item(&self, provider: &Arc<dyn Provider>, kind: Kind, own: &str, shown: &str) -> Item {
        let is_prefixed = !self.has_own_names && matches!(kind, Kind::Tool | Kind::Prompt);
        let offered = if is_prefixed { gateway_name(provider.name(), shown) } else { shown.to_owned() };
        Item { provider: provider.clone(), own: own.to_owned(), offered }
    }

    fn add_plugin(&mut self, plugin: &Arc<Installed>) {
        let (provider, manifest): (Arc<dyn Provider>, _) = (plugin.clone(), &plugin.plan.manifest);
        self.plugins.push(plugin.name().to_owned());
        let is_shown = |offer: &Self, tool: &str| {
            plugin.listing.find(Kind::Tool, tool).map(|found| {
                // One that no longer claims to be read-only leaves a read-only profile at once.
                let latest =
                    plugin.listing.pending.as_ref().and_then(|pending| pending.find(Kind::Tool, tool));
                !plugin.tuning.disabled_tools.contains(tool)
                    && [found].into_iter().chain(latest).all(|tool| offer.admits(plugin.name(), tool))
            })
        };
        // Of two claims to one name, the first holds. A plugin that is switched off keeps its names, so that a
        // model which still has them can be told why.
        let names = (plugin.listing.names(Kind::Tool).map(|tool| (tool, tool, Standing::Current)))
            .chain(plugin.tuning.aliases.iter().map(|(tool, alias)| (&**alias, &**tool, Standing::Current)))
            .chain(manifest.aliases.iter().map(|(alias, tool)| (&**alias, &**tool, Standing::Current)))
            .chain(manifest.deprecated.iter().map(|(old, tool)| (&**old, &**tool, Standing::Deprecated)));
        for (name, tool, standing) in names {
            if let Some(is_shown) = is_shown(self, tool) {
                let name = self.item(&provider, Kind::Tool, tool, name).offered;
                let item = self.item(&provider, Kind::Tool, tool, listed_name(plugin, tool));
                self.tool_names
                    .entry(name)
                    .or_insert((item, if is_shown { standing } else { Standing::Hidden }));
            }
        }
        for tool in plugin.listing.pending.iter().flat_map(|pending| pending.of(Kind::Tool)) {
            if self.admits(plugin.name(), tool) {
                let name = tool.identity(Kind::Tool);
                let item = self.item(&provider, Kind::Tool, name, name);
                self.tool_names.entry(item.offered.clone()).or_insert((item, Standing::Waiting));
            }
        }
        if !plugin.enabled {
            return;
        }
        for kind in Kind::ALL {
            // Under its own names it stands in for the server, and a model heeds the order of a list.
            let names = if self.has_own_names {
                plugin.listing.names_in_own_order(kind)
            } else {
                plugin.listing.names(kind).collect()
            };
            for own in names.into_iter().filter(|own| !plugin.listing.is_withheld(kind, own)) {
                let item = self.item(
                    &provider,
                    kind,
                    own,
                    if kind == Kind::Tool { listed_name(plugin, own) } else { own },
                );
                let leads_here =
                    |(named, standing): &(Item, Standing)| named.own == own && *standing == Standing::Current;
                if kind != Kind::Tool || self.tool_names.get(&item.offered).is_some_and(leads_here) {
                    self.items[kind as usize].push(item);
                }
            }
        }
        self.providers.push(provider);
    }

    fn add_built_in(&mut self, provider: Arc<dyn Provider>) {
        for tool in provider.listing().names(Kind::Tool) {
            let item = self.item(&provider, Kind::Tool, tool, tool);
            self.tool_names.insert(item.offered.clone(), (item.clone(), Standing::Current));
            self.items[Kind::Tool as usize].push(item);
        }
        self.providers.push(provider);
    }

    fn admits(&self, plugin: &str, tool: &Definition) -> bool {
        let Profile { only_tools, hidden_tools, read_only, .. } = &self.profile;
        let names_it = |tools: &Vec<String>| tools.iter().any(|name| name == tool.identity(Kind::Tool));
        only_tools.get(plugin).is_none_or(names_it)
            && !hidden_tools.get(plugin).is_some_and(names_it)
            && (!read_only || is_read_only(&tool.value()))
    }

    /// Also the tools that compact mode does not list.
    pub fn items(&self, kind: Kind) -> &[Item] {
        &self.items[kind as usize]
    }

    pub fn tool(&self, name: &str) -> Option<&(Item, Standing)> {
        self.tool_names.get(name)
    }

    pub fn prompt(&self, name: &str) -> Option<&Item> {
        self.items(Kind::Prompt).iter().find(|item| item.offered == name)
    }

    fn listed(&self, kind: Kind) -> impl Iterator<Item = &Item> {
        let is_compact = kind == Kind::Tool && self.profile.compact;
        self.items(kind)
            .iter()
            .filter(move |item| !is_compact || item.provider.name() == plugyard_state::mcp::GATEWAY_NAME)
    }

    pub fn list_json(&self, kind: Kind, client: &Traits, era: Era) -> Arc<str> {
        let is_for_client =
            |item: &&Item| kind != Kind::Tool || item.provider.has_tool_for(&item.own, client);
        if !self.listed(kind).all(|item| is_for_client(&item)) {
            return write_list(self.listed(kind).filter(is_for_client), kind, era).into();
        }
        self.lists[kind as usize][era as usize]
            .get_or_init(|| write_list(self.listed(kind), kind, era).into())
            .clone()
    }

    /// The names of its plugins that are switched on.
    pub fn enabled_plugins(&self) -> Vec<String> {
        self.plugins
            .iter()
            .filter(|name| self.providers.iter().any(|provider| provider.name() == *name))
            .cloned()
            .collect()
    }

    pub fn instructions(&self) -> Option<String> {
        let section = |provider: &Arc<dyn Provider>| {
            let (name, text) = (provider.name(), provider.listing().instructions.as_deref()?);
            Some(if self.has_own_names {
                text.to_owned()
            } else {
                format!("# {name} (tools named {name}__…)\n\n{text}")
            })
        };
        let sections: Vec<_> = self.providers.iter().filter_map(section).collect();
        (!sections.is_empty()).then(|| sections.join("\n\n"))
    }

    pub fn fingerprint(&self, kind: Kind) -> &str {
        self.fingerprints[kind as usize]
            .get_or_init(|| sha256(write_list(self.listed(kind), kind, Era::Modern)))
    }

    /// The fingerprint leaves out resources, which are not in a model's prompt.
    pub fn served(&self) -> Served {
        let mut by_provider: HashMap<&str, [Vec<&Item>; 4]> = HashMap::new();
        for kind in Kind::ALL {
            for item in self.listed(kind) {
                by_provider.entry(item.provider.name()).or_default()[kind as usize].push(item);
            }
        }
        let plugin = |provider: &Arc<dyn Provider>| {
            let items = by_provider.get(provider.name());
            let of = |kind: Kind| items.into_iter().flat_map(move |items| &items[kind as usize]);
            let definitions =
                of(Kind::Tool).filter_map(|item| provider.listing().find(Kind::Tool, &item.own));
            ServedPlugin {
                name: provider.name().to_owned(),
                tool_count: of(Kind::Tool).count() as u32,
                prompt_count: of(Kind::Prompt).count() as u32,
                resource_count: (of(Kind::Resource).count() + of(Kind::Template).count()) as u32,
                token_cost: cost(provider.as_ref(), definitions),
            }
        };
        let plugins: Vec<_> = self.providers.iter().map(plugin).collect();
        let whole =
            json!([self.fingerprint(Kind::Tool), self.fingerprint(Kind::Prompt), self.instructions()]);
        Served {
            fingerprint: sha256(whole.to_string())[..12].to_owned(),
            tool_count: plugins.iter().map(|plugin| plugin.tool_count).sum(),
            token_cost: plugins.iter().map(|plugin| plugin.token_cost).sum(),
            plugins,
        }
    }
}

impl Item {
    pub fn definition(&self, kind: Kind, era: Era) -> Value {
        let mut definition =
            self.provider.listing().find(kind, &self.own).map(Definition::value).unwrap_or_default();
        definition[kind.identity_key()] = self.offered.clone().into();
        // A client holds each result to this schema. A cut result cannot meet it, and a legacy one must be an object.
        let is_unkeepable = self.provider.max_output_tokens().is_some()
            || (era == Era::Legacy && definition["outputSchema"]["type"] != "object");
        if let (true, Some(fields)) = (is_unkeepable, definition.as_object_mut()) {
            fields.shift_remove("outputSchema");
        }
        definition
    }
}

/// One at a time, since a definition is several times larger as a value than as text.
fn write_list<'a>(items: impl Iterator<Item = &'a Item>, kind: Kind, era: Era) -> String {
    let texts: Vec<_> = items.map(|item| item.definition(kind, era).to_string()).collect();
    format!("[{}]", texts.join(","))
}

/// Its alias, unless a later version has a tool of that name.
pub fn listed_name<'a>(plugin: &'a Installed, tool: &'a str) -> &'a str {
    let alias =
        plugin.tuning.aliases.get(tool).filter(|alias| plugin.listing.find(Kind::Tool, alias).is_none());
    alias.map_or(tool, String::as_str)
}

pub fn is_read_only(tool: &Value) -> bool {
    tool["annotations"]["readOnlyHint"] == true
}
