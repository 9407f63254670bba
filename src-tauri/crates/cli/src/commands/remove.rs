//! `remove`.

use std::process::ExitCode;

use plugyard_api::methods::{PreviewRemoval, RemovePlugin};
use plugyard_api::{Originals, Remove, Result};

use super::{Context, secrets};
use crate::arguments::RemoveArguments;
use crate::render;

pub async fn run(context: &Context, arguments: RemoveArguments) -> Result<ExitCode> {
    let RemoveArguments { name, keep_data, restore_original, forget_original, dry_run } = arguments;
    let originals = match (restore_original, forget_original) {
        (true, _) => Originals::Restore,
        (_, true) => Originals::Forget,
        _ => Originals::Keep,
    };

    let mut asked = Remove { name: name.clone(), keep_data, originals, digest: None };
    let mut removal = secrets::call::<PreviewRemoval>(context, &asked).await?;
    if dry_run {
        return context.terminal.show(&removal, render::planned_removal);
    }
    if removal.has_originals && originals == Originals::Keep && context.asks() {
        let question = format!(
            "`{name}` was adopted. Give your clients their own entries back, to run it without Plugyard?"
        );
        if context.terminal.agrees(&question)? {
            asked.originals = Originals::Restore;
            removal = secrets::call::<PreviewRemoval>(context, &asked).await?;
        }
    }
    if !removal.edits.files.is_empty() {
        context.say_before_approval(&format!("{}\n", render::file_edits(&removal.edits)));
    }
    if !context.yes && !removal.data.is_empty() {
        context.say_before_approval(&format!("{}\n", render::saved_data(&removal.data)));
    }
    let what = if removal.keeps_data { "settings and secrets" } else { "settings, secrets and data" };
    context.confirm(&format!("Remove `{name}` with its {what}?"))?;
    asked.digest = Some(removal.edits.digest);
    context.show::<RemovePlugin>(&asked, render::removed).await
}
