//! Checks a setting that names a file or a folder against the disk.

use std::path::Path;

use plugyard_api::{Error, ErrorCode, Result};
use plugyard_manifest::{Setting, SettingType, within_project};

pub fn check_setting_path(setting: &Setting, value: &str) -> Result<()> {
    let path = Path::new(value);
    let kind = match setting.kind {
        _ if within_project(value).is_some() => return Ok(()),
        SettingType::Directory if !path.is_dir() => "folder",
        SettingType::File if !path.is_file() => "file",
        _ => return Ok(()),
    };
    Err(Error::new(
        ErrorCode::InvalidSetting,
        format!("{} must be a {kind}, and {value} is not one.", setting.name),
        format!("Choose a {kind} that exists."),
    ))
}
