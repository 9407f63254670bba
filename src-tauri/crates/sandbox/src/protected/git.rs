//! What in a git folder makes git run a program.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_CONFIG_BYTES: u64 = 1024 * 1024;

/// Settings that name no program, and no file to take more settings or hooks from. `*` is any subsection.
const HARMLESS_SETTINGS: [(&str, &[&str]); 15] = [
    (
        "core",
        &[
            "repositoryformatversion",
            "filemode",
            "bare",
            "logallrefupdates",
            "symlinks",
            "ignorecase",
            "precomposeunicode",
            "sharedrepository",
            "autocrlf",
            "eol",
            "quotepath",
            "sparsecheckout",
        ],
    ),
    ("extensions", &["objectformat", "refstorage", "partialclone"]),
    (
        "remote.*",
        &["url", "pushurl", "fetch", "push", "mirror", "tagopt", "prune", "promisor", "partialclonefilter"],
    ),
    ("branch.*", &["remote", "pushremote", "merge", "rebase", "description"]),
    ("user", &["name", "email"]),
    ("init", &["defaultbranch"]),
    ("commit", &["gpgsign"]),
    ("tag", &["gpgsign"]),
    ("pull", &["rebase", "ff"]),
    ("push", &["default", "autosetupremote"]),
    ("receive", &["denynonfastforwards"]),
    ("submodule", &["active"]),
    ("submodule.*", &["url", "active"]),
    ("gc", &["auto"]),
    ("lfs", &["repositoryformatversion"]),
];

/// Counts a bare repository too, and the folder that a repository keeps for a worktree or a submodule.
pub(crate) fn is_git_folder(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    folder.ends_with(".git") || (has("HEAD") && (has("objects") || has("commondir")))
}

/// `None` unless it is a regular file of text: a pipe of that name would never end.
pub(crate) fn read_config(file: &Path) -> Option<String> {
    file.metadata().ok().filter(|file| file.is_file() && file.len() < MAX_CONFIG_BYTES)?;
    let mut text = String::new();
    fs::File::open(file).ok()?.take(MAX_CONFIG_BYTES).read_to_string(&mut text).ok()?;
    Some(text)
}

/// What `core.hooksPath` says in this git folder.
pub(super) fn hooks_path(git: &Path) -> Option<PathBuf> {
    let text = read_config(&git.join("config"))?;
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let (_, folder) = settings.rfind(|(key, _)| key.trim().eq_ignore_ascii_case("hookspath"))?;
    Some(folder.trim().trim_matches('"').into())
}

/// Whether a configuration holds only harmless settings, in the plain form that git itself writes.
pub(crate) fn is_harmless(config: &str) -> bool {
    let mut keys: &[&str] = &[];
    config.split('\n').all(|line| {
        let line = line.trim_matches([' ', '\t']);
        // git would join this line with the next, or see a line's end where this does not.
        if line.ends_with('\\')
            || line.contains(|character: char| character.is_control() && character != '\t')
        {
            return false;
        }
        if let Some(heading) = line.strip_prefix('[') {
            return heading.strip_suffix(']').and_then(harmless_keys).map(|found| keys = found).is_some();
        }
        let key = line.split('=').next().unwrap_or_default().trim_end_matches([' ', '\t']);
        line.is_empty() || keys.iter().any(|known| key.eq_ignore_ascii_case(known))
    })
}

fn harmless_keys(heading: &str) -> Option<&'static [&'static str]> {
    let section = match heading.split_once(" \"") {
        Some((section, rest)) => rest
            .strip_suffix('"')
            .filter(|name| !name.contains(['"', '\\']))
            .map(|_| format!("{section}.*"))?,
        None => heading.to_owned(),
    };
    HARMLESS_SETTINGS.iter().find(|(known, _)| section.eq_ignore_ascii_case(known)).map(|(_, keys)| *keys)
}

/// git never runs the examples that it puts among a new repository's hooks.
pub(super) fn is_sample(hook: &Path) -> bool {
    hook.extension().is_some_and(|ending| ending == "sample")
}

/// Whether `folder` has no hooks, and nothing that leads git to other settings than those in its `config`.
pub(crate) fn has_only_config(folder: &Path) -> bool {
    let has_only_samples = |hooks: &Path| {
        fs::read_dir(hooks)
            .is_ok_and(|mut all| all.all(|hook| hook.is_ok_and(|hook| is_sample(&hook.path()))))
    };
    super::IN_GIT_FOLDER.iter().all(|name| match folder.join(name).symlink_metadata() {
        Ok(found) if *name == "hooks" => found.is_dir() && has_only_samples(&folder.join(name)),
        Ok(found) => *name == "config" && found.is_file(),
        Err(error) => error.kind() == std::io::ErrorKind::NotFound,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_is_harmless_and_no_spelling_of_a_program_is() {
        let cloned = "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = https://example.com/a.git\n\
                      [branch \"main\"]\n\tmerge = refs/heads/main\n";
        assert!(is_harmless(cloned));
        for more in [
            "[core]\n\tfsmonitor = x",
            "[CORE]\nHooksPath=x",
            "[core] pager = [x]",
            "[include]\n\tpath = x",
            "[remote \"a\"]\n\tuploadpack = x",
            "[remote \"a\"][core]pager=x \"]",
            "[core]\n\tbare = false\rpager = x",
            "[user]\n\tname = a\\\n[remote \"a\"]\n\turl = x",
        ] {
            assert!(!is_harmless(&format!("{cloned}{more}")), "{more}");
        }
    }
}
