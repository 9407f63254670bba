//! What pins code. The input is an npm lock, a Python lock, or a runner's command with one word on each line.

use plugyard_install::packages::{NpmLock, PythonLock};
use plugyard_manifest::{ContainerCommand, PackageCommand, Server};

pub fn check(data: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(data) else { return false };
    let server = server_of(text.lines().map(str::to_owned));
    [npm_lock(text), python_lock(text), package_command(&server), container_command(&server)].contains(&true)
}

fn server_of(words: impl IntoIterator<Item = String>) -> Server {
    let mut words = words.into_iter();
    Server { command: words.next(), args: words.collect(), ..Server::default() }
}

fn package(source: &str) -> PackageCommand {
    PackageCommand::from_source(source).ok().flatten().expect("the source names a package")
}

fn npm_lock(text: &str) -> bool {
    let Ok(lock) = NpmLock::parse(text) else { return false };
    for (folder, locked) in lock.installed() {
        assert_in_node_modules(folder);
        locked.node_range();
    }
    for program in [None, Some("tool".to_owned())] {
        if let Ok(entry) = lock.entry(&PackageCommand { program, ..package("npm:server@1.0.0") }) {
            assert_in_node_modules(&entry);
        }
    }
    true
}

fn assert_in_node_modules(path: &str) {
    let climbs = path.split(['/', '\\']).any(|part| part == "..");
    assert!(path.starts_with("node_modules/") && !climbs, "{path:?} leads outside");
}

fn python_lock(text: &str) -> bool {
    let Ok(lock) = PythonLock::parse(text) else { return false };
    let written = lock.to_string();
    let mut options = written.split_whitespace().filter(|word| word.starts_with('-'));
    assert!(options.all(|option| option.starts_with("--hash=sha256:")), "an option got through: {written}");
    assert_eq!(PythonLock::parse(&written).expect("a written lock can be read").to_string(), written);
    if let Ok(version) = lock.version_of(&package("pypi:server==1.0")) {
        assert!(version.split('.').skip(1).all(|number| number == "0"), "{version} is taken for 1.0");
    }
    lock.package_count() > 0
}

fn package_command(server: &Server) -> bool {
    let Ok(Some(command)) = PackageCommand::from_server(server) else { return false };
    assert!(
        !command.spec.starts_with('-') && !command.spec.contains('\n'),
        "{:?} holds an option",
        command.spec
    );
    for spec in command.with.iter().chain(command.source.is_none().then_some(&command.spec)) {
        assert!(
            !spec.starts_with(['-', '.', '/']) && !spec.contains(':'),
            "{spec:?} is no registry's package"
        );
    }
    assert_eq!(PackageCommand::from_server(&server_of(command.to_words())), Ok(Some(command)));
    true
}

/// The image that was pinned is the one that runs.
fn container_command(server: &Server) -> bool {
    const PINNED: &str = "image@sha256:0";
    let Ok(Some(command)) = ContainerCommand::from_server(server) else { return false };
    command.mounts();
    let pinned = Server { args: command.pinned_args(PINNED, "plugin"), ..server.clone() };
    let image = ContainerCommand::from_server(&pinned).ok().flatten().map(|command| command.image);
    assert_eq!(image.as_deref(), Some(PINNED));
    true
}
