//! `${CLIENT_PROJECT}`: the folder that an AI client has open, which is known only when that client calls.

use std::path::Path;

/// How a manifest, a setting's value and a permission name the project.
pub const PROJECT: &str = "${CLIENT_PROJECT}";

/// The part below the project, if `path` starts at the project. It is empty for the project itself.
pub fn within_project(path: &str) -> Option<&str> {
    let rest = path.strip_prefix(PROJECT)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(['/', '\\']) }
}

/// `path` with `project` in place of a leading `${CLIENT_PROJECT}`.
pub fn in_project(path: &str, project: &Path) -> String {
    match within_project(path) {
        Some(_) => format!("{}{}", project.display(), &path[PROJECT.len()..]),
        None => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_whole_variable_is_the_project() {
        let project = Path::new("/work/app");
        assert_eq!(in_project("${CLIENT_PROJECT}", project), "/work/app");
        assert_eq!(in_project("${CLIENT_PROJECT}/app.db", project), "/work/app/app.db");
        for other in ["${CLIENT_PROJECT}-old", "/x/${CLIENT_PROJECT}"] {
            assert_eq!(in_project(other, project), other);
        }
    }
}
