//! Other programs' formats. The input is pasted text, or a listing of a package's files.

use std::collections::BTreeMap;
use std::path::Path;

use plugyard_import::{Import, Surroundings, Target, import_config, import_package, import_text};

use crate::listing::Listing;

pub fn check(data: &[u8]) -> bool {
    let text = String::from_utf8_lossy(data);
    let empty = Listing::default();
    let nowhere = Surroundings {
        home: Path::new("/home/u"),
        project: None,
        scope: Default::default(),
        disk: &empty,
        package: None,
        environment: None,
    };
    let Some(listing) = Listing::parse(&text) else {
        return import_text(&text, nowhere).ok().flatten().is_some_and(|import| check_import(&import));
    };

    let project = Some(Path::new("/home/u/project"));
    let package = import_package(Surroundings { project, package: Some(&listing), ..nowhere });
    let environment = BTreeMap::from([("REGION".to_owned(), "north".to_owned())]);
    let own = Surroundings { project, disk: &listing, environment: Some(&environment), ..nowhere };
    let config =
        listing.files.first().and_then(|(name, content)| import_config(name, content.as_bytes(), own).ok());
    [package.ok().flatten(), config]
        .map(|import| import.is_some_and(|import| check_import(&import)))
        .contains(&true)
}

fn check_import(import: &Import) -> bool {
    for server in &import.servers {
        assert!(!server.options.is_empty(), "{:?} has no way to be installed", server.name);
        for way in &server.options {
            let Target::Manifest(derived) = &way.target else { continue };
            for name in derived.secrets.keys() {
                let setting = derived.read.manifest.setting(name);
                assert!(
                    setting.is_some_and(|setting| setting.secret),
                    "the key for {name} is not kept secret"
                );
            }
        }
    }
    !import.servers.is_empty()
}
