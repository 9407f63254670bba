//! Every change of permissions is logged and every approval is notified, since any program could have asked for it.

use plugyard_api::{ActivityKind, Message, message};
use plugyard_manifest::Permission;

use crate::activity::ActivityLog;
use crate::desktop::Notifier;
use crate::logs::Logs;
use crate::mask::Mask;

#[derive(Clone)]
pub struct Audit {
    pub(crate) logs: Logs,
    pub(crate) activity: ActivityLog,
    pub(crate) notifier: Notifier,
}

impl Audit {
    pub fn record(&self, kind: ActivityKind, name: &str, note: Message) {
        tracing::info!("{name}: {note}");
        if kind == ActivityKind::Approval {
            self.notifier.notify_always(name, message!(audit_notification(plugin = name, note)));
        }
        self.logs.writer(name, Mask::default()).note(note.clone());
        self.activity.note(kind, Some(name), note);
    }

    /// Records that the user has granted `permission` to `plugin`.
    pub fn record_allowed(&self, plugin: &str, permission: &Permission) {
        self.record(ActivityKind::Approval, plugin, message!(audit_allowed(permission)));
    }
}
