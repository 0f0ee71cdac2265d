/// Aims and fires until the magazine is empty, then reloads.
fragment Attack(magazine) {
    const AIM = 500ms;
    const RELOAD = 2s;
    var rounds: 0..=magazine = magazine;

    state Watching { on EnemySeen => Attacking; }
    state Attacking {
        state Aiming {
            after AIM => Aiming do fire, rounds -= 1;
            if rounds == 0 => Reloading;
        }
        state Reloading { after RELOAD => Aiming do rounds = magazine; }
        on EnemyLost => Watching;
    }
}
