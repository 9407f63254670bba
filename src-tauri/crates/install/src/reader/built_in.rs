//! The built-in plugins: the folders of `manifests/catalog`, compiled in.

use include_dir::{Dir, include_dir};
use plugyard_api::Result;

use super::files::Files;

pub const ICON: &str = "icon.svg";

pub static CATALOG: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../manifests/catalog");

pub fn names() -> impl Iterator<Item = &'static str> {
    CATALOG.dirs().filter_map(|folder| folder.path().to_str())
}

pub fn has(name: &str) -> bool {
    names().any(|known| known == name)
}

pub fn files(name: &str) -> Result<Files> {
    let mut files = Files::default();
    for file in
        CATALOG.get_dir(name).into_iter().flat_map(Dir::files).filter(|file| !file.path().ends_with(ICON))
    {
        files.add(&file.path().file_name().unwrap_or_default().to_string_lossy(), file.contents(), false)?;
    }
    Ok(files)
}
