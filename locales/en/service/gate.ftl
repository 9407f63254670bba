### What needs approval before an install, an update or a rollback goes ahead.

gate_install_risks = `--yes` is not enough: this plugin {$risks}.
    .window = Your approval is needed: this plugin {$risks}.
gate_install_risks_of_several = `--yes` is not enough: at least one of these plugins {$risks}.
    .window = Your approval is needed: at least one of these plugins {$risks}.
gate_update_risks = This update needs your approval, since `{$plugin}` {$risks}.
gate_risk_changes = has changes that need your approval
gate_risk_untrusted = is not signed by a key that you trust
gate_risk_full_access = would not be confined
gate_risk_build = must be built from source
gate_both_risks = {$first}, and {$second}
gate_reinstall_changes = Installing `{$plugin}` again brings changes that need your approval.
gate_update_changes = This update of `{$plugin}` has changes that need your approval.
gate_rollback_changes = This rollback of `{$plugin}` has changes that need your approval.
gate_secret_deleted = Your stored secret {$name} is deleted for good, since this version has no such setting.
gate_secrets_inherited = This plugin from {$source} takes over the secrets that you stored for the one from {$installed}: {$names}.
gate_signer_changed = This update of `{$plugin}` is not from its signer, so it was stopped. Somebody else may be behind it.
gate_unconfined_is_manual = `{$plugin}` is not confined, so it never updates by itself.
gate_unsigned_is_manual = No signature covers the code of `{$plugin}`, so it never updates by itself.
next_gate_accept_install = If you accept that, add `{$flags}`, or pass `--approve {$digest}`.
    .window = Review it again, and approve it if you accept that.
next_gate_add = If you accept that, add `{$flags}`.
    .window = Review the update again, and approve it if you accept that.
next_gate_accept_changes = Review them in Plugyard, or pass `{$flags}`.
    .window = Review the changes again, and approve them if you accept them.
next_gate_ask_for_handover = Ask its publisher for a handover signed by the old key. To start afresh, run `plugyard remove {$plugin}` and install it.
    .window = Ask its publisher for a handover signed by the old key. To start afresh, remove `{$plugin}` and install it again.
