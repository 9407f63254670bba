//! The activity log.

use plugyard_api::{Activity, Retention};
use plugyard_manifest::visible;

use super::table::table_or;
use super::text::{counted, on_one_line, word};

fn cells(entry: &Activity) -> [String; 7] {
    let size =
        |bytes: u32| if bytes < 10_000 { format!("{bytes} B") } else { format!("{} kB", bytes / 1000) };
    let arguments = entry.arguments.as_ref().map(|arguments| format!(" {arguments}")).unwrap_or_default();
    [
        entry.time.get(..19).unwrap_or_default().replace('T', " "),
        entry.outcome.map_or_else(|| word(entry.kind), word),
        entry.client.clone().unwrap_or_default(),
        entry.plugin.clone().unwrap_or_default(),
        entry.duration_ms.map(|duration| format!("{duration:.1} ms")).unwrap_or_default(),
        entry.bytes.map(size).unwrap_or_default(),
        format!("{}{arguments}", on_one_line(&entry.subject)),
    ]
}

pub fn activity(entries: &[Activity]) -> String {
    let header = ["TIME (UTC)", "", "CLIENT", "PLUGIN", "TOOK", "SIZE", "WHAT"];
    table_or("Nothing is recorded.", header, entries.iter().map(cells))
}

pub fn traced_call(call: &Activity) -> String {
    let [time, outcome, client, plugin, took, size, what] = cells(call);
    visible(&format!("{time}  {outcome:<11} {took:>10} {size:>8}  {client} → {plugin} {what}"))
}

pub fn retention(retention: &Retention) -> String {
    let with = if retention.record_arguments { "with" } else { "without" };
    let days = counted(retention.keep_days, "day", "days");
    format!("Entries are kept for {days}, {with} the values of arguments.")
}
