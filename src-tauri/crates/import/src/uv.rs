//! `uv run`, which installs at every start, becomes `uvx`, which Plugyard pins.

use std::path::{Path, PathBuf};

use plugyard_manifest::document::Node;
use plugyard_manifest::{Permission, Platform, python_range, split_requirements};
use plugyard_messages::{Message, message};

use crate::draft::{Draft, ROOT};
use crate::placement::as_template;
use crate::{PathKind, parse, pattern};

const PROJECT_FILE: &str = "pyproject.toml";

#[derive(Default)]
struct UvRun {
    with: Vec<String>,
    /// The options that `uvx` has too.
    options: Vec<String>,
    directory: Option<String>,
    /// `--project` or `--with-editable`.
    project: Option<String>,
    has_no_project: bool,
    is_module: bool,
    /// What it runs, with its arguments.
    target: Vec<String>,
}

impl Draft<'_> {
    pub(crate) fn pin_uv_run(&mut self, words: Vec<String>) -> Result<Vec<String>, Message> {
        let Some(mut run) = UvRun::parse(&words[1..]) else { return Ok(words) };
        if !self.is_packaged {
            return Ok(if self.gather_local_packages(&mut run)? { run.into_uvx() } else { words });
        }
        let script =
            self.around.package.and_then(|files| files.read(run.target[0].strip_prefix(ROOT)?.get(1..)?));
        let inline = script.and_then(|script| inline_metadata(&script));
        match (inline, self.around.package.and_then(|files| files.read(PROJECT_FILE))) {
            (Some(inline), _) => self.add_dependencies(&mut run, &inline),
            (None, Some(project)) => {
                self.add_project(&mut run, &project, ROOT)?;
                self.manifest.server.cwd = Some(ROOT.to_owned());
            }
            (None, None) if run.with.is_empty() => {
                self.unavailable = Some(message!(import_pyproject_missing));
                return Ok(words);
            }
            (None, None) => {}
        }
        Ok(run.into_uvx())
    }

    /// Returns whether the command needs packages beyond a project's own environment. Otherwise it keeps its command, and uses that.
    fn gather_local_packages(&mut self, run: &mut UvRun) -> Result<bool, Message> {
        let named_folder = run.directory.as_ref().map(|directory| self.manifest.server.folder_at(directory));
        let named_folder = named_folder.or(self.manifest.server.cwd.clone());
        let find = |text: &str, base: Option<&Path>| self.locate(&self.anchored(text), base);
        let folder = named_folder.as_ref().and_then(|folder| find(folder, self.around.project));
        let base = folder.as_deref().or(self.around.project);
        // `mcp run server.py:app` names an object in the script.
        let script = run.target.iter().enumerate().find_map(|(index, word)| {
            let found = pattern!(r"^([^-].*\.py)(:\w+)?$").captures(word)?;
            Some((index, find(&found[1], base), word[found[1].len()..].to_owned()))
        });
        let file = script.as_ref().and_then(|(_, file, _)| file.clone());
        // An entry whose code is missing is reported as it is written.
        let is_missing = |path: &PathBuf| self.on_disk(path).is_none();
        if folder.iter().any(is_missing) || (script.is_some() && file.as_ref().is_none_or(is_missing)) {
            return Ok(false);
        }
        let run_itself = file.as_deref().filter(|_| matches!(script, Some((0, ..))));
        let inline =
            run_itself.and_then(|file| inline_metadata(&self.around.disk.read(&file.to_string_lossy())?));
        if run.with.is_empty()
            && inline.as_ref().is_none_or(|inline| inline.texts_of("dependencies").is_empty())
        {
            return Ok(false);
        }
        let named_project = run.project.as_ref().and_then(|project| find(project, base));
        let start = named_project.as_deref().or(run_itself).or(folder.as_deref());
        let project =
            start.filter(|_| !run.has_no_project).and_then(|start| self.python_project_around(start));

        match (inline, &project) {
            (Some(inline), _) => self.add_dependencies(run, &inline),
            (None, Some(project)) => {
                let text = self.around.disk.read(&project.join(PROJECT_FILE).to_string_lossy());
                self.add_project(run, &text.unwrap_or_default(), &as_template(project))?;
                self.note(message!(import_note_pyproject));
            }
            (None, None) => {}
        }
        if let Some((index, Some(file), object)) = script {
            run.target[index] = as_template(&file) + &object;
        }
        let beside_script = file.as_deref().and_then(Path::parent).filter(|folder| !self.is_personal(folder));
        for code in [project.as_deref(), beside_script.or(file.as_deref())].into_iter().flatten() {
            self.propose(Permission::Read(as_template(code)));
        }
        self.manifest.server.cwd = named_folder;
        Ok(true)
    }

    fn python_project_around(&self, path: &Path) -> Option<PathBuf> {
        let mut folders = path.ancestors().take_while(|folder| !self.is_personal(folder));
        folders
            .find(|folder| self.on_disk(&folder.join(PROJECT_FILE)) == Some(PathKind::File))
            .map(Path::to_owned)
    }

    /// The project in the template `folder` is not installed: its code is put on Python's path instead.
    fn add_project(&mut self, run: &mut UvRun, text: &[u8], folder: &str) -> Result<(), Message> {
        let file = parse(PROJECT_FILE, text).map_err(|problem| problem.to_message())?;
        let project = file.child("project").ok_or_else(|| message!(import_pyproject_incomplete))?;
        // A published copy of the project, given with `--with`, comes first on `PATH`.
        let is_published =
            project.text("name").is_some_and(|name| run.with.iter().any(|with| with.starts_with(name)));
        if let Some(code) = own_script(project, &run.target[0]).filter(|_| !run.is_module && !is_published) {
            run.target.splice(..1, ["python".to_owned(), "-c".to_owned(), code]);
        }
        self.add_dependencies(run, project);
        let separator = if cfg!(windows) { ";" } else { ":" };
        let path = self.manifest.server.env.entry("PYTHONPATH".to_owned());
        path.or_insert(format!("{folder}/src{separator}{folder}"));
        Ok(())
    }

    fn add_dependencies(&mut self, run: &mut UvRun, table: &Node) {
        run.with.extend(table.texts_of("dependencies").into_iter().filter_map(applicable));
        let python = table.text("requires-python").and_then(python_range);
        let requires = &mut self.manifest.requires;
        requires.python = python.or(requires.python.take());
    }
}

