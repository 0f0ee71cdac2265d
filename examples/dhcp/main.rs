//! The DHCP client of `charts/dhcp.sc`: guards that parse a packet and bind what it holds, and a
//! deadline that is proved although the times come from configuration.

mod message;
#[cfg(test)]
mod tests;

use message::{Kind, Message};
use std::net::Ipv4Addr;
use std::time::Duration;

statechart_runtime::include_chart!("dhcp");

pub struct Config {
    /// Before the first repeat of a message.
    pub pause: Duration,
}

pub struct Offer {
    address: Ipv4Addr,
    server: Ipv4Addr,
}

pub struct Lease {
    offer: Offer,
    length: Duration,
}

#[derive(Default)]
struct Socket {
    exchange: u32,
    sent: Vec<Message>,
}

impl Socket {
    fn send(&mut self, kind: Kind, address: Ipv4Addr, server: Option<Ipv4Addr>) {
        self.sent.push(Message {
            kind,
            exchange: self.exchange,
            address,
            server,
            lease: None,
        });
    }

    fn is_answer(&self, packet: &Message, kind: Kind) -> bool {
        packet.kind == kind && packet.exchange == self.exchange
    }

    fn parse(&self, packet: &Message, kind: Kind) -> Option<Offer> {
        let server = packet.server.filter(|_| self.is_answer(packet, kind))?;
        Some(Offer {
            address: packet.address,
            server,
        })
    }
}

impl DhcpActions for Socket {
    fn parse_offer(&self, packet: &Message) -> Option<Offer> {
        self.parse(packet, Kind::Offer)
    }
    fn parse_ack(&self, packet: &Message) -> Option<Lease> {
        Some(Lease {
            offer: self.parse(packet, Kind::Ack)?,
            length: packet.lease?,
        })
    }
    fn is_refusal(&self, packet: &Message) -> bool {
        self.is_answer(packet, Kind::Nak)
    }

    fn begin_exchange(&mut self) {
        self.exchange += 1;
    }
    fn discover(&mut self) {
        self.send(Kind::Discover, Ipv4Addr::UNSPECIFIED, None);
    }
    fn request(&mut self, offer: &Offer) {
        self.send(Kind::Request, offer.address, Some(offer.server));
    }
    fn renew(&mut self, lease: &Lease) {
        self.request(&lease.offer);
    }
    fn rebind(&mut self, lease: &Lease) {
        self.send(Kind::Request, lease.offer.address, None);
    }
}

/// Plays a server that misses every other message.
fn main() {
    let mut socket = Socket::default();
    let mut client = Dhcp::start(
        Config {
            pause: Duration::from_secs(4),
        },
        &mut socket,
    );
    let (mut now, mut is_heard) = (Duration::ZERO, true);
    while now < Duration::from_secs(3600) {
        while let Some(message) = socket.sent.pop() {
            is_heard = !is_heard;
            let fate = if is_heard { "answered" } else { "lost" };
            println!("{:4} s  {:?}, {fate}", now.as_secs(), message.kind);
            if is_heard {
                let kind = if message.kind == Kind::Discover {
                    Kind::Offer
                } else {
                    Kind::Ack
                };
                client.send(DhcpEvent::Packet(&message.answer(kind)), &mut socket);
            }
        }
        let wait = client.next_deadline().expect("every state has a timer");
        client.advance(wait, &mut socket);
        now += wait;
    }
    if let Some(data) = client.leased_data() {
        println!("The address is {}.", data.lease.offer.address);
    }
}
