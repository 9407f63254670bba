//! Starting at login: the tray where the window is installed, else the service alone.

use plugyard_api::Result;
use plugyard_api::wire::Caller;
use plugyard_manifest::sha256;
use plugyard_state::Paths;

pub struct LoginEntry {
    /// Each home has an entry of its own.
    name: String,
    command: Vec<String>,
    #[cfg(target_os = "linux")]
    folder: std::path::PathBuf,
}

impl LoginEntry {
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn new(paths: &Paths, caller: &Caller) -> Self {
        let name = if paths.home.is_default() {
            "plugyard".to_owned()
        } else {
            format!("plugyard-{}", &sha256(paths.home.root().display().to_string())[..8])
        };
        let command = match plugyard_state::desktop::app_command(paths) {
            Some(app) => [app, vec!["--tray".to_owned()]].concat(),
            None => {
                let start = ["service", "start"].map(str::to_owned).to_vec();
                [vec![paths.program.display().to_string()], paths.home.arguments(), start].concat()
            }
        };
        Self {
            name,
            command,
            #[cfg(target_os = "linux")]
            folder: (caller.env.get("XDG_CONFIG_HOME").map(std::path::PathBuf::from))
                .filter(|folder| folder.is_absolute())
                .unwrap_or_else(|| paths.user_home.join(".config"))
                .join("autostart"),
        }
    }
}

/// Plugyard writes the entry itself, because `auto-launch` quotes nothing in the entry's command.
#[cfg(target_os = "linux")]
impl LoginEntry {
    pub fn is_on(&self) -> bool {
        let switches_off =
            |line: &str| ["Hidden=true", "X-GNOME-Autostart-enabled=false"].contains(&line.trim());
        fs_err::read_to_string(self.file()).is_ok_and(|entry| !entry.lines().any(switches_off))
    }

    pub fn switch(&self, on: bool) -> Result<()> {
        if on {
            fs_err::create_dir_all(&self.folder)?;
            return plugyard_state::whole_file::write(&self.file(), self.text().as_bytes());
        }
        match fs_err::remove_file(self.file()) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn file(&self) -> std::path::PathBuf {
        self.folder.join(format!("{}.desktop", self.name))
    }

    /// `TryExec` has the desktop skip the entry once Plugyard is uninstalled.
    fn text(&self) -> String {
        let quoted: Vec<_> = self.command.iter().map(|word| quote_argument(word)).collect();
        let comment = plugyard_api::message!(service_login_comment);
        format!(
            "[Desktop Entry]\nType=Application\nName=Plugyard\nComment={comment}\nComment[zh_CN]={}\n\
             Icon=plugyard\nTryExec={}\nExec={}\n",
            comment.in_language(plugyard_api::Language::SimplifiedChinese),
            escape_value(&self.command[0]),
            escape_value(&quoted.join(" ")),
        )
    }
}

#[cfg(target_os = "linux")]
fn quote_argument(word: &str) -> String {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "/-_.".contains(c)) {
        return word.to_owned();
    }
    let escaped = word.replace('\\', r"\\").replace('"', "\\\"").replace('`', r"\`").replace('$', r"\$");
    format!("\"{}\"", escaped.replace('%', "%%"))
}

#[cfg(target_os = "linux")]
fn escape_value(value: &str) -> String {
    value.replace('\\', r"\\").replace('\n', r"\n").replace('\r', r"\r").replace('\t', r"\t")
}

/// Not yet run on macOS or Windows.
#[cfg(not(target_os = "linux"))]
impl LoginEntry {
    pub fn is_on(&self) -> bool {
        self.launcher().and_then(|launcher| launcher.is_enabled()).unwrap_or(false)
    }

    pub fn switch(&self, on: bool) -> Result<()> {
        if !on && !self.is_on() {
            return Ok(());
        }
        let switched =
            self.launcher().and_then(|launcher| if on { launcher.enable() } else { launcher.disable() });
        Ok(switched.map_err(std::io::Error::other)?)
    }

    fn launcher(&self) -> auto_launch::Result<auto_launch::AutoLaunch> {
        // `auto-launch` pastes the words as they are into a command line, or into XML.
        let spell = |word: &String| {
            if cfg!(windows) { format!("\"{word}\"") } else { plugyard_state::desktop::escape_markup(word) }
        };
        let words: Vec<_> = self.command.iter().map(spell).collect();
        auto_launch::AutoLaunchBuilder::new()
            .set_app_name(&self.name)
            .set_app_path(&words[0])
            .set_args(&words[1..])
            .set_windows_enable_mode(auto_launch::WindowsEnableMode::CurrentUser)
            .build()
    }
}
