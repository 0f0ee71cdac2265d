/// A Pac-Man ghost. It reverses on every change of mode, except on recovering from fright.
machine Ghost {
    clock 60hz;
    events { Energizer, Caught, ReachedHouse }

    stack Modes {
        // Suspended, so with its wave timer frozen, while the ghost is frightened or eaten.
        state Hunting {
            state Scatter { after 7s => Chase do reverse; }
            state Chase { after 20s => Scatter do reverse; }
            on Energizer => push Frightened do reverse;
        }
        state Frightened {
            after fright_time() => pop;
            on Energizer => Frightened do reverse;
            on Caught => Eaten;
        }
        state Eaten { on ReachedHouse => pop; }
    }

    assert recoverable in(Hunting);
}
