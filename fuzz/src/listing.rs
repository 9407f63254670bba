//! Several files in one input: each is a line `== PATH`, and then its content.

use plugyard_import::{PathKind, Tree};

#[derive(Default)]
pub struct Listing<'a> {
    pub files: Vec<(&'a str, &'a str)>,
}

impl<'a> Listing<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let files = text.strip_prefix("== ")?.split("\n== ");
        Some(Self { files: files.map(|file| file.split_once('\n').unwrap_or((file, ""))).collect() })
    }
}

impl Tree for Listing<'_> {
    fn kind(&self, path: &str) -> Option<PathKind> {
        self.files.iter().find_map(|(name, _)| match name.strip_prefix(path)? {
            "" => Some(PathKind::File),
            rest => rest.starts_with('/').then_some(PathKind::Folder),
        })
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.files.iter().find(|(name, _)| *name == path).map(|(_, content)| content.as_bytes().to_vec())
    }
}
