/// A ghost. It reverses when the wave changes and on taking fright, but never on recovering.
#[statechart(trace)]
pub machine Ghost {
    clock 60hz;
    events { Energizer, Touch }
    hook update();
    /// In one maze.
    const ENERGIZERS: u8 = 4;
    const LONGEST_FRIGHT = 6s;
    const LONGEST_STAY = 6s;

    parallel Haunting {
        // The same in every ghost, so all four change mode together.
        stack Schedule {
            // Suspended during fright, so its timer stands still and its mode is kept.
            state Waves {
                let wave: usize;
                state Scatter {
                    enter do aim_at_corner;
                    after wave_time(wave) => Chase do next(&mut wave), reverse;
                }
                state Chase {
                    enter do aim_at_player;
                    after wave_time(wave) if has_end(wave) => Scatter do next(&mut wave), reverse;
                }
                on Energizer if can_be_frightened => push Fright;
            }
            state Fright {
                var energizers: 1..=ENERGIZERS;
                timer fright after fright_time().min(LONGEST_FRIGHT) => pop;
                on Energizer if energizers < ENERGIZERS do energizers += 1, restart fright;
            }
        }

        state Conduct {
            state AtHome { after time_at_home().min(LONGEST_STAY) => Leaving; }
            state Leaving {
                during update do go_out;
                if is_out => Hunting;
            }
            state Hunting {
                during update do hunt;
                on Energizer if can_be_frightened => Frightened do reverse;
                on Energizer do reverse;
                on Touch do catch_player;
            }
            state Frightened {
                during update do flee;
                if !in(Fright) => Hunting;
                on Energizer do reverse;
                on Touch => Eaten do pay_bounty;
            }
            state Eaten {
                during update do go_home;
                if is_home => Leaving;
            }
        }
    }

    assert never in(Frightened) && in(Waves);
    assert never in(Frightened) for more than ENERGIZERS * LONGEST_FRIGHT;
    assert never in(AtHome) for more than LONGEST_STAY;
    assert recoverable in(Hunting) && in(Waves);
}
