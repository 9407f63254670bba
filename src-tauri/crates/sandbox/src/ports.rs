//! Where a program shares this computer's network, its ports need no forwarding, and this type has no value.

use std::io;
use std::net::SocketAddr;

#[derive(Clone)]
pub enum Ports {}

impl Ports {
    pub fn closed(&self) -> Vec<u16> {
        match *self {}
    }

    pub fn address_for(&self, _: u16) -> io::Result<SocketAddr> {
        match *self {}
    }

    pub async fn connect(&self, _: u16) -> io::Result<tokio::net::TcpStream> {
        match *self {}
    }
}
