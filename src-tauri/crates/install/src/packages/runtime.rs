//! Finds Node.js and Python. Each is asked where it really is, since what is on `PATH` is often a shim.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use plugyard_api::{Error, ErrorCode, Message, Result, message};
use plugyard_manifest::{VersionRange, nearest_semver};
use semver::Version;
use serde::{Deserialize, Serialize};

use super::Toolbox;
use super::locations::without_personal_files;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RuntimeKind {
    Node,
    Python,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Runtime {
    pub program: PathBuf,
    pub version: Version,
    /// Where the runtime is installed.
    pub folders: Vec<PathBuf>,
}

const PYTHON_MINORS: RangeInclusive<u64> = 9..=16;
const NODE_PROBE: &str = "JSON.stringify({program: process.execPath, version: process.versions.node, \
                          folders: [require('path').resolve(process.execPath, '../..')]})";
const PYTHON_PROBE: &str = "import json, sys; print(json.dumps({'program': sys.executable, \
                            'version': '%d.%d.%d' % sys.version_info[:3], \
                            'folders': sorted({sys.prefix, sys.base_prefix})}))";

impl RuntimeKind {
    /// The runtime that a manifest means by a bare `command`.
    pub fn named(command: &str) -> Option<Self> {
        match command.trim_end_matches(".exe") {
            "node" => Some(Self::Node),
            "python" | "python3" => Some(Self::Python),
            _ => None,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Node => "Node.js",
            Self::Python => "Python",
        }
    }

    pub fn how_to_get(self) -> Message {
        match self {
            Self::Node => message!(next_packages_install_node),
            Self::Python => message!(next_packages_install_python),
        }
    }

    /// The first runtime of this kind on the user's `PATH` that is in every one of `ranges`.
    pub async fn find(self, tools: &Toolbox, ranges: &[&VersionRange]) -> Result<Runtime> {
        let mut unfit: Option<Runtime> = None;
        let mut candidates = self.candidates(tools);
        let mut may_look_off_path = self == Self::Python;
        loop {
            for program in candidates {
                match self.probe(tools, program).await {
                    Some(found) if ranges.iter().all(|range| range.matches(&found.version)) => {
                        return Ok(found);
                    }
                    found => unfit = unfit.or(found),
                }
            }
            if !may_look_off_path {
                return Err(self.not_found(ranges, unfit));
            }
            may_look_off_path = false;
            candidates = [pythons_of_uv(tools).await, pythons_of_pyenv(tools)].concat();
        }
    }

    fn candidates(self, tools: &Toolbox) -> Vec<PathBuf> {
        let names = match self {
            Self::Node => vec!["node".to_owned()],
            Self::Python => {
                let versioned = PYTHON_MINORS.rev().map(|minor| format!("python3.{minor}"));
                ["python3".to_owned(), "python".to_owned()].into_iter().chain(versioned).collect()
            }
        };
        names.iter().flat_map(|name| tools.find_all(name)).collect()
    }

    async fn probe(self, tools: &Toolbox, program: PathBuf) -> Option<Runtime> {
        let mut command = tools.command(program);
        match self {
            Self::Node => command.args(["-p", NODE_PROBE]),
            Self::Python => command.args(["-I", "-c", PYTHON_PROBE]),
        };
        let mut runtime: Runtime =
            serde_json::from_str(tools.run(command).await.ok()?.stdout.lines().last()?).ok()?;
        runtime.folders.push(runtime.program.clone());
        runtime.folders = without_personal_files(runtime.folders, tools.user_home());
        Some(runtime)
    }

    fn not_found(self, ranges: &[&VersionRange], unfit: Option<Runtime>) -> Error {
        let wanted: String = ranges.iter().map(|range| format!(" {range}")).collect();
        let tool = format!("{}{wanted}", self.title());
        let Some(Runtime { program, version, .. }) = unfit else {
            let missing = message!(packages_tool_missing(tool));
            return Error::new(ErrorCode::RuntimeMissing, missing, self.how_to_get());
        };
        let too_old = message!(packages_tool_unfit(tool, program, version = version.to_string()));
        Error::new(ErrorCode::RuntimeTooOld, too_old, self.how_to_get())
    }
}

/// The Python that `uvx` would take, or else any installed one in `ranges`. Where there is none, uv may download
/// one, as it does for `uvx`.
pub async fn python_for_package(
    tools: &Toolbox,
    ranges: &[VersionRange],
    may_download: bool,
) -> Result<Runtime> {
    let (kind, ranges) = (RuntimeKind::Python, &ranges.iter().collect::<Vec<_>>());
    let Some(uv) = tools.find("uv") else { return kind.find(tools, ranges).await };
    let mut find = tools.command(&uv);
    find.args(["python", "find", "--system", "--no-project", "--offline"]);
    let preferred = tools.run(find).await?;
    if preferred.succeeded
        && let Some(python) = kind.probe(tools, preferred.stdout.trim().into()).await
        && ranges.iter().all(|range| range.matches(&python.version))
    {
        return Ok(python);
    }
    let installed = kind.find(tools, ranges).await;
    let Some(minor) = oldest_python(ranges).filter(|_| installed.is_err() && may_download) else {
        return installed;
    };
    // Unlike `uv python install`, this heeds the user's `python-downloads` setting.
    let mut download = tools.command(&uv);
    download.args(["venv", "--quiet", "--no-project"]);
    download.args((!ranges.is_empty()).then(|| format!("--python=3.{minor}")));
    download.arg(tools.workspace()?.join("venv"));
    if tools.run(download).await?.succeeded { kind.find(tools, ranges).await } else { installed }
}

/// The minor version of the oldest Python 3 that is in all of `ranges`.
pub fn oldest_python(ranges: &[&VersionRange]) -> Option<u64> {
    let fits = |version: Version| ranges.iter().all(|range| range.matches(&version));
    PYTHON_MINORS.into_iter().find(|minor| (0..40).any(|patch| fits(Version::new(3, *minor, patch))))
}

/// Of the Pythons that pyenv installed, only the chosen one works from `PATH`.
fn pythons_of_pyenv(tools: &Toolbox) -> Vec<PathBuf> {
    let root =
        tools.variables.get("PYENV_ROOT").map_or_else(|| tools.user_home().join(".pyenv"), PathBuf::from);
    let folders = fs_err::read_dir(root.join("versions")).into_iter().flatten().flatten();
    let mut folders: Vec<_> = folders.map(|folder| folder.path()).collect();
    folders.sort_by_key(|folder| {
        Reverse(nearest_semver(&folder.file_name().unwrap_or_default().to_string_lossy()))
    });
    folders.into_iter().map(|folder| folder.join("bin/python3")).filter(|python| python.exists()).collect()
}

/// uv keeps the Pythons that it installed off `PATH`.
async fn pythons_of_uv(tools: &Toolbox) -> Vec<PathBuf> {
    #[derive(Deserialize)]
    struct Listed {
        path: PathBuf,
    }
    let Some(uv) = tools.find("uv") else { return Vec::new() };
    let mut command = tools.command(uv);
    command.args(["python", "list", "--offline", "--only-installed", "--output-format", "json"]);
    let printed = tools.run(command).await.map(|output| output.stdout).unwrap_or_default();
    let listed: Vec<Listed> = serde_json::from_str(&printed).unwrap_or_default();
    listed.into_iter().map(|python| python.path).collect()
}
