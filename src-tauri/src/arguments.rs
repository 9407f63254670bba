//! The app's command line: `plugyard-app [--home FOLDER] [--tray] [--show SCREEN|plugin:NAME] [FILE|LINK]…`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tauri::Url;

use crate::opened::Item;

#[derive(Debug, Default, PartialEq)]
pub struct Arguments {
    pub home: Option<PathBuf>,
    /// Start with no window, as at login.
    pub tray: bool,
    pub items: Vec<Item>,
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
            } else if text == "--tray" {
                parsed.tray = true;
            } else if text == "--show" {
                parsed.items.extend(argv.next().map(|place| Item::place(&place.to_string_lossy())));
            } else if text == "--" {
                parsed.items.extend(argv.by_ref().map(|word| item(word, folder)));
            } else if !text.is_empty() && !text.starts_with('-') {
                // Other options are left alone: desktops add their own, such as `-psn_0_1` on macOS.
                let item = item(argument, folder);
                let is_link = matches!(item, Item::Link { .. });
                parsed.items.push(item);
                if is_link {
                    // On Windows a quote in a link starts new arguments, which must not be options.
                    parsed.items.extend(argv.by_ref().map(|word| self::item(word, folder)));
                }
            }
        }
        parsed
    }

    pub fn wants_window(&self) -> bool {
        !self.tray || !self.items.is_empty()
    }
}

/// Anything but a link is a path, so that a launch cannot make Plugyard contact a host.
fn item(argument: OsString, folder: &Path) -> Item {
    let url = argument.to_str().and_then(|text| Url::parse(text).ok());
    url.and_then(Item::from_url).unwrap_or_else(|| Item::file(folder.join(argument)))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn parse(argv: &[&str]) -> Arguments {
        Arguments::parse(["plugyard-app"].iter().chain(argv), Path::new("/launch"))
    }

    fn file(path: &str) -> Item {
        Item::File { path: path.to_owned() }
    }

    #[test]
    fn files_are_found_from_the_launch_folder_and_from_urls() {
        let items = parse(&["a.yaml", "/b.yaml", "file:///caf%C3%A9%20c.yaml", "-psn_0_1", "--", "-d"]).items;
        assert_eq!(items, ["/launch/a.yaml", "/b.yaml", "/café c.yaml", "/launch/-d"].map(file));
    }

    #[test]
    fn the_home_is_not_taken_for_a_file() {
        let expected = Arguments { home: Some("/launch/state".into()), ..Arguments::default() };
        assert_eq!(parse(&["--home", "state"]), expected);
        assert_eq!(parse(&["--home=state"]), expected);
    }

    #[test]
    fn a_package_name_stays_a_path() {
        assert_eq!(parse(&["npm:thing"]).items, [file("/launch/npm:thing")]);
    }

    #[test]
    fn nothing_after_a_link_is_an_option() {
        let link = "plugyard://install?source=memory";
        let parsed = parse(&[link, "--home=/elsewhere"]);
        assert_eq!(parsed.home, None);
        assert_eq!(parsed.items[0], Item::Link { link: link.to_owned() });
    }
}
