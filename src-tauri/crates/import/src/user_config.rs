//! The settings that an MCPB bundle or a Claude Code plugin declares.

use plugyard_manifest::document::Node;
use plugyard_manifest::{Setting, SettingType, template};

use crate::draft::{Draft, setting_name};

/// Declares the settings that `server` refers to. No other setting would reach the server.
pub fn declare(draft: &mut Draft<'_>, manifest: &Node, server: &Node) {
    for (key, declared) in manifest.entries_of("user_config|userConfig") {
        if !server.mentions(&format!("${{user_config.{key}}}")) {
            continue;
        }
        let defaults = declared.texts_of("default").into_iter().map(|text| draft.translate(text));
        let default = defaults.filter_map(|text| template::literal(&text)).collect();
        let name = draft.declare_new(Setting {
            name: setting_name(key),
            description: declared.owned("description|title"),
            required: declared.flag("required") == Some(true),
            secret: declared.flag("sensitive") == Some(true),
            default,
            kind: match declared.text("type") {
                Some("number") => SettingType::Number,
                Some("boolean") => SettingType::Boolean,
                Some("directory") => SettingType::Directory,
                Some("file") => SettingType::File,
                _ => SettingType::String,
            },
            choices: Vec::new(),
            multiple: declared.flag("multiple") == Some(true),
        });
        draft.declared.insert(key.to_owned(), name);
    }
}
