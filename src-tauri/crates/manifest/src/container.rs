//! Recognises `docker run …`, to pin its image and show what it opens to the container.

use plugyard_messages::{Message, message};

use crate::program::program_name;
use crate::template::as_flag;
use crate::{Permission, Server};

/// The options of `docker run` without a value. Every other option takes a value.
const SWITCHES: [&str; 12] = [
    "--detach",
    "--init",
    "--interactive",
    "--no-healthcheck",
    "--oom-kill-disable",
    "--privileged",
    "--publish-all",
    "--quiet",
    "--read-only",
    "--rm",
    "--sig-proxy",
    "--tty",
];
const MOUNT_OPTIONS: [&str; 5] = ["-v", "--volume", "--mount", "--volumes-from", "--device"];

#[derive(Debug, Clone, PartialEq)]
pub struct ContainerCommand {
    /// The words from `run` up to the image.
    options: Vec<String>,
    pub image: String,
    args: Vec<String>,
}

impl ContainerCommand {
    /// `None` when the server's command is not `docker run` or `podman run`.
    pub fn from_server(server: &Server) -> Result<Option<Self>, Message> {
        let is_engine = server
            .command
            .as_deref()
            .is_some_and(|command| ["docker", "podman"].contains(&&*program_name(command)));
        if !is_engine || server.args.first().is_none_or(|verb| verb != "run") {
            return Ok(None);
        }
        let mut index = 1;
        while let Some(option) =
            server.args.get(index).map(|word| as_flag(word)).filter(|word| word.starts_with('-'))
        {
            index += if takes_next_argument(option) { 2 } else { 1 };
        }
        match server.args.get(index) {
            Some(image) if !image.contains("${") => Ok(Some(Self {
                options: server.args[..index].to_vec(),
                image: image.clone(),
                args: server.args[index + 1..].to_vec(),
            })),
            _ => Err(message!(manifest_image_not_named)),
        }
    }

    pub fn is_pinned(&self) -> bool {
        self.image.contains("@sha256:")
    }

    /// The values of the mount options, as templates.
    pub fn mounts(&self) -> Vec<String> {
        let following = self.options.iter().skip(1).map(Some).chain([None]);
        let mount = |(option, next): (&str, Option<&String>)| match option.split_once('=') {
            _ if MOUNT_OPTIONS.contains(&option) => next.cloned(),
            Some((name, value)) if MOUNT_OPTIONS.contains(&name) => Some(value.to_owned()),
            _ => option.strip_prefix("-v").map(str::to_owned),
        };
        self.options.iter().map(|word| as_flag(word)).zip(following).filter_map(mount).collect()
    }

    /// Runs exactly `pinned_image`, never downloads at start, and marks the container as this plugin's.
    pub fn pinned_args(&self, pinned_image: &str, plugin: &str) -> Vec<String> {
        let added =
            ["--pull=never".to_owned(), format!("--label=plugyard.plugin={plugin}"), pinned_image.to_owned()];
        [&self.options, &added[..], &self.args].concat()
    }
}

/// What a mount opens on this computer, so that it is shown and compared like any other permission.
pub(crate) fn mount_permission(mount: &str) -> Option<Permission> {
    let named_source =
        mount.split(',').find_map(|field| field.strip_prefix("src=").or(field.strip_prefix("source=")));
    let source = named_source
        .or(mount.split(':').next())
        .filter(|source| source.starts_with('/') || crate::within_project(source).is_some())?
        .to_owned();
    let read_only = mount.split([':', ',']).any(|field| ["ro", "readonly", "readonly=true"].contains(&field));
    Some(if read_only { Permission::Read(source) } else { Permission::Write(source) })
}

fn takes_next_argument(option: &str) -> bool {
    match option.strip_prefix("--") {
        Some(long) => !long.contains('=') && !SWITCHES.contains(&option),
        // In `-ite` the last letter wants a value; in `-eNAME` it is attached.
        None => option[1..].trim_start_matches(['d', 'i', 't', 'q', 'P']).len() == 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_image_and_the_mounts_are_found_among_the_options() {
        let args =
            "run -it --rm -e TOKEN -v /a:/a --mount=type=bind,src=/b -v/c:/c --network none mcp/tool:1 -v x";
        let server = Server {
            command: Some("docker".into()),
            args: args.split(' ').map(Into::into).collect(),
            ..Server::default()
        };
        let command = ContainerCommand::from_server(&server).unwrap().unwrap();
        assert_eq!(command.image, "mcp/tool:1");
        assert_eq!(command.mounts(), ["/a:/a", "type=bind,src=/b", "/c:/c"]);
        let pinned = command.pinned_args("mcp/tool@sha256:1", "tool").join(" ");
        assert!(pinned.ends_with("none --pull=never --label=plugyard.plugin=tool mcp/tool@sha256:1 -v x"));
    }
}
