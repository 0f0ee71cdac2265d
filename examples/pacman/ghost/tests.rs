use super::{GhostEvent::*, GhostStateId::*, *};
use crate::level::Level;

/// Blinky, alone on a board.
struct Scene {
    ghost: Ghost,
    body: Body,
    board: Board,
}

impl Scene {
    fn on(level: usize) -> Self {
        let (mut body, mut board) = (Body::new(Name::Blinky), Board::new(Level(level), 0));
        let ghost = Ghost::start(&mut Haunt {
            body: &mut body,
            board: &mut board,
        });
        let mut scene = Self { ghost, body, board };
        scene.advance(0);
        scene
    }

    /// Says whether the ghost reversed.
    fn run<T>(&mut self, call: impl FnOnce(&mut Ghost, &mut Haunt) -> T) -> bool {
        let Self { ghost, body, board } = self;
        call(ghost, &mut Haunt { body, board });
        std::mem::take(&mut body.must_reverse)
    }

    fn advance(&mut self, ticks: u32) -> bool {
        self.run(|ghost, haunt| ghost.advance(ticks, haunt))
    }

    fn send(&mut self, event: GhostEvent) -> bool {
        self.run(|ghost, haunt| ghost.send(event, haunt))
    }
}

#[test]
fn waves_follow_the_levels_table_and_each_change_reverses_the_ghost() {
    let blink = 1.0 / 60.0;
    for (levels, waves) in [
        (&[1][..], [7.0, 20.0, 7.0, 20.0, 5.0, 20.0, 5.0]),
        (&[2, 3, 4], [7.0, 20.0, 7.0, 20.0, 5.0, 1033.0, blink]),
        (&[5, 6, 255], [5.0, 20.0, 5.0, 20.0, 5.0, 1037.0, blink]),
    ] {
        for &level in levels {
            let mut scene = Scene::on(level);
            for (seconds, mode) in waves.into_iter().zip([Scatter, Chase].into_iter().cycle()) {
                assert!(!scene.advance(f64::round(seconds * 60.0) as u32 - 1));
                assert!(scene.ghost.is_in(mode));
                assert!(scene.advance(1));
            }
            assert!(!scene.advance(u32::MAX));
            assert!(scene.ghost.is_in(Chase));
            assert_eq!(scene.ghost.next_deadline(), None);
        }
    }
}

#[test]
fn fright_follows_the_levels_table_and_with_zero_ghosts_only_reverse() {
    let table = [
        6, 5, 4, 3, 2, 5, 2, 2, 1, 5, 2, 1, 1, 3, 1, 1, 0, 1, 0, 0, 0,
    ];
    for (level, seconds) in (1..).zip(table) {
        let mut scene = Scene::on(level);
        assert!(scene.send(Energizer));
        let mut ticks = 0;
        while scene.ghost.is_in(Frightened) {
            scene.advance(1);
            ticks += 1;
        }
        assert_eq!(ticks, seconds * 60, "level {level}");
    }
}

#[test]
fn the_wave_stands_still_during_fright_and_recovering_does_not_reverse() {
    for (seconds, mode, left) in [(3, Scatter, 4), (12, Chase, 15)] {
        let mut scene = Scene::on(1);
        scene.advance(seconds * SECOND);
        scene.send(Energizer);
        assert!(!scene.advance(6 * SECOND));
        assert!(scene.ghost.active().eq([mode, Hunting]));
        assert_eq!(scene.ghost.time_left(mode), Some(left * SECOND));
    }
}

#[test]
fn a_second_energizer_starts_the_fright_over() {
    let mut scene = Scene::on(1);
    scene.send(Energizer);
    scene.advance(5 * SECOND);
    assert!(scene.send(Energizer));
    assert_eq!(scene.ghost.time_left(Fright), Some(6 * SECOND));
}

#[test]
fn an_eaten_ghost_goes_home_and_comes_out_dangerous() {
    let mut scene = Scene::on(1);
    scene.send(Energizer);
    scene.send(Touch);
    assert_eq!(
        (scene.board.score, scene.board.is_player_caught),
        (200, false)
    );
    for _ in 0..SECOND {
        scene.run(|ghost, haunt| ghost.update(haunt));
    }
    assert!(scene.ghost.active().eq([Fright, Hunting]));
    scene.send(Touch);
    assert!(scene.board.is_player_caught);
}

#[test]
fn reversing_takes_the_ghost_back_the_way_it_came() {
    let mut scene = Scene::on(1);
    scene.run(|ghost, haunt| {
        (0..9).for_each(|_| _ = ghost.update(haunt));
        assert_ne!(haunt.body.mover.tile, DOORSTEP);
        haunt.reverse();
        (0..9).for_each(|_| _ = ghost.update(haunt));
    });
    assert_eq!(scene.body.mover.tile, DOORSTEP);
}
