//! An empty Tauri window: the floor that `npm run bench:window` measures Plugyard against.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!("examples/empty-window/tauri.conf.json"))
}
