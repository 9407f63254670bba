//! One task per process does what the state machine says, so starts and stops can never race.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use plugyard_api::{ActivityKind, Error, ErrorCode, Event, Result};
use plugyard_state::desktop::Notice;
use plugyard_state::sync::{lock, spawn_aside};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until};

use super::context::Context;
use super::machine::{Effect, Facts, Input, Machine, State, needs_keychain};
use super::origin::Origin;
use super::run::{Ending, Run};
use super::running::Running;
use crate::session::User;

/// A run this long was no crash loop.
const STABLE_RUN: Duration = Duration::from_secs(60);
/// A client that restarts finds its plugins still running.
const UNUSED_LIMIT: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub struct Phase {
    pub state: State,
    pub running: Option<Arc<Running>>,
}

type Waiter = oneshot::Sender<Result<Arc<Running>>>;

enum Order {
    Call(Waiter),
    Start(Waiter),
    Stop(oneshot::Sender<()>),
    /// Its users or its limits have changed.
    Reconsider,
}

#[derive(Default)]
struct Users {
    clients: HashSet<u64>,
    /// The user has started or called it by hand, which keeps it until it is idle.
    held: bool,
}

impl Users {
    fn any(&self) -> bool {
        self.held || !self.clients.is_empty()
    }
}

#[derive(Clone)]
pub struct Keeper {
    orders: mpsc::UnboundedSender<Order>,
    phase: watch::Receiver<Phase>,
    users: Arc<Mutex<Users>>,
}

impl Keeper {
    pub fn spawn(context: Arc<Context>, name: String, origin: Origin) -> Self {
        let (orders, inbox) = mpsc::unbounded_channel();
        let (publisher, phase) = watch::channel(Phase::default());
        let users = Arc::<Mutex<Users>>::default();
        let (machine, waiters, told_user) = Default::default();
        spawn_aside(
            Task {
                context,
                name,
                origin,
                inbox,
                publisher,
                users: users.clone(),
                machine,
                waiters,
                told_user,
            }
            .run(),
        );
        Self { orders, phase, users }
    }

    pub fn phase(&self) -> Phase {
        self.phase.borrow().clone()
    }

    /// Counts `user` among those that it is kept for. Returns whether that is news.
    pub fn enter(&self, user: &User) -> bool {
        lock(&self.users).clients.insert(user.id)
    }

    pub fn hold(&self, held: bool) {
        lock(&self.users).held = held;
    }

    /// Returns whether it has other users.
    pub fn leave(&self, user: &User) -> bool {
        let mut users = lock(&self.users);
        users.clients.remove(&user.id);
        self.reconsider();
        users.any()
    }

    pub fn reconsider(&self) {
        let _ = self.orders.send(Order::Reconsider);
    }

    /// Starts it if need be, unless it has just failed.
    pub async fn running(&self) -> Result<Arc<Running>> {
        let running = self.phase.borrow().running.clone();
        match running.filter(|running| running.is_open()) {
            Some(running) => Ok(running),
            None => self.order(Order::Call).await,
        }
    }

    /// The order is given at once, whether or not the future is awaited.
    pub fn start(&self) -> impl Future<Output = Result<Arc<Running>>> + use<> {
        self.order(Order::Start)
    }

    fn order(&self, order: fn(Waiter) -> Order) -> impl Future<Output = Result<Arc<Running>>> + use<> {
        let (waiter, answer) = oneshot::channel();
        let _ = self.orders.send(order(waiter));
        async {
            let stopped =
                |_| Err(Error::new(ErrorCode::Cancelled, "It was stopped while it started.", "Try again."));
            answer.await.unwrap_or_else(stopped)
        }
    }

    /// Waits until it runs, without starting it.
    pub async fn next_run(&mut self) {
        let is_open = |phase: &Phase| phase.running.as_ref().is_some_and(|running| running.is_open());
        let _ = self.phase.wait_for(is_open).await;
    }

    pub async fn stop(&self) {
        let (done, stopped) = oneshot::channel();
        let _ = self.orders.send(Order::Stop(done));
        let _ = stopped.await;
    }
}

struct Task {
    context: Arc<Context>,
    name: String,
    origin: Origin,
    inbox: mpsc::UnboundedReceiver<Order>,
    publisher: watch::Sender<Phase>,
    users: Arc<Mutex<Users>>,
    machine: Machine,
    waiters: Vec<Waiter>,
    /// That it is no longer restarted.
    told_user: bool,
}

/// What ended a run, and who waits to hear that it has.
type Outcome = (Input, Option<oneshot::Sender<()>>);

impl Task {
    async fn run(mut self) {
        let mut restart_at = None;
        loop {
            let mut outcome = tokio::select! {
                order = self.inbox.recv() => match order {
                    None => return,
                    Some(Order::Reconsider) => continue,
                    Some(Order::Stop(done)) => (Input::StopOrdered, Some(done)),
                    Some(Order::Call(waiter)) => self.wait(waiter, Input::Called),
                    Some(Order::Start(waiter)) => self.wait(waiter, Input::StartOrdered),
                },
                () = at(restart_at) => {
                    restart_at = None;
                    (Input::DelayOver, None)
                }
            };
            while self.apply(outcome, &mut restart_at) {
                outcome = self.live_once().await;
            }
        }
    }

