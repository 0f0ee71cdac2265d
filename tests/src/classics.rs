//! The usual benchmarks of timed model checkers, as charts. Each has one assertion.

/// Fischer's lock, with the last writer's number in a var. A write takes at most 10 ms, so it is
/// safe if a process waits for more than that.
pub fn fischer(processes: usize, wait_ms: u32) -> String {
    let process = |n| {
        format!(
            "state Process{n} {{
                state Idle{n} {{ on Try{n} if id == 0 => Asking{n}; }}
                state Asking{n} {{ on Write{n} => Waiting{n} do id = {n}; after 10ms => Waiting{n} do id = {n}; }}
                state Waiting{n} {{
                    stopwatch x;
                    on Try{n} if id == 0 => Asking{n};
                    on Enter{n} if x > {wait_ms}ms && id == {n} => Inside{n};
                }}
                state Inside{n} {{ on Leave{n} => Idle{n} do id = 0; }}
            }}\n"
        )
    };
    format!(
        "machine Fischer {{
            var id: 0..={processes};
            assert never in(Inside1) && in(Inside2);
            parallel All {{ {} }}
        }}",
        String::from_iter((1..=processes).map(process))
    )
}

/// The same lock, but each process waits a little longer than the one before, so none is a copy.
pub fn uneven_fischer(processes: usize) -> String {
    (1..=processes).fold(fischer(processes, 10), |text, n| {
        text.replace(
            &format!("Enter{n} if x > 10ms"),
            &format!("Enter{n} if x > {}ms", 9 + n),
        )
    })
}

/// Each station sends for a little longer than the one before, so none is a copy.
pub fn uneven_csma(stations: usize) -> String {
    (1..=stations).fold(csma(stations, 26), |text, n| {
        text.replace(
            &format!("808us => Waiting{n} "),
            &format!("{}us => Waiting{n} ", 807 + n),
        )
    })
}

/// CSMA/CD. The assertion holds if a collision is detected within 26 µs.
pub fn csma(stations: usize, detection_us: u32) -> String {
    let station = |n| {
        let begin = format!("if (in(Idle) || in(Young)) => Sending{n} do raise Begin");
        format!(
            "state Station{n} {{
                state Waiting{n} {{ on Send{n} {begin}; on Send{n} => Retrying{n}; }}
                state Sending{n} {{ after 808us => Waiting{n} do raise End; on Jam => Retrying{n}; }}
                state Retrying{n} {{
                    on Send{n} {begin};
                    on Send{n} | Jam => Retrying{n};
                    after 52us {begin};
                    after 52us => Retrying{n};
                }}
            }}\n"
        )
    };
    format!(
        "machine Wire {{
            internal events {{ Begin, End, Jam }}
            assert never in(Sending1) && in(Sending2) for more than 26us;
            parallel All {{
                state Bus {{
                    state Idle {{ on Begin => Active; }}
                    state Active {{
                        on Begin => Collision;
                        on End => Idle;
                        state Young {{ after 26us => Heard; }}
                        state Heard;
                    }}
                    state Collision {{ on Detect => Idle do raise Jam; after {detection_us}us => Idle do raise Jam; }}
                }}
                {}
            }}
        }}",
        String::from_iter((1..=stations).map(station))
    )
}
