//! Reads what uv and pip say is missing when they find no solution.

use plugyard_manifest::{VersionRange, normalize_pypi_name, python_range};

/// What a tool printed, on one line, since uv wraps its sentences.
pub struct Complaint(String);

impl Complaint {
    pub fn new(printed: &str) -> Self {
        Self(printed.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    fn after(&self, words: &str) -> Option<&str> {
        self.0.split_once(words).map(|(_, rest)| rest)
    }

    /// The package that uv could have had only by building it.
    pub fn package_to_build(&self) -> Option<String> {
        name_at(
            self.after("Wheels are required for `").or(self.after("Building source distributions for `"))?,
        )
    }

    /// The requirement that pip could not meet, and the versions with wheels that it saw.
    pub fn unmet_requirement(&self) -> Option<(&str, Vec<&str>)> {
        let requirement = self.after("satisfies the requirement ")?.split(' ').next()?;
        Some((requirement, self.after("(from versions: ")?.split(')').next()?.split(", ").collect()))
    }

    /// The Pythons that would do, beginning with those of the newest release.
    pub fn pythons(&self) -> Vec<VersionRange> {
        let signs = ["does not satisfy Python", "requires Python ", "Requires-Python ", " not in '"];
        let mut ranges: Vec<_> = (signs.iter().flat_map(|sign| self.0.split(sign).skip(1)))
            .filter_map(|rest| python_range(rest.split(|c: char| !"0123456789.*<>=!~, ".contains(c)).next()?))
            .collect();
        ranges.sort_by_key(|range| std::cmp::Reverse(crate::packages::runtime::oldest_python(&[range])));
        ranges.dedup();
        ranges
    }
}

pub fn name_at(text: &str) -> Option<String> {
    let name = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c)).next();
    name.filter(|name| !name.is_empty()).map(normalize_pypi_name)
}
