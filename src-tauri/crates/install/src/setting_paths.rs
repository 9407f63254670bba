//! Checks a setting that names a file or a folder against the disk.

use std::path::Path;

use plugyard_api::{Message, message};
use plugyard_manifest::{Setting, SettingType, within_project};

pub fn check_paths(setting: &Setting, values: &[String]) -> Result<(), Message> {
    for value in values.iter().filter(|value| within_project(value).is_none()) {
        let (name, path) = (&setting.name, Path::new(value));
        return Err(match setting.kind {
            SettingType::Directory if !path.is_dir() => message!(review_setting_not_a_folder(name, value)),
            SettingType::File if !path.is_file() => message!(review_setting_not_a_file(name, value)),
            _ => continue,
        });
    }
    Ok(())
}
