//! `http`.

use std::process::ExitCode;

use plugyard_api::methods::{AddEndpointClient, GetEndpoint, RemoveEndpointClient, SetEndpoint};
use plugyard_api::{Empty, EndpointClient, Named, Result, SwitchEndpoint};

use super::Context;
use crate::arguments::HttpCommand;
use crate::render;

pub async fn run(context: &Context, command: HttpCommand) -> Result<ExitCode> {
    let endpoint = match command {
        HttpCommand::On { port } => context.call::<SetEndpoint>(&SwitchEndpoint { on: true, port }).await?,
        HttpCommand::Off => context.call::<SetEndpoint>(&SwitchEndpoint { on: false, port: None }).await?,
        HttpCommand::Status => context.call::<GetEndpoint>(&Empty {}).await?,
        HttpCommand::Remove { name } => context.call::<RemoveEndpointClient>(&Named { name }).await?,
        HttpCommand::Add { name, scope } => {
            let issued =
                context.call::<AddEndpointClient>(&EndpointClient { name, scope: scope.into() }).await?;
            return context.terminal.show(&issued, render::token);
        }
    };
    context.terminal.show(&endpoint, render::endpoint)
}
