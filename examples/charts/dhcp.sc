/// A DHCP client, after section 4.4 of RFC 2131. It takes the first offer, and does not probe the address.
pub machine Dhcp(config: Config) {
    events<'a> { Packet(&'a Message), LinkChanged }
    internal events { Silence }
    guard parse_offer(packet: &Message) -> Option<Offer>;
    guard parse_ack(packet: &Message) -> Option<Lease>;
    const RETRIES: u8 = 4;
    const LONGEST_PAUSE = 64s;

    // Whatever the configuration says, and whatever arrives.
    assert never in(Requesting) for more than (RETRIES + 1) * LONGEST_PAUSE;
    assert handled Silence;
    assert recoverable in(Leased);

    on LinkChanged => Discovering;

    state Discovering {
        enter do begin_exchange, discover;
        every config.pause.clamp(1s, LONGEST_PAUSE) do discover;
        on Packet(p) if !p.address.is_broadcast() && let Some(offer) = parse_offer(p)
            => Requesting(offer);
    }
    state Requesting(offer: Offer) {
        var retries: 0..=RETRIES;
        enter do request(&offer);
        on Packet(p) if let Some(lease) = parse_ack(p) => Leased(lease);
        on Packet(p) if is_refusal(p) => Discovering;
        timer resend after (config.pause * (1 << retries)).clamp(1s, LONGEST_PAUSE)
            do raise Silence;
        on Silence if retries < RETRIES do retries += 1, request(&offer), restart resend;
        on Silence => Discovering;
    }
    state Leased(lease: Lease) {
        after lease.length => Discovering;

        state Bound { after lease.length / 2 => Extending; }
        state Extending {
            enter do begin_exchange;
            on Packet(p) if let Some(renewed) = parse_ack(p) => Leased(renewed);
            on Packet(p) if is_refusal(p) => Discovering;

            /// Asks the server that gave the lease.
            state Renewing {
                enter do renew(&lease);
                every LONGEST_PAUSE do renew(&lease);
                after lease.length * 3 / 8 => Rebinding;
            }
            /// Asks any server.
            state Rebinding {
                enter do rebind(&lease);
                every LONGEST_PAUSE do rebind(&lease);
            }
        }
    }
}
