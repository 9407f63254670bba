//! Limits the size of a message that is to be stored.

use plugyard_api::Message;

/// Ids, arguments and details may take this many times the room of one text.
const MAX_OVERHEAD: usize = 8;

/// Cuts each text in `message` to `limit` bytes and `mark`. A message that is still too large becomes plain English.
pub fn bounded(message: Message, limit: usize, mark: &str) -> Message {
    let cut = |text: &str| {
        let mark = if text.len() > limit { mark } else { "" };
        [&text[..text.floor_char_boundary(limit)], mark].concat()
    };
    let message = message.map_text(&cut);
    let is_too_large = matches!(message, Message::Known(_))
        && serde_json::to_vec(&message).is_ok_and(|json| json.len() > MAX_OVERHEAD * limit);
    if is_too_large { Message::Verbatim(cut(&message.to_string())) } else { message }
}
