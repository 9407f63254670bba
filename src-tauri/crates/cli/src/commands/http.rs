//! `http`.

use std::process::ExitCode;

use plugyard_api::methods::{AddEndpointClient, GetEndpoint, RemoveEndpointClient, SetEndpoint};
use plugyard_api::{EndpointClient, Result, SwitchEndpoint};

use super::Context;
use crate::arguments::HttpCommand;
use crate::render;

pub async fn run(context: &Context, command: HttpCommand) -> Result<ExitCode> {
    let endpoint = match command {
        HttpCommand::On { port } => context.call::<SetEndpoint>(&SwitchEndpoint { on: true, port }).await?,
        HttpCommand::Off => context.call::<SetEndpoint>(&SwitchEndpoint { on: false, port: None }).await?,
        HttpCommand::Status => context.get::<GetEndpoint>().await?,
        HttpCommand::Remove { name } => context.call_on::<RemoveEndpointClient>(&name).await?,
        HttpCommand::Add { name, scope } => {
            let client = EndpointClient { name, scope: scope.into() };
            return context.show::<AddEndpointClient>(&client, render::token).await;
        }
    };
    context.terminal.show(&endpoint, render::endpoint)
}
