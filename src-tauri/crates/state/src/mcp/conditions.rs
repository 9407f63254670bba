//! Tools that a plugin lists only to clients that have, or lack, a capability.

use std::collections::BTreeSet;

use serde_json::Value;

use super::capability::{Capability, Condition, Conditions};
use super::{Kind, Listing};

impl Listing {
    pub fn has_same_tools(&self, other: &Self) -> bool {
        self.names(Kind::Tool).eq(other.names(Kind::Tool))
    }

    /// `self` was listed with every capability, `bare` with none, and each of `singles` with one.
    pub fn learn_conditions(&mut self, bare: &Self, singles: &[(Capability, Self)]) {
        let lists = |listing: &Self, tool: &str| listing.find(Kind::Tool, tool).is_some();
        let names: BTreeSet<_> = self.names(Kind::Tool).chain(bare.names(Kind::Tool)).collect();
        let (mut conditions, mut tools) = (Conditions::new(), self.of(Kind::Tool).to_vec());
        for tool in names.into_iter().filter(|tool| lists(self, tool) != lists(bare, tool)) {
            let deciding = singles.iter().filter(|(_, single)| lists(single, tool) == lists(self, tool));
            let deciding: Vec<_> = deciding.map(|(capability, _)| *capability).collect();
            // One start that differs from all the others says nothing about capabilities.
            if deciding.is_empty() || deciding.len() == singles.len() {
                continue;
            }
            let condition = match bare.find(Kind::Tool, tool) {
                None => Condition::WithAnyOf(deciding),
                Some(substitute) => {
                    tools.push(substitute.clone());
                    Condition::WithNoneOf(deciding)
                }
            };
            conditions.insert(tool.to_owned(), condition);
        }
        tools.sort_by(|a, b| a.identity(Kind::Tool).cmp(b.identity(Kind::Tool)));
        self.replace(Kind::Tool, tools);
        self.conditions = Some(conditions);
    }

    /// Whether a process that is told of the capabilities `declared` has the tool.
    pub fn has_tool_for(&self, tool: &str, declared: &Value) -> bool {
        let has_any = |some: &[Capability]| some.iter().any(|capability| capability.is_in(declared));
        match self.conditions.as_ref().and_then(|conditions| conditions.get(tool)) {
            None => true,
            Some(Condition::WithAnyOf(capabilities)) => has_any(capabilities),
            Some(Condition::WithNoneOf(capabilities)) => !has_any(capabilities),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn listing(names: &str) -> Listing {
        let tool = |name| json!({"name": name, "inputSchema": {"type": "object"}});
        let mut listing = Listing::default();
        listing.set(Kind::Tool, names.split_whitespace().map(tool).collect());
        listing
    }

    /// `singles` are in the order of `Capability::ALL`.
    fn learned(full: &str, bare: &str, singles: [&str; 4]) -> Listing {
        let singles: Vec<_> = Capability::ALL.into_iter().zip(singles.map(listing)).collect();
        let mut full = listing(full);
        full.learn_conditions(&listing(bare), &singles);
        full
    }

    fn tools_for(listing: &Listing, declared: &Value) -> String {
        let names = listing.names(Kind::Tool).filter(|tool| listing.has_tool_for(tool, declared));
        names.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_client_gets_the_tools_of_its_capabilities() {
        let singles = ["echo guess", "echo guess sample", "ask echo", "ask echo open"];
        let listing = learned("ask echo open sample", "echo guess", singles);
        for (declared, tools) in [
            (json!({}), "echo guess"),
            (json!({"roots": {}, "sampling": {}}), "echo guess sample"),
            (json!({"elicitation": {}}), "ask echo"),
            (json!({"elicitation": {"url": {}}}), "ask echo open"),
        ] {
            assert_eq!(tools_for(&listing, &declared), tools, "{declared}");
        }
    }

    #[test]
    fn one_odd_start_hides_no_tool() {
        let odd_first = learned("echo set_up", "echo", ["echo"; 4]);
        assert_eq!(tools_for(&odd_first, &json!({})), "echo set_up");
        let odd_second = learned("echo slow", "echo", ["echo slow"; 4]);
        assert_eq!(tools_for(&odd_second, &json!({})), "echo slow");
    }
}
