//! Packages and bundles. The input is a zip, or a listing to make one of, which gets past the zip's checksums.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::{Component, Path};

use plugyard_install::reader::archive::read as read_archive;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::listing::Listing;

pub fn check(data: &[u8]) -> bool {
    let zipped = str::from_utf8(data).ok().and_then(Listing::parse).and_then(|listing| zip_of(&listing));
    let Ok(files) = read_archive(zipped.as_deref().unwrap_or(data)) else { return false };
    let mut lower_case = BTreeSet::new();
    for path in files.paths() {
        let stays_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        assert!(stays_inside && !path.is_empty(), "{path:?} leads outside");
        assert!(!path.contains(['\\', ':']), "{path:?} could lead outside on Windows");
        assert!(lower_case.insert(path.to_lowercase()), "{path:?} differs from another only by case");
        let is_in_a_file = path.match_indices('/').any(|(end, _)| files.get(&path[..end]).is_some());
        assert!(!is_in_a_file, "{path:?} is inside a file");
    }
    !lower_case.is_empty()
}

fn zip_of(listing: &Listing<'_>) -> Option<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in &listing.files {
        writer
            .start_file(*path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
            .ok()?;
        writer.write_all(content.as_bytes()).ok()?;
    }
    writer.finish().ok().map(Cursor::into_inner)
}
