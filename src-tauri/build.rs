use tauri_build::{AppManifest, Attributes};

fn main() {
    // Naming the commands puts them under `capabilities/`, like a plugin's.
    let commands =
        AppManifest::new().commands(&["call", "cancel", "watch_service", "watch_opened", "restart"]);
    tauri_build::try_build(Attributes::new().app_manifest(commands))
        .expect("the Tauri configuration is valid");
}
