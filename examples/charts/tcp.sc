/// One end of a TCP connection, after section 3.10 of RFC 9293, with the challenge ACKs of RFC 5961.
/// It drops segments that are out of order, and has no flow control, urgent data or security check.
pub machine Tcp {
    events<'a> { Listen, Connect, Send(&'a [u8]), Close, Arrived(&'a Segment<'a>) }
    internal events { Sent, Expired, Acked, AllAcked, Fin }
    action report(fault: Fault);
    const RETRIES: u8 = 5;
    /// The longest life of a segment.
    const LIFETIME = 2min;
    var is_passive: bool;

    // A valid reset is never ignored, whichever state takes the other segments.
    assert on Arrived(seg) if in(Connected) && seg.rst && is_next(seg)
        => in(Closed) || in(Listening);
    assert on Arrived(seg) if in(SynSent) && seg.rst && acks_new(seg) => in(Closed);
    assert recoverable in(Closed);

    state Closed {
        enter do forget;
        on Listen => Listening;
        on Connect => SynSent do is_passive = false, send_syn;
        on Arrived(seg) if !seg.rst do refuse(seg);
    }
    state Listening {
        enter do is_passive = true, forget;
        on Close => Closed;
        on Arrived(seg) if seg.rst;
        on Arrived(seg) if seg.ack do refuse(seg);
        on Arrived(seg) if seg.syn => SynReceived do synchronize(seg), send_syn;
    }
    state Active {
        // The timer runs while anything is unacknowledged, and doubles each time that it expires.
        var is_timing: bool = true;
        var retries: 0..=RETRIES;
        timer resend after timeout(retries) do raise Expired;
        on Expired if retries < RETRIES do retries += 1, retransmit, restart resend;
        on Expired => Closed do report(Fault::TimedOut);
        on Sent if !is_timing do is_timing = true, restart resend;
        on Acked if is_all_acked do retries = 0, is_timing = false, stop resend, raise AllAcked;
        on Acked do retries = 0, restart resend;

        state SynSent {
            on Close => Closed;
            on Arrived(seg) if seg.rst && acks_new(seg) => Closed do report(Fault::Refused);
            on Arrived(seg) if seg.rst;
            on Arrived(seg) if seg.ack && !acks_new(seg) do refuse(seg);
            on Arrived(seg) if seg.syn && seg.ack => Established
                do synchronize(seg), take_ack(seg), send_ack, raise Acked;
            on Arrived(seg) if seg.syn => SynReceived do synchronize(seg), retransmit;
        }
        state Connected {
            // No state inside gets a segment that fails one of these checks.
            first on Arrived(seg)
                if (seg.rst || seg.syn) && is_next(seg) && in(SynReceived) && is_passive
                => Listening;
            first on Arrived(seg) if seg.rst && is_next(seg) => Closed do report(Fault::Reset);
            first on Arrived(seg) if seg.rst && !is_in_window(seg);
            first on Arrived(seg) if seg.rst || seg.syn do send_ack;
            first on Arrived(seg) if seg.fin && in(TimeWait) => TimeWait do send_ack;
            first on Arrived(seg) if !is_next(seg) do send_ack;
            first on Arrived(seg) if !seg.ack;

            on Arrived(seg) if acks_unsent(seg) do send_ack;
            on Arrived(seg) if acks_new(seg) && seg.fin
                do take_ack(seg), take_text(seg), raise Acked, raise Fin;
            on Arrived(seg) if acks_new(seg) do take_ack(seg), take_text(seg), raise Acked;
            on Arrived(seg) if seg.fin do take_text(seg), raise Fin;
            on Arrived(seg) do take_text(seg);

            state SynReceived {
                on Arrived(seg) if !acks_new(seg) do refuse(seg);
                on AllAcked => Established;
                on Fin => CloseWait;
                on Close => FinWait1 do send_fin;
            }
            state Established {
                on Send(data) do send_text(data), raise Sent;
                on Close => FinWait1 do send_fin, raise Sent;
                on Fin => CloseWait;
            }
            state FinWait1 { on AllAcked => FinWait2; on Fin => Closing; }
            state FinWait2 { on Fin => TimeWait; }
            state Closing { on AllAcked => TimeWait; }
            state TimeWait { after 2 * LIFETIME => Closed; }
            state CloseWait {
                on Send(data) do send_text(data), raise Sent;
                on Close => LastAck do send_fin, raise Sent;
            }
            state LastAck { on AllAcked => Closed; }
        }
    }
}
