//! AI clients, and the edits of their files.

use console::style;
use plugyard_api::{AiClient, ClientEdits, Connection, FileEdit, Removal, Removed, SavedData};
use plugyard_manifest::visible;

use super::entry_edits::entry_edits;
use super::plugins::skipped;
use super::table::table;
use super::text::{counted, joined, text_or};

pub fn clients(clients: &[AiClient]) -> String {
    let row = |client: &AiClient| {
        let state = match client.entries.as_slice() {
            _ if !client.found => "not found",
            _ if client.problem.is_some() => "unreadable",
            [] => "not connected",
            entries if entries.iter().any(|entry| entry.drift.is_some()) => "needs repair",
            _ => "connected",
        };
        let entries: Vec<_> = client.entries.iter().map(connection).collect();
        let file = client.entries.first().map_or(&client.file, |entry| &entry.file);
        let file = if client.found { file.clone() } else { String::new() };
        [client.id.clone(), state.to_owned(), entries.join(", "), file]
    };
    let notices = clients.iter().flat_map(|client| {
        let AiClient { title, id, .. } = client;
        let drift = client.entries.iter().filter_map(move |Connection { name, drift, .. }| {
            Some(format!("{title}, `{name}`: {} Run `plugyard doctor --repair`.", drift.as_ref()?))
        });
        let direct = (!client.direct.is_empty()).then(|| {
            format!("{title} runs {} by itself. `plugyard adopt` brings that in.", client.direct.join(", "))
        });
        let backups = client.backups.iter().map(move |name| {
            format!("{title} had its own `{name}`. `plugyard adopt --undo --client {id} --only NAME` brings that back, and `plugyard client forget {id} --entry NAME` deletes the backup.")
        });
        client.problem.iter().map(ToString::to_string)
            .chain(drift)
            .chain(client.attention.iter().map(|attention| attention.message.to_string()))
            .chain(direct)
            .chain(backups)
    });
    joined([
        table(["ID", "STATE", "ENTRIES", "FILE"], clients.iter().map(row)),
        lines(notices.map(|notice| format!("! {notice}"))),
    ])
}

fn connection(entry: &Connection) -> String {
    match (&entry.profile, entry.adopted) {
        (Some(profile), true) => format!("{} (adopted, profile {profile})", entry.name),
        (Some(profile), false) => format!("{} (profile {profile})", entry.name),
        (None, true) => format!("{} (adopted)", entry.name),
        (None, false) => entry.name.clone(),
    }
}

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| visible(&line)).collect::<Vec<_>>().join("\n")
}

pub fn file_edits(edits: &ClientEdits) -> String {
    let file = |file: &FileEdit| {
        let title =
            format!("{}: {}{}", file.client_title, file.file, if file.is_new { " (a new file)" } else { "" });
        format!("{}\n{}", style(visible(&title)).bold(), entry_edits(&file.entries))
    };
    let warning = edits.writes_secrets.then(|| {
        "! Your secrets will be in these files as plain text. `--without-secrets` leaves them out.".to_owned()
    });
    joined(edits.files.iter().map(file).chain(warning))
}

fn file_edits_or(edits: &ClientEdits, if_none: &str) -> String {
    if edits.files.is_empty() { if_none.to_owned() } else { file_edits(edits) }
}

pub fn planned_edits(edits: &ClientEdits) -> String {
    joined([file_edits_or(edits, "There is nothing to change."), remarks(edits)])
}

pub fn made_edits(edits: &ClientEdits) -> String {
    let file = |file: &FileEdit| {
        let names: Vec<_> = file.entries.iter().map(|entry| entry.name.as_str()).collect();
        format!("Edited {} ({}) in {}.", file.client_title, names.join(", "), file.file)
    };
    let files = text_or(lines(edits.files.iter().map(file)), "No client's file needed a change.");
    joined([files, remarks(edits)])
}

fn remarks(edits: &ClientEdits) -> String {
    let forgets = edits.forgets.iter().map(|name| format!("Plugyard no longer keeps track of `{name}`."));
    joined([
        skipped(&edits.skipped),
        lines(forgets.chain(edits.notes.iter().map(ToString::to_string))),
        saved_data(&edits.data),
    ])
}

pub fn planned_removal(Removal { edits, data, .. }: &Removal) -> String {
    joined([file_edits_or(edits, "No client's file needs a change."), remarks(edits), saved_data(data)])
}

pub fn removed(removed: &Removed) -> String {
    let pending = " Its secrets stay in your keychain until that is open: run `plugyard unlock`.";
    joined([
        format!("Removed {}.{}", removed.name, if removed.secrets_pending > 0 { pending } else { "" }),
        removed.clients.as_ref().map(made_edits).unwrap_or_default(),
        saved_data(&removed.data),
    ])
}

pub fn saved_data(all: &[SavedData]) -> String {
    lines(all.iter().map(|SavedData { plugin, folder, files, file_count, is_deleted }| {
        let fate = if *is_deleted { "deletes" } else { "leaves behind" };
        let more = if *file_count as usize > files.len() { ", …" } else { "" };
        let count = counted(*file_count, "file", "files");
        format!("This {fate} {count} that `{plugin}` has saved in {folder}: {}{more}", files.join(", "))
    }))
}
