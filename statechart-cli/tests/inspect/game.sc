machine Game {
    events { Start, Pause, Key(Key), Hit { damage: u32 }, Save, Quit }
    error Fault;
    hook update();

    stack Screens {
        state Playing {
            during update do step;
            state Walking { on Key(Key::Shift) if has_stamina => Running do puff; }
            state Running { after 3s => Walking do rest; }
            state Stunned { defer Save; after stun_time() => Walking; }
            on Hit { damage } => Stunned do hurt(damage);
            on Save do write()?;
            on Pause => push Paused;
        }
        overlay state Paused { on Start => pop; }
        on Quit => Stuck;
    }
    state Stuck;
}

machine Lamp {
    clock 60hz;
    state Off { after 30 ticks => On; }
    state On { on Flip => Off; }
}
