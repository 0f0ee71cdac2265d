use super::*;

struct Bench {
    client: Dhcp,
    socket: Socket,
}

impl Bench {
    /// The client has had an offer.
    fn requesting(pause: Duration) -> Self {
        let mut socket = Socket::default();
        let client = Dhcp::start(Config { pause }, &mut socket);
        let mut bench = Self { client, socket };
        bench.answer(Kind::Offer);
        bench
    }

    fn leased() -> Self {
        let mut bench = Self::requesting(Duration::from_secs(4));
        bench.answer(Kind::Ack);
        bench
    }

    fn last_sent(&self) -> Message {
        *self.socket.sent.last().unwrap()
    }

    fn receive(&mut self, packet: Message) {
        self.client
            .send(DhcpEvent::Packet(&packet), &mut self.socket);
    }

    fn answer(&mut self, kind: Kind) {
        self.receive(self.last_sent().answer(kind));
    }

    fn wait(&mut self, seconds: u64) {
        self.client
            .advance(Duration::from_secs(seconds), &mut self.socket);
    }

    /// The seconds between one request and the next, until the client gives up.
    fn pauses(mut self) -> Vec<u64> {
        let mut pauses = Vec::new();
        while self.client.is_in(DhcpStateId::Requesting) {
            let pause = self.client.next_deadline().unwrap().as_secs();
            self.wait(pause);
            pauses.push(pause);
        }
        pauses
    }
}

#[test]
fn a_junk_packet_does_not_postpone_a_timeout() {
    let mut bench = Bench::requesting(Duration::from_secs(4));
    let ack = bench.last_sent().answer(Kind::Ack);
    bench.wait(3);
    bench.receive(Message {
        exchange: 99,
        ..ack
    });
    bench.receive(Message { lease: None, ..ack });
    bench.receive(Message {
        kind: Kind::Offer,
        ..ack
    });
    assert_eq!(bench.pauses(), [1, 8, 16, 32, 64]);
}

#[test]
fn no_configuration_takes_a_pause_out_of_its_bounds() {
    assert_eq!(Bench::requesting(Duration::ZERO).pauses(), [1; 5]);
    assert_eq!(
        Bench::requesting(Duration::from_secs(900)).pauses(),
        [Dhcp::LONGEST_PAUSE.as_secs(); 5]
    );
}

#[test]
fn an_offer_of_the_broadcast_address_is_passed_over() {
    let mut bench = Bench::leased();
    bench.client.send(DhcpEvent::LinkChanged, &mut bench.socket);
    let offer = bench.last_sent().answer(Kind::Offer);
    bench.receive(Message {
        address: Ipv4Addr::BROADCAST,
        ..offer
    });
    assert!(bench.client.is_in(DhcpStateId::Discovering));
}

#[test]
fn a_lease_is_renewed_at_half_its_length() {
    let mut bench = Bench::leased();
    bench.wait(1800);
    assert!(bench.client.is_in(DhcpStateId::Renewing));
    bench.answer(Kind::Ack);
    assert_eq!(
        bench.client.time_left(DhcpStateId::Leased),
        Some(Duration::from_secs(3600))
    );
}

#[test]
fn a_silent_server_is_passed_over_and_then_the_lease_ends() {
    let mut bench = Bench::leased();
    bench.wait(3149);
    assert!(bench.last_sent().server.is_some());
    bench.wait(1);
    assert_eq!(bench.last_sent().server, None);
    bench.wait(450);
    assert_eq!(bench.last_sent().kind, Kind::Discover);
    assert!(bench.client.leased_data().is_none());
}

#[test]
fn a_refusal_ends_the_lease() {
    let mut bench = Bench::leased();
    bench.wait(1800);
    bench.answer(Kind::Nak);
    assert!(bench.client.is_in(DhcpStateId::Discovering));
}
