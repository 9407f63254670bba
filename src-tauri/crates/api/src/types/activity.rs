//! The record of calls, refusals and approvals.

use plugyard_messages::Message;
use serde_json::Value;

data! {
    pub struct Activity {
        /// Grows with each entry.
        #[ts(type = "number")]
        pub id: i64,
        /// RFC 3339, in UTC.
        pub time: String,
        pub kind: ActivityKind,
        pub plugin: Option<String>,
        /// The name that the client gave for itself, or that of its token.
        pub client: Option<String>,
        /// For a call, the tool, prompt or resource. Otherwise a sentence.
        pub subject: Message,
        /// The MCP method of a call.
        pub method: Option<String>,
        pub outcome: Option<CallOutcome>,
        pub duration_ms: Option<f64>,
        /// About how large the result was.
        pub bytes: Option<u32>,
        /// Only while `record_arguments` is on.
        pub arguments: Option<Value>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum ActivityKind {
        Call,
        /// A blocked host, a hidden tool, a wrong token.
        Refusal,
        /// An install, or a permission that was given.
        Approval,
        /// A removal, a permission that was taken away, a crash.
        Change,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "lowercase")]
    pub enum CallOutcome {
        Ok,
        /// The plugin answered with an error.
        Error,
        /// The plugin could not be reached, or did not answer.
        Unavailable,
        Cancelled,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct ActivityQuery {
        pub plugin: Option<String>,
        pub kind: Option<ActivityKind>,
        /// Only calls that did not end well.
        pub failed: bool,
        /// Gives the first entries after this id, rather than the last ones.
        #[ts(type = "number | null")]
        pub after: Option<i64>,
        #[ts(type = "number | null")]
        pub before: Option<i64>,
        pub limit: u32,
    }

    pub struct ChartQuery {
        pub plugin: Option<String>,
        /// How far back it goes.
        pub minutes: u32,
        pub buckets: u32,
    }

    pub struct ChartBucket {
        /// RFC 3339, in UTC.
        pub start: String,
        pub calls: u32,
        pub errors: u32,
        pub mean_ms: Option<f64>,
    }

    #[derive(Copy)]
    pub struct Retention {
        pub keep_days: u32,
        pub record_arguments: bool,
    }
}
