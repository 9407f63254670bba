//! The OS keychain, reached through a helper process.
//!
//! A locked keychain blocks on its prompt, and only a process can be given up on. A process can also be
//! handed a session bus that the service was not started with. It is kept for a moment after each use, since
//! every new connection is a small risk to gnome-keyring.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use plugyard_api::wire::{self, Caller};
use plugyard_api::{Error, ErrorCode, Home, Result, Secret, SecretStoreState};
use plugyard_sandbox::{ProcessTree, Spawner};
use tokio::io::BufReader;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::sleep;

use super::keychain_helper::{Answer, Failure, Operation};
use crate::environment::SESSION_BUS;
use crate::helpers;
use crate::sync::lock;

const ANSWER_LIMIT: Duration = Duration::from_secs(10);
/// Time to type a password into the keychain's own prompt.
const PROMPT_LIMIT: Duration = Duration::from_secs(90);
const HELPER_KEPT_FOR: Duration = Duration::from_secs(10);
/// Time for the desktop to bring back a keychain that has just ended.
const COMEBACK_PAUSE: Duration = Duration::from_secs(2);
const BUSES_REMEMBERED: usize = 4;

pub struct Keychain {
    spawner: Spawner,
    program: PathBuf,
    /// The session buses that front ends had, newest first. Kept on disk for a service started without one.
    buses: Mutex<Vec<String>>,
    buses_file: PathBuf,
    idle: Arc<Mutex<Option<Helper>>>,
}

struct Helper {
    _process: ProcessTree,
    bus: Option<String>,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    last_used: Instant,
}

impl Keychain {
    pub fn new(home: &Home, spawner: Spawner, program: PathBuf) -> Self {
        let buses_file = home.run_folder().join("session-buses");
        let remembered = fs_err::read_to_string(&buses_file).unwrap_or_default();
        let buses = Mutex::new(remembered.lines().map(str::to_owned).collect());
        let keychain = Self { spawner, program, buses, buses_file, idle: Arc::default() };
        keychain.learn_session(&Caller::current());
        keychain
    }

    pub fn learn_session(&self, caller: &Caller) {
        let mut buses = lock(&self.buses);
        let Some(bus) = caller.env.get(SESSION_BUS).filter(|bus| buses.first() != Some(bus)) else { return };
        buses.retain(|known| known != bus);
        buses.insert(0, bus.clone());
        buses.truncate(BUSES_REMEMBERED);
        let _ = fs_err::write(&self.buses_file, buses.join("\n"));
    }

    pub async fn state(&self) -> SecretStoreState {
        match self.ask(Operation::Probe, ANSWER_LIMIT).await {
            Ok(_) => SecretStoreState::Ready,
            Err(Failure::Locked) => SecretStoreState::Locked,
            Err(Failure::Missing(_) | Failure::Refused(_)) => SecretStoreState::Missing,
        }
    }

    pub async fn check(&self) -> Result<()> {
        self.ask(Operation::Probe, ANSWER_LIMIT).await.map(drop).map_err(explain)
    }

    pub fn session_bus(&self) -> Option<String> {
        lock(&self.buses).first().cloned()
    }

    pub async fn unlock(&self) -> Result<()> {
        self.ask(Operation::Unlock, PROMPT_LIMIT).await.map(drop).map_err(explain)
    }

    pub async fn get(&self, account: &str) -> Result<Option<Secret>> {
        self.ask(Operation::Get(account.to_owned()), ANSWER_LIMIT).await.map_err(explain)
    }

    pub async fn set(&self, account: &str, value: Secret) -> Result<()> {
        self.ask(Operation::Set(account.to_owned(), value), ANSWER_LIMIT).await.map(drop).map_err(explain)
    }

    pub async fn delete(&self, account: &str) -> Result<()> {
        self.ask(Operation::Delete(account.to_owned()), ANSWER_LIMIT).await.map(drop).map_err(explain)
    }

    /// Tries each known bus, then the platform's default, until one has a keychain.
    async fn ask(&self, operation: Operation, limit: Duration) -> Answer {
        let buses = lock(&self.buses).clone();
        for bus in &buses {
            match self.ask_on(Some(bus), &operation, limit).await {
                Err(Failure::Missing(_)) => {}
                answer => return answer,
            }
        }
        self.ask_on(None, &operation, limit).await
    }

    async fn ask_on(&self, bus: Option<&str>, operation: &Operation, limit: Duration) -> Answer {
        let kept = lock(&self.idle).take_if(|helper| helper.bus.as_deref() == bus);
        let was_kept = kept.is_some();
        match self.ask_helper(kept, bus, operation, limit).await {
            // Its connection may be to a keychain that has been restarted since.
            Err(Failure::Missing(_) | Failure::Refused(_)) if was_kept => {}
            Err(Failure::Missing(cause)) if cause.contains("NoReply") => sleep(COMEBACK_PAUSE).await,
            answer => return answer,
        }
        self.ask_helper(None, bus, operation, limit).await
    }

    async fn ask_helper(
        &self,
        kept: Option<Helper>,
        bus: Option<&str>,
        operation: &Operation,
        limit: Duration,
    ) -> Answer {
        let exchange = async {
            let mut helper = kept.map_or_else(|| self.start_helper(bus), Ok)?;
            wire::send(&mut helper.input, operation).await?;
            let answer = wire::receive::<Answer>(&mut helper.output).await?;
            if matches!(answer, Some(Ok(_))) {
                self.keep(helper);
            }
            std::io::Result::Ok(answer)
        };
        match tokio::time::timeout(limit, exchange).await {
            Ok(Ok(Some(answer))) => answer,
            Ok(Ok(None)) => Err(Failure::Refused("its helper ended early".to_owned())),
            Ok(Err(error)) => Err(Failure::Refused(error.to_string())),
            Err(_) => Err(Failure::Locked),
        }
    }

    fn start_helper(&self, bus: Option<&str>) -> std::io::Result<Helper> {
        let mut command = helpers::command(&self.program, helpers::KEYCHAIN);
        command.env_remove(SESSION_BUS).envs(bus.map(|bus| (SESSION_BUS, bus)));
        let (process, input, output, _) = self.spawner.spawn(command)?;
        Ok(Helper {
            _process: process,
            bus: bus.map(str::to_owned),
            input,
            output: BufReader::new(output),
            last_used: Instant::now(),
        })
    }

    fn keep(&self, helper: Helper) {
        *lock(&self.idle) = Some(Helper { last_used: Instant::now(), ..helper });
        let idle = self.idle.clone();
        tokio::spawn(async move {
            sleep(HELPER_KEPT_FOR).await;
            lock(&idle).take_if(|helper| helper.last_used.elapsed() >= HELPER_KEPT_FOR);
        });
    }
}

fn explain(failure: Failure) -> Error {
    match failure {
        Failure::Missing(cause) => Error::new(
            ErrorCode::NoKeychain,
            "There is no keychain here to keep secrets in, as is usual over SSH, in WSL or in a container.",
            "Start your desktop's keychain; or keep new secrets in an encrypted vault, with `plugyard vault create`.",
        )
        .with_output(&cause),
        Failure::Locked => Error::new(
            ErrorCode::KeychainLocked,
            "Your keychain is locked.",
            "Unlock it, or have it ask for its password with `plugyard unlock`; then try again.",
        ),
        Failure::Refused(cause) => Error::new(
            ErrorCode::KeychainLocked,
            format!("Your keychain did not do as asked: {cause}."),
            "Check that it is unlocked and lets Plugyard in, then try again.",
        ),
    }
}
