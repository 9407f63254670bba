//! One task per plugin owns its process, so starts and stops can never race.

use std::sync::{Arc, Weak};
use std::time::Duration;

use plugyard_api::{Error, ErrorCode, Event, Result};
use plugyard_manifest::Code;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep};

use super::process::{Process, Purpose};
use super::session::Session;
use crate::engine::Engine;
use crate::store::Installed;

/// An `auto_start` plugin that keeps dying is given up on after this many restarts.
const MAX_RESTARTS: u32 = 5;
const FIRST_RESTART_DELAY: Duration = Duration::from_millis(250);
/// A run this long was no crash loop.
const STABLE_RUN: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub enum Phase {
    Stopped,
    Starting,
    Running(Arc<Session>),
    Restarting(Error),
    Failed(Error),
}

type Waiter = oneshot::Sender<Result<Arc<Session>>>;

enum Order {
    Start(Waiter),
    Stop(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Keeper {
    orders: mpsc::UnboundedSender<Order>,
    phase: watch::Receiver<Phase>,
}

impl Keeper {
    pub fn spawn(engine: Weak<Engine>, name: String) -> Self {
        let (orders, inbox) = mpsc::unbounded_channel();
        let (publisher, phase) = watch::channel(Phase::Stopped);
        if let Some(engine) = engine.upgrade() {
            tokio::spawn(Task { engine, name, inbox, publisher, waiters: Vec::new(), restarts: 0 }.run());
        }
        Self { orders, phase }
    }

    pub fn phase(&self) -> Phase {
        self.phase.borrow().clone()
    }

    pub async fn session(&self) -> Result<Arc<Session>> {
        if let Phase::Running(session) = self.phase()
            && session.is_open()
        {
            return Ok(session);
        }
        let (waiter, answer) = oneshot::channel();
        let _ = self.orders.send(Order::Start(waiter));
        answer.await.unwrap_or_else(|_| {
            Err(Error::new(ErrorCode::Cancelled, "It was stopped while it started.", "Try again."))
        })
    }

    /// Has it start, and does not wait.
    pub fn wake(&self) {
        let _ = self.orders.send(Order::Start(oneshot::channel().0));
    }

    pub async fn stop(&self) {
        let (done, stopped) = oneshot::channel();
        let _ = self.orders.send(Order::Stop(done));
        let _ = stopped.await;
    }
}

/// A linked project's tools change as it is worked on. Others keep the listing that was approved.
pub fn follows_tools(plugin: &Installed) -> bool {
    plugin.tools.is_none() || matches!(plugin.plan.code, Code::Linked { .. })
}

struct Task {
    engine: Arc<Engine>,
    name: String,
    inbox: mpsc::UnboundedReceiver<Order>,
    publisher: watch::Sender<Phase>,
    waiters: Vec<Waiter>,
    restarts: u32,
}

enum Ending {
    Ordered(Option<oneshot::Sender<()>>),
    Idle,
    SandboxOutdated,
    CouldNotStart(Error),
    Crashed(Error),
}

impl Task {
    async fn run(mut self) {
        let mut restart_delay = None;
        loop {
            if self.waiters.is_empty() {
                tokio::select! {
                    order = self.inbox.recv() => match order {
                        Some(Order::Start(waiter)) => self.waiters.push(waiter),
                        Some(Order::Stop(done)) => {
                            restart_delay = self.settle(Ending::Ordered(Some(done)));
                            continue;
                        }
                        None => return,
                    },
                    () = after(restart_delay) => {}
                }
            }
            let ending = self.live_once().await;
            restart_delay = self.settle(ending);
        }
    }

    /// Publishes how a run ended. Returns when to start again by itself, if at all.
    fn settle(&mut self, ending: Ending) -> Option<Duration> {
        let (error, may_restart) = match ending {
            Ending::Ordered(done) => {
                self.restarts = 0;
                self.waiters.clear();
                self.publish(Phase::Stopped);
                done.map(|done| done.send(()));
                return None;
            }
            Ending::Idle | Ending::SandboxOutdated => {
                self.publish(Phase::Stopped);
                return self.stays_up().then_some(FIRST_RESTART_DELAY);
            }
            Ending::CouldNotStart(error) => {
                let may_restart = self.restarts > 0 && error.code == ErrorCode::StartFailed;
                (error, may_restart)
            }
            Ending::Crashed(error) => (error, true),
        };
        let restart = may_restart && self.restarts < MAX_RESTARTS && self.stays_up();
        let starting = matches!(*self.publisher.borrow(), Phase::Starting);
        self.publish(if restart { Phase::Restarting(error.clone()) } else { Phase::Failed(error.clone()) });
        // Whoever came after a crash has not been tried for yet, and gets a new start.
        if starting {
            self.waiters.drain(..).for_each(|waiter| drop(waiter.send(Err(error.clone()))));
        }
        self.restarts += u32::from(restart);
        restart.then(|| FIRST_RESTART_DELAY * 2_u32.pow(self.restarts - 1))
    }

    async fn live_once(&mut self) -> Ending {
        self.publish(Phase::Starting);
        let (engine, name) = (self.engine.clone(), self.name.clone());
        let start = async {
            let plugin = engine.store.plugin(&name)?;
            super::launcher::check_startable(&engine, &plugin)?;
            let (process, tools) =
                Process::start(&engine, &plugin, Purpose::Serve { list_tools: follows_tools(&plugin) })
                    .await?;
            if let Some(tools) = tools.filter(|tools| plugin.tools.as_ref() != Some(tools)) {
                engine.store.save_tools(&name, &plugin.digest, tools)?;
            }
            Ok((process, plugin.plan.manifest.server.idle_limit()))
        };
        let started = {
            tokio::pin!(start);
            loop {
                tokio::select! {
                    started = &mut start => break started,
                    order = self.inbox.recv() => match order {
                        Some(Order::Start(waiter)) => self.waiters.push(waiter),
                        Some(Order::Stop(done)) => return Ending::Ordered(Some(done)),
                        None => return Ending::Ordered(None),
                    },
                }
            }
        };
        match started {
            Ok((process, idle_limit)) => self.serve(process, idle_limit).await,
            Err(error) => Ending::CouldNotStart(error),
        }
    }

    async fn serve(&mut self, mut process: Process, idle_limit: Option<Duration>) -> Ending {
        let (session, since) = (process.session(), Instant::now());
        self.publish(Phase::Running(session.clone()));
        let ending = loop {
            if session.is_open() {
                self.waiters.drain(..).for_each(|waiter| drop(waiter.send(Ok(session.clone()))));
            }
            let until_idle = idle_limit.map(|limit| match limit.saturating_sub(session.idle_for()) {
                Duration::ZERO => limit,
                remaining => remaining,
            });
            tokio::select! {
                error = process.ended() => break error.map_or(Ending::SandboxOutdated, Ending::Crashed),
                order = self.inbox.recv() => match order {
                    Some(Order::Start(waiter)) => self.waiters.push(waiter),
                    Some(Order::Stop(done)) => break Ending::Ordered(Some(done)),
                    None => break Ending::Ordered(None),
                },
                () = after(until_idle) => {
                    if idle_limit.is_some_and(|limit| session.idle_for() >= limit) && !self.stays_up() {
                        break Ending::Idle;
                    }
                }
            }
        };
        if since.elapsed() > STABLE_RUN {
            self.restarts = 0;
        }
        process.stop().await;
        ending
    }

    fn stays_up(&self) -> bool {
        self.engine.store.find_plugin(&self.name).is_some_and(|plugin| plugin.stays_up())
    }

    fn publish(&self, phase: Phase) {
        self.publisher.send_replace(phase);
        self.engine.announce(Event::PluginsChanged);
    }
}

async fn after(delay: Option<Duration>) {
    match delay {
        Some(delay) => sleep(delay).await,
        None => std::future::pending().await,
    }
}
