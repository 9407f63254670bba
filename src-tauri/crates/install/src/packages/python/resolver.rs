//! Finds the versions that `uvx` would install, without building any package that is not approved.
//!
//! A resolver that may take only wheels steps back to older releases until it finds some. That is noticed here, and
//! the build that the newer release needs is asked for.

use plugyard_api::{Error, ErrorCode, Message, failure, message};
use plugyard_manifest::{PackageCommand, PackageSource, VersionRange};

use super::complaints::{Complaint, name_at};
use super::installer::{Depth, Installer};
use super::lock::Lock;
use crate::packages::toolbox::Output;

/// Why an attempt with one Python ended early.
pub enum Stop {
    NeedsBuild {
        package: String,
        version: Option<String>,
    },
    /// The error is for when no such Python can be had.
    NeedsPython(Vec<VersionRange>, Error),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    pub fn after(failed: &Output, task: &Message) -> Self {
        match failed.failure(task) {
            error if error.code == ErrorCode::RuntimeTooOld => {
                Self::NeedsPython(Complaint::new(&failed.stderr).pythons(), error)
            }
            error => Self::Failed(error),
        }
    }
}

/// The same command with the real name of a package from git or a URL, whose approved build then goes by that name.
pub async fn named(installer: &mut Installer<'_>, command: &PackageCommand) -> Result<PackageCommand, Stop> {
    let Some(source) = &command.source else { return Ok(command.clone()) };
    let alone = installer.compile(std::slice::from_ref(&command.spec), Depth::UnnamedPackage).await?;
    let alone = alone
        .map_err(|failed| Stop::after(&failed, &message!(packages_task_resolve(name = command.spec))))?;
    let name = alone.first_name().ok_or_else(|| Error::internal("the resolver named no package"))?.to_owned();
    if let PackageSource::Archive { url, sha256: Some(expected) } = source
        && !alone.hash_of(&name).is_some_and(|hash| hash.eq_ignore_ascii_case(expected))
    {
        return Err(failure!(SourceChanged, packages_wrong_hash(url), next_source_tell_publisher).into());
    }
    if !source.is_wheel() && !installer.options.builds.contains(&name) {
        installer.options.builds.insert(0, name.clone());
    }
    let spec = if command.spec.contains(" @ ") {
        command.spec.clone()
    } else {
        format!("{name} @ {}", command.spec)
    };
    Ok(PackageCommand { name, spec, ..command.clone() })
}

pub async fn lock(installer: &Installer<'_>, command: &PackageCommand) -> Result<Lock, Stop> {
    let resolver = Resolver { installer, command };
    let is_open = command.source.is_none() && !command.spec.contains("==");
    let lock = match resolver.compile(&command.spec).await? {
        Ok(lock) => lock,
        Err(failed) => {
            let version = if is_open { resolver.newest_alone().await } else { None };
            let package = match resolver.build_for(version.as_deref()).await? {
                Some(package) => Some(package),
                None => resolver.package_to_build(&failed).await,
            };
            let failure = || Stop::after(&failed, &message!(packages_task_resolve(name = command.spec)));
            return Err(package.map_or_else(failure, |package| Stop::NeedsBuild { package, version }));
        }
    };
    if let Some(package) = lock.unbuilt_sources().find(|name| !installer.options.builds.contains(name)) {
        return Err(Stop::NeedsBuild { package: package.clone(), version: None });
    }
    if is_open {
        resolver.check_is_newest(lock.version_of(command)?).await?;
    }
    Ok(lock)
}

struct Resolver<'a> {
    installer: &'a Installer<'a>,
    command: &'a PackageCommand,
}

impl Resolver<'_> {
    async fn compile(&self, spec: &str) -> Result<Result<Lock, Output>, Error> {
        let requirements = [&[spec.to_owned()], self.command.with.as_slice()].concat();
        self.installer.compile(&requirements, Depth::WithDependencies).await
    }

    /// Stops if a release newer than `locked` was left out only because something would have to be built.
    async fn check_is_newest(&self, locked: &str) -> Result<(), Stop> {
        let PackageCommand { name, spec, .. } = self.command;
        let has_range = spec.contains(['<', '>', '=']);
        let suspect = if self.installer.has_uv() {
            let newer = format!("{spec}{}>{locked}", if has_range { "," } else { "" });
            let Err(failed) = self.compile(&newer).await? else { return Ok(()) };
            let Some(package) = self.package_to_build(&failed).await else { return Ok(()) };
            Some(package)
        } else {
            let all = self.installer.versions_by_pip(name).await;
            let Some(newest) = all.first().filter(|newest| *newest != locked) else { return Ok(()) };
            if !has_range && let Some(package) = self.build_for(Some(newest)).await? {
                return Err(Stop::NeedsBuild { package, version: Some(newest.clone()) });
            }
            None
        };
        let version = self.newest_alone().await.filter(|newest| newest != locked);
        match self.build_for(version.as_deref()).await?.or(suspect) {
            Some(package) => Err(Stop::NeedsBuild { package, version }),
            None => Ok(()),
        }
    }

    /// The newest release that can be had when its dependencies are left aside.
    async fn newest_alone(&self) -> Option<String> {
        let alone =
            self.installer.compile(std::slice::from_ref(&self.command.spec), Depth::PackageAlone).await;
        alone.ok()?.ok()?.version_of(self.command).ok().map(str::to_owned)
    }

    /// The package that this one release needs built. A wider question would also name what only older ones need.
    async fn build_for(&self, version: Option<&str>) -> Result<Option<String>, Error> {
        let Some(version) = version else { return Ok(None) };
        match self.compile(&self.command.clone().at_version(Some(version)).spec).await? {
            Ok(_) => Ok(None),
            Err(failed) => Ok(self.package_to_build(&failed).await),
        }
    }

    /// The package, not yet approved, that a failed resolution could have had only by building it.
    async fn package_to_build(&self, failed: &Output) -> Option<String> {
        let complaint = Complaint::new(&failed.stderr);
        let package = if self.installer.has_uv() {
            complaint.package_to_build()?
        } else {
            // pip says the same for a missing package, so see whether the index has versions that it did not offer.
            let (requirement, with_wheels) = complaint.unmet_requirement()?;
            let name = name_at(requirement)?;
            let exact = requirement.split_once("==").map(|(_, version)| version);
            let all = self.installer.versions_by_pip(&name).await;
            let mut source_only = all.iter().filter(|version| !with_wheels.contains(&version.as_str()));
            source_only.any(|version| exact.is_none_or(|exact| exact == version)).then_some(name)?
        };
        Some(package).filter(|package| !self.installer.options.builds.contains(package))
    }
}
