//! What went wrong with a plugin, in words for the user and the model.

use plugyard_api::{Error, ErrorCode};
use plugyard_manifest::Mode;
use plugyard_state::mcp::Revision;
use plugyard_state::store::Installed;

use crate::link::Fault;
use crate::session::{CallError, HandshakeError, RequestError};

const MAYBE_DONE: &str = "so the call may or may not have taken effect";

pub fn of_call(plugin: &Installed, error: RequestError) -> CallError {
    let name = plugin.name();
    let failed =
        |message| Error::new(ErrorCode::CallFailed, message, "Its log in Plugyard may say why. Try again.");
    CallError::Unavailable(match error {
        RequestError::Refused(refusal) => return CallError::Refused(refusal),
        RequestError::TimedOut(limit) => Error::new(
            ErrorCode::Timeout,
            format!("`{name}` did not answer within {}, {MAYBE_DONE}.", humantime::format_duration(limit)),
            "Try again, or give it a longer timeout in Plugyard.",
        ),
        RequestError::Fault(Fault::SessionLost) => {
            Error::new(ErrorCode::SessionLost, format!("`{name}` {}.", Fault::SessionLost), "Try again.")
        }
        RequestError::Fault(
            fault @ (Fault::Account(_)
            | Fault::Unreachable(_)
            | Fault::Unauthorized(_)
            | Fault::Status(..500)),
        ) => of_fault(plugin, &fault),
        RequestError::Fault(fault) if plugin.plan.mode == Mode::Remote || fault == Fault::TooLarge => {
            failed(format!("`{name}` {fault}, {MAYBE_DONE}."))
        }
        RequestError::Fault(_) | RequestError::Closed => {
            failed(format!("`{name}` stopped before it answered, {MAYBE_DONE}."))
        }
    })
}

pub fn of_fault(plugin: &Installed, fault: &Fault) -> Error {
    let message = format!("`{}` {fault}.", plugin.name());
    let credentials = plugin.plan.secrets_sent().join(" or ");
    match fault {
        Fault::Account(error) => error.clone(),
        Fault::Unauthorized(_) if credentials.is_empty() => {
            Error::new(ErrorCode::Unauthorized, message, "Check what its account or its key may do.")
        }
        Fault::Unauthorized(_) => Error::new(
            ErrorCode::Unauthorized,
            format!("{message} Its setting {credentials} may need a new value."),
            format!("Renew {credentials} in its settings."),
        ),
        Fault::Unreachable(_) | Fault::Interrupted | Fault::Status(429 | 500..) => Error::new(
            ErrorCode::Unreachable,
            message,
            "Check its address and your connection, then try again.",
        ),
        _ => Error::new(ErrorCode::StartFailed, message, "Check its address and its transport."),
    }
}

pub fn incompatible(plugin: &Installed, theirs: &[String]) -> Error {
    let theirs = if theirs.is_empty() {
        "another revision".to_owned()
    } else {
        theirs.join(", ").chars().take(100).collect()
    };
    let (oldest, newest) = (Revision::V_2024_11_05, Revision::V_2026_07_28);
    Error::new(
        ErrorCode::Incompatible,
        format!(
            "`{}` has an incompatible protocol version: it speaks {theirs}, and Plugyard {oldest} to {newest}.",
            plugin.name()
        ),
        "Update Plugyard, or use another version of the plugin.",
    )
}

impl From<RequestError> for HandshakeError {
    fn from(error: RequestError) -> Self {
        match error {
            RequestError::Refused(refusal) => {
                Self::Fault(Fault::Unexpected(format!("listing its tools failed ({})", refusal.message)))
            }
            RequestError::Fault(fault) => Self::Fault(fault),
            RequestError::TimedOut(_) | RequestError::Closed => Self::Closed,
        }
    }
}
