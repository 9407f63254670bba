//! Pins a container image with the user's own docker or podman.

use std::path::Path;

use plugyard_api::{Result, message};
use plugyard_manifest::ContainerCommand;

use super::Toolbox;

/// The image by its digest, downloaded so that a start needs no network. Pulling runs none of its code.
pub async fn pin_image(
    tools: &Toolbox,
    container_engine: &Path,
    command: &ContainerCommand,
) -> Result<String> {
    let run = async |arguments: &[&str]| {
        let mut engine = tools.command(container_engine);
        engine.args(arguments).arg(&command.image);
        tools.run(engine).await
    };
    let pulled = run(&["pull", "--quiet"]).await?;
    let inspected =
        run(&["image", "inspect", "--format", "{{range .RepoDigests}}{{.}} {{end}}{{.Id}}"]).await?;
    // An image that was built here cannot be pulled, and has only its id.
    match inspected.stdout.split_whitespace().next().filter(|_| inspected.succeeded) {
        Some(_) if command.is_pinned() => Ok(command.image.clone()),
        Some(digest) => Ok(digest.to_owned()),
        None => Err(pulled.failure(&message!(packages_task_pull(image = command.image)))),
    }
}
