/// Pac-Man, for one life.
pub machine Player {
    clock 60hz;
    events { Steer(Direction), Caught }
    hook update();

    state Alive {
        /// The turn to take as soon as the maze allows.
        let wanted: Direction = Direction::Left;
        on Steer(direction) do { *wanted = direction };
        during update do walk(wanted);

        state MouthOpen { after 10 ticks => MouthShut; }
        state MouthShut { after 6 ticks => MouthOpen; }

        on Caught => Dying;
    }
    state Dying { after 1s => Dead; }
    final Dead;
}
