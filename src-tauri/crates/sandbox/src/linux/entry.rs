//! The first process inside a sandbox. It becomes the program, so nothing of the owner's stays in there.

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;

use rustix::net::{AddressFamily, SocketFlags, SocketType};
use serde::{Deserialize, Serialize};

use super::channel::Inside;
use super::restrict::{self, Rule};
use super::{GATE, system_calls};
use crate::Program;

#[derive(Serialize, Deserialize)]
pub(super) struct Orders {
    pub program: Program,
    pub confinement: Confinement,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Confinement {
    Namespaces { steering: bool },
    Landlock(Vec<Rule>),
}

/// Its last argument is the number of its socket to the owner. Returns only if the program cannot start.
pub fn run_entry() -> io::Result<Infallible> {
    let number = std::env::args().nth(2).and_then(|number| number.parse().ok());
    let channel = Inside(system_calls::adopt_inherited(number.ok_or(io::ErrorKind::InvalidInput)?)?.into());
    let Orders { program, confinement } = channel.receive_orders()?;
    rustix::thread::set_no_new_privs(true)?;
    match confinement {
        Confinement::Namespaces { steering } => {
            let gate = TcpListener::bind(GATE)?;
            if steering {
                let resolver = rustix::net::socket_with(
                    AddressFamily::INET,
                    SocketType::DGRAM,
                    SocketFlags::CLOEXEC,
                    None,
                )?;
                let notifications = system_calls::notify_on_connect()?;
                channel.hand_over(&[gate.as_fd(), resolver.as_fd(), notifications.as_fd()])?;
            } else {
                channel.hand_over(&[gate.as_fd()])?;
            }
            restrict::outside_sockets()?;
        }
        Confinement::Landlock(rules) => {
            drop(channel);
            restrict::drop_capabilities()?;
            restrict::files(&rules)?;
            for filter in restrict::filters(false)? {
                seccompiler::apply_filter(&filter).map_err(io::Error::other)?;
            }
        }
    }
    system_calls::prepare_for_program();
    let error = program.command().as_std_mut().exec();
    let (name, folder) = (program.argv.first().map_or("", String::as_str), program.cwd.display());
    Err(io::Error::new(error.kind(), format!("{name} could not be started in {folder}: {error}")))
}
