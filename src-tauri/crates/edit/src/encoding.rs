use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use plugyard_messages::{Message, message};

/// UTF-8, unless a byte order mark says UTF-16.
pub fn decode(bytes: &[u8]) -> Result<String, Message> {
    match UTF_8.decode(bytes) {
        (text, ..) if text.contains('\0') => Err(message!(edit_holds_nul)),
        (text, _, true) => {
            let valid = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let line = valid.matches('\n').count() + 1;
            Err(message!(edit_not_text(line)))
        }
        (text, _, false) => Ok(text.into_owned()),
    }
}

/// The encoding that a file's byte order mark names, if it has one.
#[derive(Clone, Copy)]
pub(crate) struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding))
    }

    /// The library writes no UTF-16.
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.0 else { return text.into() };
        let marked = format!("\u{feff}{text}");
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}