    fn wait(&mut self, waiter: Waiter, input: Input) -> Outcome {
        self.waiters.push(waiter);
        (input, None)
    }

    /// Returns whether to launch.
    fn apply(&mut self, (input, done): Outcome, restart_at: &mut Option<Instant>) -> bool {
        if matches!(input, Input::StopOrdered) {
            self.waiters.clear();
        }
        if matches!(input, Input::Idled) {
            lock(&self.users).held = false;
        }
        let effect = self.step(input, None);
        done.map(|done| done.send(()));
        let refusal = match effect {
            Effect::Launch => return true,
            // Whoever came while it was going idle needs a new start.
            Effect::Nothing if self.machine.state == State::Stopped && !self.waiters.is_empty() => {
                return self.apply((Input::Called, None), restart_at);
            }
            Effect::Nothing => None,
            Effect::Refuse(error) => Some(error),
            Effect::Wait { delay, refuse } => {
                *restart_at = Some(Instant::now() + delay);
                refuse
            }
        };
        if let Some(error) = refusal {
            self.waiters.drain(..).for_each(|waiter| drop(waiter.send(Err(error.clone()))));
        }
        false
    }

    fn step(&mut self, input: Input, running: Option<Arc<Running>>) -> Effect {
        let in_use = lock(&self.users).any();
        let facts = Facts {
            now: std::time::Instant::now(),
            in_use,
            auto_start: self.stays_up(),
            jitter: fastrand::f64(),
        };
        let effect = self.machine.step(input, &facts);
        let before = self.publisher.send_replace(Phase { state: self.machine.state.clone(), running });
        if before.state != self.machine.state {
            self.context.events.announce(Event::PluginsChanged);
            if facts.auto_start && needs_keychain(&self.machine.state) {
                self.context.keychain_missed.notify_one();
            }
        }
        if self.machine.has_given_up() != self.told_user {
            self.told_user = !self.told_user;
            if self.told_user {
                self.context.notifier.notify(&self.name, Notice::GaveUp);
            }
        }
        effect
    }

    async fn live_once(&mut self) -> Outcome {
        let (context, name, origin, began) =
            (self.context.clone(), self.name.clone(), self.origin.clone(), Instant::now());
        let mut start = Box::pin(Run::serve(&context, &name, origin));
        let mut run = loop {
            tokio::select! {
                started = &mut start => match started {
                    Ok(run) => break run,
                    Err(error) => return (Input::StartFailed { error, took: began.elapsed() }, None),
                },
                order = self.inbox.recv() => if let Some(outcome) = self.take_order(order) {
                    return outcome;
                },
            }
        };
        drop(start);
        self.step(Input::Started, Some(run.running.clone()));
        let outcome = self.serve(&mut run).await;
        Box::pin(run.stop()).await;
        outcome
    }

    /// While it starts or runs. Returns an outcome if the order ends that.
    fn take_order(&mut self, order: Option<Order>) -> Option<Outcome> {
        match order {
            Some(Order::Call(waiter) | Order::Start(waiter)) => self.waiters.push(waiter),
            Some(Order::Reconsider) => {}
            Some(Order::Stop(done)) => return Some((Input::StopOrdered, Some(done))),
            None => return Some((Input::StopOrdered, None)),
        }
        None
    }

    async fn serve(&mut self, run: &mut Run) -> Outcome {
        let (context, running, since) = (self.context.clone(), run.running.clone(), Instant::now());
        let mut ended = Box::pin(run.ended(&context));
        let ending = loop {
            if running.is_open() {
                self.waiters.drain(..).for_each(|waiter| drop(waiter.send(Ok(running.clone()))));
            }
            let idle_at = self.idle_limit().map(|limit| Instant::now() + running.time_until_idle(limit));
            tokio::select! {
                ending = &mut ended => break ending,
                order = self.inbox.recv() => match self.take_order(order) {
                    Some(outcome) => return outcome,
                    None => running.note_use(),
                },
                () = at(idle_at) => if self.idle_limit().is_some_and(|limit| running.retire_if_idle(limit)) {
                    return (Input::Idled, None);
                },
            }
        };
        match ending {
            Ending::Outdated => (Input::Outdated, None),
            Ending::Crashed(error) => {
                context.activity.note(ActivityKind::Change, Some(&self.name), error.headline());
                (
                    Input::Crashed { error, worked: running.has_answered() || since.elapsed() > STABLE_RUN },
                    None,
                )
            }
        }
    }

    /// A `per-client` process goes with its client, and not before.
    fn idle_limit(&self) -> Option<Duration> {
        let plugin = self.context.store.find_plugin(&self.name).filter(|plugin| {
            self.origin.owner.is_none() && !(plugin.stays_up() && self.origin.project.is_none())
        })?;
        if lock(&self.users).any() { plugin.limits().idle_timeout.duration() } else { Some(UNUSED_LIMIT) }
    }

    fn stays_up(&self) -> bool {
        self.origin.key() == Default::default()
            && self.context.store.find_plugin(&self.name).is_some_and(|plugin| plugin.stays_up())
    }
}

async fn at(time: Option<Instant>) {
    match time {
        Some(time) => sleep_until(time).await,
        None => std::future::pending().await,
    }
}
