//! The OS keychain, reached through a short-lived helper process.
//!
//! A locked keychain blocks on its prompt, and only a process can be given up on. A process can also be
//! handed a session bus that the service was not started with.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use plugyard_api::wire::{self, Caller};
use plugyard_api::{Error, ErrorCode, Home, Result, Secret, SecretStoreState};
use plugyard_sandbox::Spawner;
use tokio::io::BufReader;

use super::keychain_helper::{Answer, Failure, Operation};
use crate::engine::helper;
use crate::helper_commands;
use crate::sync::lock;

const ANSWER_LIMIT: Duration = Duration::from_secs(10);
/// Time to type a password into the keychain's own prompt.
const PROMPT_LIMIT: Duration = Duration::from_secs(90);
const SESSION_BUS: &str = "DBUS_SESSION_BUS_ADDRESS";
const BUSES_REMEMBERED: usize = 4;

pub struct Keychain {
    spawner: Spawner,
    program: PathBuf,
    /// The session buses that front ends had, newest first. Kept on disk for a service started without one.
    buses: Mutex<Vec<String>>,
    buses_file: PathBuf,
}

impl Keychain {
    pub fn new(home: &Home, spawner: Spawner, program: PathBuf) -> Self {
        let buses_file = home.run_folder().join("session-buses");
        let remembered = fs_err::read_to_string(&buses_file).unwrap_or_default();
        let buses = Mutex::new(remembered.lines().map(str::to_owned).collect());
        let keychain = Self { spawner, program, buses, buses_file };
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
        let mut command = helper(&self.program, helper_commands::KEYCHAIN);
        command.env_remove(SESSION_BUS).envs(bus.map(|bus| (SESSION_BUS, bus)));
        let exchange = async {
            let (_helper, mut stdin, stdout, _stderr) = self.spawner.spawn(command)?;
            wire::send(&mut stdin, operation).await?;
            wire::receive::<Answer>(&mut BufReader::new(stdout)).await
        };
        match tokio::time::timeout(limit, exchange).await {
            Ok(Ok(Some(answer))) => answer,
            Ok(Ok(None)) => Err(Failure::Refused("its helper ended early".to_owned())),
            Ok(Err(error)) => Err(Failure::Refused(error.to_string())),
            Err(_) => Err(Failure::Locked),
        }
    }
}

fn explain(failure: Failure) -> Error {
    match failure {
        Failure::Missing(cause) => Error::new(
            ErrorCode::NoKeychain,
            "There is no keychain here to keep secrets in, as is usual over SSH, in WSL or in a container.",
            "Keep them in an encrypted vault instead, with `plugyard vault create`; or start your desktop's keychain.",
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