impl UvRun {
    /// `None` if it has an option whose effect is not known.
    fn parse(args: &[String]) -> Option<Self> {
        let mut run = Self::default();
        let mut args = args.iter();
        while let Some(word) = args.next() {
            let attached = word.split_once('=').filter(|_| word.starts_with("--"));
            let mut value = || attached.map(|(_, value)| value.to_owned()).or_else(|| args.next().cloned());
            match attached.map_or(word.as_str(), |(flag, _)| flag) {
                "run" | "--frozen" | "--locked" | "--no-dev" | "--no-sync" | "--quiet" | "-q" | "--" => {}
                "--script" | "-s" | "--isolated" | "--no-cache" | "-n" | "--refresh" | "--no-progress" => {}
                "--no-project" => run.has_no_project = true,
                "--directory" => run.directory = Some(value()?),
                "--project" | "--with-editable" if run.project.is_none() => run.project = Some(value()?),
                flag @ ("--python" | "-p" | "--prerelease") => {
                    run.options.extend([flag.to_owned(), value()?])
                }
                flag @ ("--native-tls" | "--system-certs") => run.options.push(flag.to_owned()),
                "--with" | "-w" => {
                    run.with.extend(split_requirements(&value()?).into_iter().map(str::to_owned))
                }
                "-m" | "--module" => run.is_module = true,
                option if option.starts_with('-') => return None,
                _ => {
                    run.target = [word].into_iter().chain(args).cloned().collect();
                    return Some(run);
                }
            }
        }
        None
    }

    /// Plain `python` where it needs no package.
    fn into_uvx(self) -> Vec<String> {
        let python: &[&str] = match &self.target[0] {
            _ if self.is_module => &["python", "-m"],
            script if script.ends_with(".py") => &["python"],
            _ => &[],
        };
        let flags = ["--from"].into_iter().chain(std::iter::repeat("--with"));
        let runner = (!self.with.is_empty()).then(|| [vec!["uvx".to_owned()], self.options].concat());
        let packages = flags.zip(self.with).flat_map(|(flag, package)| [flag.to_owned(), package]);
        let python = python.iter().map(|word| (*word).to_owned());
        runner.into_iter().flatten().chain(packages).chain(python).chain(self.target).collect()
    }
}

/// The TOML in a script's `# /// script` comment (PEP 723).
fn inline_metadata(script: &[u8]) -> Option<Node> {
    let script = String::from_utf8_lossy(script).replace("\r\n", "\n");
    let block = pattern!(r"(?m)^# /// script\n((?:#(?: .*)?\n)+?)# ///$").captures(&script)?;
    parse("script.toml", pattern!(r"(?m)^# ?").replace_all(&block[1], "").as_bytes()).ok()
}

/// What the program that `[project.scripts]` names would do, had the project been installed.
fn own_script(project: &Node, name: &str) -> Option<String> {
    let entry =
        pattern!(r"^([\w.]+):(\w+)([\w.]*)$").captures(project.child("scripts")?.child(name)?.scalar()?)?;
    Some(format!("import sys; from {} import {1}; sys.exit({1}{2}())", &entry[1], &entry[2], &entry[3]))
}

/// The requirement without its marker, or `None` if that is for another platform. Any other marker counts as met.
fn applicable(requirement: &str) -> Option<String> {
    let (package, marker) = requirement.split_once(';').unwrap_or((requirement, ""));
    let test = pattern!(r#"(?:sys_platform|platform_system)\s*([=!])=\s*["'](\w+)["']"#).captures(marker);
    let applies =
        test.is_none_or(|test| (Platform::named(&test[2]) == Some(Platform::current())) == (&test[1] == "="));
    applies.then(|| package.replace([' ', '(', ')'], ""))
}
