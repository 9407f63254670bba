//! What a provider's error codes mean: the sign-in is over, the fault will pass, or this attempt failed.

use plugyard_api::{Error, ErrorCode};

/// After these the sign-in is over. The last two are GitHub's and Slack's words for the first.
const FINAL_ERRORS: [&str; 5] =
    ["invalid_grant", "invalid_client", "unauthorized_client", "bad_refresh_token", "invalid_refresh_token"];
const PASSING_ERRORS: [&str; 3] = ["temporarily_unavailable", "server_error", "slow_down"];

/// An OAuth error, from the token endpoint or in a redirect.
pub fn refused(provider: &str, error: &str, description: &str) -> Error {
    let (code, message) = match error {
        "access_denied" => {
            return Error::new(
                ErrorCode::SignInDenied,
                format!("The sign-in was denied at {provider}."),
                "Start it again if you did not mean to.",
            );
        }
        "expired_token" => return timed_out(),
        _ if FINAL_ERRORS.contains(&error) => {
            (ErrorCode::NeedsSignIn, format!("{provider} does not accept the sign-in ({error})."))
        }
        _ if PASSING_ERRORS.contains(&error) => {
            (ErrorCode::Unreachable, format!("{provider} is not available ({error})."))
        }
        _ => (ErrorCode::SignInFailed, format!("{provider} refused the sign-in ({error}).")),
    };
    Error::new(
        code,
        message,
        "Try again. If you registered its client yourself, check the id, the secret and the redirect.",
    )
    .with_output(description)
}

pub fn timed_out() -> Error {
    Error::new(ErrorCode::Timeout, "The sign-in timed out.", "Start it again.")
}
