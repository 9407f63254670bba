//! Makes a plugin's result fit its limit and its client.

use plugyard_api::{Error, ErrorCode};
use plugyard_state::mcp::{self, BYTES_PER_TOKEN, Era, Revision, message};
use serde_json::Value;

/// Cuts text, and leaves images and other content whole.
pub fn truncate(result: &mut Value, max_tokens: u32) {
    let mut room = max_tokens as usize * BYTES_PER_TOKEN;
    let structured = result
        .as_object_mut()
        .filter(|fields| fields.get("structuredContent").is_some_and(|value| message::size(value) > room));
    let structured = structured.and_then(|fields| fields.shift_remove("structuredContent"));
    if let Some(structured) =
        structured.as_ref().filter(|_| result["content"].as_array().is_none_or(Vec::is_empty))
    {
        mcp::append_text(result, &structured.to_string());
    }
    let mut cut = 0;
    if let Some(content) = result.get_mut("content").and_then(Value::as_array_mut) {
        content.retain_mut(|part| {
            let path = if part["type"] == "resource" { "/resource/text" } else { "/text" };
            let Some(Value::String(text)) = part.pointer_mut(path) else { return true };
            let (length, kept) = (text.len(), text.floor_char_boundary(room));
            text.truncate(kept);
            cut += length - kept;
            room = if kept < length { 0 } else { room - kept };
            kept > 0 || length == 0
        });
    }
    let left_out = match (cut, structured) {
        (0, None) => return,
        (0, Some(_)) => "its structured content is".to_owned(),
        _ => format!("about {} more tokens are", cut.div_ceil(BYTES_PER_TOKEN)),
    };
    mcp::append_text(
        result,
        &format!("[Plugyard truncated this result at {max_tokens} tokens: {left_out} left out.]"),
    );
}

/// A client refuses a whole result for one part that its revision does not have.
pub fn downgrade(result: &mut Value, revision: &Revision) {
    let Some(fields) = result.as_object_mut().filter(|_| Era::of(revision) == Era::Legacy) else { return };
    fields.shift_remove("resultType");
    if fields.get("structuredContent").is_some_and(|structured| !structured.is_object()) {
        fields.shift_remove("structuredContent");
    }
    for (key, value) in fields {
        for item in value.as_array_mut().into_iter().flatten() {
            let part = match key.as_str() {
                "content" => Some(item),
                "messages" => item.get_mut("content"),
                _ => None,
            };
            match part {
                Some(part) if part["type"] == "resource_link" && *revision < Revision::V_2025_06_18 => {
                    *part = mcp::text(&format!(
                        "Resource {}: {}",
                        part["name"],
                        part["uri"].as_str().unwrap_or_default()
                    ));
                }
                Some(part) if part["type"] == "audio" && *revision < Revision::V_2025_03_26 => {
                    *part = mcp::text("[Audio, which this client cannot take.]");
                }
                _ => {}
            }
        }
    }
}

/// What happened and what the user can do. It names no command: a model with a shell would run it.
pub fn explain(error: &Error) -> String {
    let remedy = match error.code {
        ErrorCode::NeedsSignIn => "The user can reconnect it under Accounts in Plugyard.",
        ErrorCode::ToolChanged => "The user can approve that in Plugyard, and it can then be called.",
        ErrorCode::Disabled => "The user can switch it on in Plugyard.",
        ErrorCode::NeedsSetup => "The user can correct its settings in Plugyard.",
        ErrorCode::Unauthorized => "The user can check its settings or its account in Plugyard.",
        _ if error.is_lock() => "The user can unlock its secrets in Plugyard.",
        ErrorCode::Timeout => {
            "It is restarted if it has hung. The user can give it a longer timeout in Plugyard."
        }
        ErrorCode::CallFailed => "It can be called again. The user can see its log in Plugyard.",
        ErrorCode::Unreachable => "The user can check their connection, and its state in Plugyard.",
        ErrorCode::Incompatible => "The user can update Plugyard or the plugin.",
        _ => "The user can open Plugyard to see its state and fix this.",
    };
    format!("{} {remedy}", error.headline())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_is_cut_between_characters_and_marked() {
        let image = json!({"type": "image", "data": "AAAAAAAAAAAAAAAAAAAA", "mimeType": "image/png"});
        let mut result = json!({"content": [mcp::text("a世界你好"), image, mcp::text("b")], "structuredContent": {"all": "a世界你好"}});
        truncate(&mut result, 2);
        let mark = "[Plugyard truncated this result at 2 tokens: about 2 more tokens are left out.]";
        assert_eq!(result, json!({"content": [mcp::text("a世界"), image, mcp::text(mark)]}));
    }

    #[test]
    fn a_result_within_the_limit_is_untouched() {
        let whole = json!({"content": [mcp::text("12345678"), mcp::text("")], "structuredContent": {}});
        let mut result = whole.clone();
        truncate(&mut result, 2);
        assert_eq!(result, whole);
    }
}
