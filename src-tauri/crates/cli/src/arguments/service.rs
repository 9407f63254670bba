//! The commands under `service`.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum ServiceCommand {
    /// Start the service in the background
    Start,
    /// Stop the service and every plugin
    Stop,
    /// Say whether the service is running
    Status,
    /// Run the service in the foreground
    Run {
        /// Start it as a process with no parent or terminal, and return
        #[arg(long, hide = true)]
        detach: bool,
        /// It was started on demand, so finding another service is no failure
        #[arg(long, hide = true)]
        on_demand: bool,
    },
}
