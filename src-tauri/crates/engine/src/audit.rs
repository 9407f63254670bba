//! Every change of rights is logged and every widening announced, since any program could have asked for it.

use plugyard_api::ActivityKind;
use plugyard_manifest::Permission;

use crate::desktop::{Notice, notify};
use crate::engine::Engine;
use crate::mask::Mask;

pub fn record(engine: &Engine, kind: ActivityKind, name: &str, note: &str) {
    engine.logs.writer(name, Mask::default()).note(note);
    engine.activity.note(kind, Some(name), note);
    if kind == ActivityKind::Approval {
        notify(engine, name, Notice::Widened(note));
    }
    tracing::info!("{name}: {note}");
}

/// Records that the user has granted `permission` to `plugin`.
pub fn record_allowed(engine: &Engine, plugin: &str, permission: &Permission) {
    record(engine, ActivityKind::Approval, plugin, &format!("Allowed: {permission}."));
}
