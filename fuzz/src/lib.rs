//! One module for each fuzz target.
//!
//! Its `check` panics if a parser breaks a promise, and says whether any parser accepted the input. None uses
//! the disk or the network, or starts a process.

pub mod archive;
pub mod edit;
pub mod egress;
pub mod foreign;
mod listing;
pub mod manifest;
pub mod mask;
pub mod messages;
pub mod packages;
pub mod signatures;
pub mod values;

/// Makes a binary of a module's `check`.
#[cfg(feature = "libfuzzer")]
#[macro_export]
macro_rules! target {
    ($module:ident) => {
        libfuzzer_sys::fuzz_target!(|data: &[u8]| {
            $crate::$module::check(data);
        });
    };
}

/// Without libFuzzer a binary can be type-checked, but not linked.
#[cfg(not(feature = "libfuzzer"))]
#[macro_export]
macro_rules! target {
    ($module:ident) => {
        const _: fn(&[u8]) -> bool = $crate::$module::check;
    };
}
