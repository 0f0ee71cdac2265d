//! The connection state machine of TCP, with two ends that talk through memory. Segments are
//! borrowed, a timer retransmits, and the chart proves that a valid reset is never ignored.

mod control_block;
mod segment;
#[cfg(test)]
mod tests;

use control_block::{ControlBlock, Tcp, TcpEvent, TcpStateId};
use segment::Segment;
use statechart_runtime::Outcome;
use std::time::Duration;

struct End {
    tcp: Tcp,
    block: ControlBlock,
}

impl End {
    /// `first` is its first sequence number.
    fn new(first: u32) -> Self {
        let mut block = ControlBlock::new(first);
        let tcp = Tcp::start(&mut block);
        Self { tcp, block }
    }

    fn send(&mut self, event: TcpEvent<'_>) {
        let outcome = self.tcp.send(event, &mut self.block);
        assert_ne!(outcome, Outcome::Livelock, "a timeout is zero");
    }

    fn wait(&mut self, seconds: u64) {
        let outcome = self
            .tcp
            .advance(Duration::from_secs(seconds), &mut self.block);
        assert_ne!(outcome, Outcome::Livelock, "a timeout is zero");
    }

    fn state(&self) -> &'static str {
        self.tcp.active().next().map_or("", TcpStateId::name)
    }

    /// Hands `peer` all that this end has sent, and describes each segment.
    fn deliver(&mut self, peer: &mut Self) -> Vec<String> {
        let packets = std::mem::take(&mut self.block.outbox);
        let segments = packets.iter().filter_map(|packet| Segment::read(packet));
        segments
            .map(|segment| {
                peer.send(TcpEvent::Arrived(&segment));
                segment.to_string()
            })
            .collect()
    }
}

/// Delivers segments until neither end has any more.
fn exchange(client: &mut End, server: &mut End) -> Vec<String> {
    let mut log = Vec::new();
    while !client.block.outbox.is_empty() || !server.block.outbox.is_empty() {
        log.extend(
            client
                .deliver(server)
                .iter()
                .map(|segment| format!("-> {segment}")),
        );
        log.extend(
            server
                .deliver(client)
                .iter()
                .map(|segment| format!("<- {segment}")),
        );
    }
    log
}

fn main() {
    let (mut client, mut server) = (End::new(100), End::new(300));
    let show = |title: &str, client: &mut End, server: &mut End| {
        let log = exchange(client, server).join("   ");
        println!("{title:14}{:12}{:12}{log}", client.state(), server.state());
    };
    server.send(TcpEvent::Listen);
    client.send(TcpEvent::Connect);
    show("connect", &mut client, &mut server);
    client.send(TcpEvent::Send(b"hello"));
    client.block.outbox.clear();
    show("text is lost", &mut client, &mut server);
    client.wait(1);
    show("a second on", &mut client, &mut server);
    client.send(TcpEvent::Close);
    show("client closes", &mut client, &mut server);
    server.send(TcpEvent::Close);
    show("server closes", &mut client, &mut server);
    println!(
        "the server got \"{}\"; fault: {:?}",
        server.block.received.escape_ascii(),
        server.block.fault
    );
}
