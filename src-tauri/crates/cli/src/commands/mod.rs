//! Each command asks the service and prints its answer. None holds a rule of its own.

mod accounts;
mod activity;
mod adopt;
mod approval;
mod browse;
mod catalogs;
mod clients;
mod desktop;
mod doctor;
mod http;
mod install;
mod offers;
mod permissions;
mod plugins;
mod profiles;
mod publishing;
mod reimport;
mod remove;
mod secrets;
mod service;
mod settings;
mod tools;
mod trust;
mod updates;

use std::process::ExitCode;

use plugyard_api::methods::{self, Method};
use plugyard_api::{Connector, Empty, Named, Result, Switch};

use crate::arguments::{Command, VaultCommand};
use crate::progress::Progress;
use crate::terminal::Terminal;
use crate::{connect, render};

pub struct Context {
    pub connector: Connector,
    pub terminal: Terminal,
    pub yes: bool,
}

impl Context {
    /// Prints what a review would say of a wider permission. That goes to standard error, so also beside JSON.
    fn warn(&self, warnings: &[plugyard_manifest::Warning]) {
        if !warnings.is_empty() {
            self.terminal.say(&crate::render::warnings(warnings));
        }
    }

    /// Ctrl-C ends this process and so the connection, which has the service undo what it can.
    async fn call<M: Method>(&self, params: &M::Params) -> Result<M::Reply> {
        let progress = Progress::new();
        self.connector.client().await?.call_with_steps::<M>(params, |step| progress.step(step)).await
    }

    async fn change_state<M: Method<Reply = plugyard_api::PluginSummary>>(
        &self,
        params: M::Params,
    ) -> Result<ExitCode> {
        self.terminal.show(&self.call::<M>(&params).await?, render::state)
    }

    /// Whether someone is there to answer a question, and has not answered them all with `--yes`.
    fn asks(&self) -> bool {
        self.terminal.interactive && !self.yes
    }

    fn confirm(&self, question: &str) -> Result<()> {
        if self.yes { Ok(()) } else { self.terminal.confirm(question, "`--yes`") }
    }

    /// A script that wants JSON is spared it.
    fn say_before_approval(&self, text: &str) {
        if !self.terminal.json || self.asks() {
            self.terminal.say(text);
        }
    }
}

/// For a command that has printed its results, some of which may be failures.
fn exit_code(has_failed: bool) -> ExitCode {
    if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

pub async fn run(context: &Context, command: Command) -> Result<ExitCode> {
    let terminal = context.terminal;
    match command {
        Command::Review { source, offline, set } => install::review(context, source, offline, set).await,
        Command::Install(arguments) | Command::Apply(arguments) => install::install(context, arguments).await,
        Command::Adopt(arguments) if arguments.again => reimport::again(context, arguments).await,
        Command::Adopt(arguments) => adopt::run(context, arguments).await,
        Command::Eject(arguments) => clients::eject(context, arguments).await,
        Command::Client(command) => clients::run(context, command).await,
        Command::Export { file } => install::export(context, file).await,
        Command::List => {
            terminal.show(&context.call::<methods::ListPlugins>(&Empty {}).await?, |all| render::plugins(all))
        }
        Command::Show { name } => plugins::show(context, name).await,
        Command::Config(arguments) => plugins::configure(context, arguments).await,
        Command::Remove(arguments) => remove::run(context, arguments).await,
        Command::Enable { name } => {
            context.change_state::<methods::SetEnabled>(Switch { name, on: true }).await
        }
        Command::Disable { name } => {
            context.change_state::<methods::SetEnabled>(Switch { name, on: false }).await
        }
        Command::Start { name } => context.change_state::<methods::StartPlugin>(Named { name }).await,
        Command::Stop { name } => context.change_state::<methods::StopPlugin>(Named { name }).await,
        Command::Restart { name } => context.change_state::<methods::RestartPlugin>(Named { name }).await,
        Command::AutoStart { name, switch } => {
            let on = switch.is_on();
            let outcome = context.change_state::<methods::SetAutoStart>(Switch { name, on }).await?;
            if on {
                desktop::suggest_start_at_login(context).await?;
            }
            Ok(outcome)
        }
        Command::Tools(arguments) => tools::list(context, arguments).await,
        Command::Limits(arguments) => plugins::limits(context, arguments).await,
        Command::Ls { path } => browse::list(context, &path).await,
        Command::Cat { path, set } => browse::read(context, &path, set).await,
        Command::Trace { name } => activity::trace(context, name).await,
        Command::Activity(arguments) => activity::run(context, arguments).await,
        Command::Profile(command) => profiles::run(context, command).await,
        Command::Http(command) => http::run(context, command).await,
        Command::Call { name, tool, arguments } => tools::call(context, name, tool, arguments).await,
        Command::Logs { name, follow, lines } => plugins::logs(context, name, follow, lines).await,
        Command::Login(arguments) => accounts::login(context, arguments).await,
        Command::Logout { name } => {
            terminal.show(&context.call::<methods::SignOut>(&Named { name }).await?, render::signed_out)
        }
        Command::Accounts => terminal
            .show(&context.call::<methods::ListAccounts>(&Empty {}).await?, |all| render::accounts(all)),
        Command::Allow { permission, private } => permissions::allow(context, permission, private).await,
        Command::Revoke(permission) => permissions::revoke(context, permission).await,
        Command::Blocked(arguments) => permissions::blocked(context, arguments).await,
        Command::Doctor { repair } => doctor::run(context, repair).await,
        Command::Connect(scope) => connect::run(&context.connector, scope).await,
        Command::Catalog(command) => catalogs::run(context, command).await,
        Command::Search { text, limit } => catalogs::search(context, text, limit).await,
        Command::Update(arguments) => updates::update(context, arguments).await,
        Command::Rollback { name, restore_data, accept_changes } => {
            updates::roll_back(context, name, restore_data, accept_changes).await
        }
        Command::Approve { name, dry_run } => updates::approve(context, name, dry_run).await,
        Command::Publish(command) => publishing::run(context, command).await,
        Command::Trust(command) => trust::run(context, command).await,
        Command::Vault(VaultCommand::Create) => {
            terminal.show(&secrets::create_vault(context).await?, render::secret_store)
        }
        Command::Vault(VaultCommand::Status) => {
            terminal.show(&context.call::<methods::GetSecretsStatus>(&Empty {}).await?, render::secret_store)
        }
        Command::Unlock => terminal.show(&secrets::unlock(context).await?, render::secret_store),
        Command::Desktop(arguments) => desktop::run(context, arguments).await,
        Command::Completions { shell } => crate::completion::print_script(terminal, &shell),
        Command::Service(command) => service::run(context, command).await,
    }
}
