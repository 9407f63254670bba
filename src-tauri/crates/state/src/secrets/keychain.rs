//! The OS keychain, reached through a helper process.
//!
//! A locked keychain blocks on its prompt, and only a process can be given up on. A process can also be
//! handed a session bus that the service was not started with. The helper is kept for a moment after each use, since
//! every new connection is a small risk to gnome-keyring.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use plugyard_api::wire::{self, Caller};
use plugyard_api::{Error, Home, Message, Result, Secret, SecretStoreState, failure, message};
use plugyard_sandbox::{ProcessTree, Spawner};
use tokio::io::BufReader;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::sleep;

use super::keychain_helper::{Answer, Failure, Operation};
use crate::environment::SESSION_BUS;
use crate::helpers;
use crate::sync::{lock, spawn_aside};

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
            Err(Failure::Missing { .. } | Failure::Refused(_)) => SecretStoreState::Missing,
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
                Err(Failure::Missing { .. }) => {}
                answer => return answer,
            }
        }
        self.ask_on(None, &operation, limit).await
    }

    async fn ask_on(&self, bus: Option<&str>, operation: &Operation, limit: Duration) -> Answer {
        let idle = lock(&self.idle).take_if(|helper| helper.bus.as_deref() == bus);
        let was_idle = idle.is_some();
        match self.ask_helper(idle, bus, operation, limit).await {
            // Its connection may be to a keychain that has been restarted since.
            Err(Failure::Missing { .. } | Failure::Refused(_)) if was_idle => {}
            Err(Failure::Missing { may_come_back: true, .. }) => sleep(COMEBACK_PAUSE).await,
            answer => return answer,
        }
        self.ask_helper(None, bus, operation, limit).await
    }

    async fn ask_helper(
        &self,
        idle: Option<Helper>,
        bus: Option<&str>,
        operation: &Operation,
        limit: Duration,
    ) -> Answer {
        let exchange = async {
            let mut helper = idle.map_or_else(|| self.start_helper(bus), Ok)?;
            wire::send(&mut helper.input, operation).await?;
            let answer = wire::receive::<Answer>(&mut helper.output).await?;
            if matches!(answer, Some(Ok(_))) {
                self.keep(helper);
            }
            std::io::Result::Ok(answer)
        };
        match tokio::time::timeout(limit, exchange).await {
            Ok(Ok(Some(answer))) => answer,
            Ok(Ok(None)) => Err(Failure::Refused(message!(keychain_helper_ended))),
            Ok(Err(error)) => Err(Failure::Refused(Message::verbatim(error))),
            Err(_) => Err(Failure::Locked),
        }
    }

    fn start_helper(&self, bus: Option<&str>) -> std::io::Result<Helper> {
        let mut command = helpers::command(&self.program, helpers::KEYCHAIN);
        command.env_remove(SESSION_BUS).envs(bus.map(|bus| (SESSION_BUS, bus)));
        let (_process, input, output, _) = self.spawner.spawn(command)?;
        let (bus, output) = (bus.map(str::to_owned), BufReader::new(output));
        Ok(Helper { _process, bus, input, output, last_used: Instant::now() })
    }

    fn keep(&self, helper: Helper) {
        *lock(&self.idle) = Some(Helper { last_used: Instant::now(), ..helper });
        let idle = self.idle.clone();
        spawn_aside(async move {
            sleep(HELPER_KEPT_FOR).await;
            lock(&idle).take_if(|helper| helper.last_used.elapsed() >= HELPER_KEPT_FOR);
        });
    }
}

fn explain(failure: Failure) -> Error {
    match failure {
        Failure::Missing { cause, .. } => {
            failure!(NoKeychain, keychain_missing, next_create_vault).with_details([cause])
        }
        Failure::Locked => failure!(KeychainLocked, keychain_locked, next_unlock_keychain),
        Failure::Refused(cause) => failure!(KeychainLocked, keychain_refused(cause), next_keychain_check),
    }
}
