//! Reads a document whose shape nobody has checked.

use plugyard_messages::{Message, message};

use super::{Node, Value, boolean};

impl Node {
    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn scalar(&self) -> Option<&str> {
        if let Value::Scalar(text) = &self.value { Some(text) } else { None }
    }

    /// `keys` holds other spellings, separated by `|`. A null counts as absent.
    pub fn get(&self, keys: &str) -> Option<&Node> {
        keys.split('|').filter_map(|key| self.child(key)).find(|node| !matches!(node.value, Value::Null))
    }

    pub fn text(&self, keys: &str) -> Option<&str> {
        keys.split('|').filter_map(|key| self.child(key)?.scalar()).find(|text| !text.trim().is_empty())
    }

    pub fn owned(&self, keys: &str) -> Option<String> {
        self.text(keys).map(str::to_owned)
    }

    pub fn flag(&self, keys: &str) -> Option<bool> {
        boolean(self.text(keys)?)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = if let Value::Map(entries) = &self.value { entries.as_slice() } else { &[] };
        entries.iter().map(|entry| (entry.key.as_str(), &entry.value))
    }

    pub fn entries_of(&self, keys: &str) -> impl Iterator<Item = (&str, &Node)> + use<'_> {
        self.get(keys).into_iter().flat_map(Node::entries)
    }

    /// A lone value counts as a list of one.
    pub fn items_of(&self, keys: &str) -> &[Node] {
        match self.get(keys) {
            Some(Node { value: Value::List(items), .. }) => items,
            Some(lone) => std::slice::from_ref(lone),
            None => &[],
        }
    }

    pub fn texts_of(&self, keys: &str) -> Vec<&str> {
        self.items_of(keys).iter().filter_map(Node::scalar).collect()
    }

    /// Whether two nodes hold the same values, whatever the order of their keys.
    pub fn is_same(&self, other: &Node) -> bool {
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) => true,
            (Value::Scalar(own), Value::Scalar(other)) => own == other,
            (Value::List(own), Value::List(other)) => {
                own.len() == other.len() && own.iter().zip(other).all(|(a, b)| a.is_same(b))
            }
            (Value::Map(own), Value::Map(theirs)) => {
                own.len() == theirs.len()
                    && own
                        .iter()
                        .all(|entry| other.child(&entry.key).is_some_and(|value| value.is_same(&entry.value)))
            }
            _ => false,
        }
    }

    pub fn mentions(&self, text: &str) -> bool {
        match &self.value {
            Value::Null => false,
            Value::Scalar(own) => own.contains(text),
            Value::List(items) => items.iter().any(|item| item.mentions(text)),
            Value::Map(entries) => entries.iter().any(|entry| entry.value.mentions(text)),
        }
    }

    /// As [`Self::texts_of`], for a list in which leaving something out would change the meaning.
    pub fn all_texts_of(&self, keys: &str) -> Result<Vec<&str>, Message> {
        let texts: Option<_> = self.items_of(keys).iter().map(Node::scalar).collect();
        texts.ok_or_else(|| message!(manifest_not_texts(key = first_spelling(keys))))
    }

    /// A map of texts, such as `env`. Null values are left out.
    pub fn pairs_of(&self, keys: &str) -> Result<Vec<(&str, &str)>, Message> {
        let misshapen = || message!(manifest_not_pairs(key = first_spelling(keys)));
        match self.get(keys).map(|node| &node.value) {
            None | Some(Value::Map(_)) => {}
            Some(Value::List(items)) if items.is_empty() => {}
            Some(_) => return Err(misshapen()),
        }
        let given = self
            .entries_of(keys)
            .filter(|(name, value)| !is_remark(name) && !matches!(value.value, Value::Null));
        given.map(|(name, value)| Ok((name, value.scalar().ok_or_else(misshapen)?))).collect()
    }
}

/// JSON has no comments, so people write keys such as `_comment`.
pub fn is_remark(key: &str) -> bool {
    key.starts_with("//") || key.starts_with(['#', '$']) || key.starts_with("_comment")
}

fn first_spelling(keys: &str) -> &str {
    keys.split('|').next().unwrap_or(keys)
}
