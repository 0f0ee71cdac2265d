//! The fields of a DHCP message that the client reads and writes.

use std::net::Ipv4Addr;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Discover,
    Offer,
    Request,
    Ack,
    Nak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    pub kind: Kind,
    /// The client picks it, and a server's answer repeats it.
    pub exchange: u32,
    pub address: Ipv4Addr,
    /// `None` in a message to every server.
    pub server: Option<Ipv4Addr>,
    pub lease: Option<Duration>,
}

impl Message {
    /// What a server says to it.
    pub fn answer(&self, kind: Kind) -> Self {
        Self {
            kind,
            exchange: self.exchange,
            address: Ipv4Addr::new(192, 0, 2, 7),
            server: Some(Ipv4Addr::new(192, 0, 2, 1)),
            lease: Some(Duration::from_secs(3600)),
        }
    }
}
