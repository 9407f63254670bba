//! What Plugyard says to people, as data: an id and arguments. The words are in the Fluent catalogs under `locales/`.
//!
//! Nothing here touches the disk or the network.

mod catalog;
mod json;
mod message;

pub use catalog::Language;
pub use json::to_json_in_english;
pub use message::{Argument, Message, ToArgument, quoted};

/// One struct for each English message, with a field for each of its arguments.
#[doc(hidden)]
#[allow(non_camel_case_types)]
pub mod ids {
    include!(concat!(env!("OUT_DIR"), "/ids.rs"));
}

/// Makes the [`Message`] with an id from `locales/en/service`: `message!(plugin_not_found(name, count = list.len()))`.
///
/// Arguments are borrowed. An unknown id, or a missing or surplus argument, does not compile.
#[macro_export]
macro_rules! message {
    ($id:ident $(($($name:ident $(= $value:expr)?),* $(,)?))?) => {{
        let _ = $crate::ids::$id { $($($name: ()),*)? };
        $crate::Message::new(stringify!($id), [$($((stringify!($name), $crate::argument!($name $(= $value)?))),*)?])
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! argument {
    ($name:ident) => {
        $crate::ToArgument::to_argument(&$name)
    };
    ($name:ident = $value:expr) => {
        $crate::ToArgument::to_argument(&$value)
    };
}
