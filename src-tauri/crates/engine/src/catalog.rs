//! The built-in plugins: the folders of `manifests/catalog`, compiled in.

use include_dir::{Dir, include_dir};
use plugyard_api::{CatalogEntry, Result};

use crate::source::{Bundle, Files};
use crate::store::Store;

static CATALOG: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../manifests/catalog");

pub fn names() -> impl Iterator<Item = &'static str> {
    CATALOG.dirs().filter_map(|folder| folder.path().to_str())
}

pub fn files(name: &str) -> Result<Files> {
    let mut files = Files::default();
    for file in CATALOG.get_dir(name).into_iter().flat_map(Dir::files) {
        files.add(&file.path().file_name().unwrap_or_default().to_string_lossy(), file.contents(), false)?;
    }
    Ok(files)
}

pub fn entries(store: &Store) -> Result<Vec<CatalogEntry>> {
    let entry = |name| {
        let manifest = Bundle::built_in(files(name)?)?.read.manifest;
        Ok(CatalogEntry {
            installed: store.find_plugin(&manifest.name).is_some(),
            name: manifest.name,
            version: manifest.version.to_string(),
            title: manifest.title,
            description: manifest.description,
        })
    };
    names().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use plugyard_manifest::PackageCommand;

    use super::*;
    use crate::packages::lock_file_name;

    #[test]
    fn every_built_in_is_clean_and_ships_a_lock() {
        assert!(names().count() >= 6);
        for name in names() {
            let bundle = Bundle::built_in(files(name).unwrap()).unwrap();
            assert_eq!(bundle.read.manifest.name, name);
            assert_eq!((bundle.read.warnings, bundle.read.undeclared), (vec![], vec![]));
            let command = PackageCommand::from_server(&bundle.read.manifest.server).unwrap().unwrap();
            assert!(bundle.files.get(lock_file_name(command.ecosystem)).is_some(), "{name}");
        }
    }
}
