/// Aims and fires until the magazine is empty, then reloads.
fragment Attack {
    state Watching { on EnemySeen => Attacking; }
    state Attacking {
        state Aiming {
            after 500ms => Aiming do fire;
            if is_empty => Reloading;
        }
        state Reloading { after 2s => Aiming do reload; }
        on EnemyLost => Watching;
    }
}
