//! Every change of rights is logged and every widening announced, since any program could have asked for it.

use plugyard_api::ActivityKind;
use plugyard_manifest::Permission;

use crate::activity::ActivityLog;
use crate::desktop::{Notice, Notifier};
use crate::logs::Logs;
use crate::mask::Mask;

#[derive(Clone)]
pub struct Audit {
    pub(crate) logs: Logs,
    pub(crate) activity: ActivityLog,
    pub(crate) notifier: Notifier,
}

impl Audit {
    pub fn record(&self, kind: ActivityKind, name: &str, note: &str) {
        self.logs.writer(name, Mask::default()).note(note);
        self.activity.note(kind, Some(name), note);
        if kind == ActivityKind::Approval {
            self.notifier.notify(name, Notice::Widened(note));
        }
        tracing::info!("{name}: {note}");
    }

    /// Records that the user has granted `permission` to `plugin`.
    pub fn record_allowed(&self, plugin: &str, permission: &Permission) {
        self.record(ActivityKind::Approval, plugin, &format!("Allowed: {permission}."));
    }
}
