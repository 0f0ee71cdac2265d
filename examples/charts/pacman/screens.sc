/// The screens. A game exists only while `Playing` does, and is frozen under the pause menu.
pub machine Screens {
    clock 60hz;
    events { Arrow(Direction), Confirm, Pause, Quit }
    hook update();
    view draw(canvas: &mut Canvas);
    action draw_banner(canvas: &mut Canvas, text: &str);
    const LIVES: u8 = 3;
    /// How long a banner shows.
    const BANNER = 2s;

    stack Open {
        state Title {
            during draw do draw_title(canvas);
            on Confirm => Playing;
        }
        state Playing {
            let game: Game;
            var lives: 0..=LIVES = LIVES;
            during draw do draw_game(canvas, &game, lives);

            state Ready {
                during draw do draw_banner(canvas, "READY!");
                after BANNER => Running;
            }
            state Running {
                during update do { game.tick() };
                if game.is_cleared() => Cleared;
                if game.player.is_done() => LifeLost do lives -= 1;
            }
            choice LifeLost {
                if lives > 0 => Ready do { game.regroup() };
                else => GameOver;
            }
            state Cleared {
                during draw do draw_banner(canvas, "CLEARED!");
                after BANNER => Ready do { game.next_level() };
            }
            state GameOver {
                during draw do draw_banner(canvas, "GAME OVER");
                after BANNER + 500ms => Title;
            }

            on Arrow(direction) do { game.steer(direction) };
            on Pause if !in(GameOver) => push Paused;
        }
        overlay state Paused {
            during draw do draw_banner(canvas, "PAUSED  P: go on  Enter: give up");
            on Pause => pop;
            on Confirm => reset Title;
        }
        on Quit => Closed;
    }
    final Closed;

    assert recoverable in(Title);
}
