//! The app's command line: `plugyard-app [--home FOLDER] [FILE]…`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tauri::Url;

#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    pub home: Option<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Arguments {
    /// `folder` is the working folder of the launch that `argv` came from.
    pub fn parse(argv: impl IntoIterator<Item = impl Into<OsString>>, folder: &Path) -> Self {
        let mut parsed = Self::default();
        let mut argv = argv.into_iter().skip(1).map(Into::into);
        while let Some(argument) = argv.next() {
            let text = argument.to_string_lossy();
            if text == "--home" {
                parsed.home = argv.next().map(|home| folder.join(home));
            } else if let Some(home) = text.strip_prefix("--home=") {
                parsed.home = Some(folder.join(home));
            } else if text == "--" {
                parsed.files.extend(argv.by_ref().map(|file| file_path(file, folder)));
            } else if !text.is_empty() && !text.starts_with('-') {
                // Other options are left alone: desktops add their own, such as `-psn_0_1` on macOS.
                parsed.files.push(file_path(argument, folder));
            }
        }
        parsed
    }
}

/// Always a path, so that a launch cannot make Plugyard contact a host.
fn file_path(argument: OsString, folder: &Path) -> PathBuf {
    let url = argument.to_str().and_then(|text| Url::parse(text).ok()).filter(|url| url.scheme() == "file");
    url.and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| folder.join(argument))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn parse(argv: &[&str]) -> Arguments {
        Arguments::parse(["plugyard-app"].iter().chain(argv), Path::new("/launch"))
    }

    #[test]
    fn files_are_found_from_the_launch_folder_and_from_urls() {
        let files = parse(&["a.yaml", "/b.yaml", "file:///caf%C3%A9%20c.yaml", "-psn_0_1", "--", "-d"]).files;
        assert_eq!(files, ["/launch/a.yaml", "/b.yaml", "/café c.yaml", "/launch/-d"].map(PathBuf::from));
    }

    #[test]
    fn the_home_is_not_taken_for_a_file() {
        let expected = Arguments { home: Some("/launch/state".into()), files: Vec::new() };
        assert_eq!(parse(&["--home", "state"]), expected);
        assert_eq!(parse(&["--home=state"]), expected);
    }

    #[test]
    fn a_package_name_stays_a_path() {
        assert_eq!(parse(&["npm:thing"]).files, [PathBuf::from("/launch/npm:thing")]);
    }
}
