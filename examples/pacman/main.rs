//! Pac-Man in the terminal. The screens, the ghosts and the player are the charts in
//! `charts/pacman`; the Rust here is what their actions do.

mod canvas;
mod demo;
mod game;
mod ghost;
mod level;
mod maze;
mod player;
mod screens;
mod terminal;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    if let Some(at) = arguments.windows(2).position(|pair| pair[0] == "--trace") {
        let path = arguments.remove(at + 1);
        arguments.remove(at);
        if let Err(error) = statechart_runtime::trace::to_file(&path) {
            eprintln!("error: cannot write {}: {error}", path.display());
            return ExitCode::from(2);
        }
    }
    let result = match &arguments[..] {
        [] if io::stdout().is_terminal() => terminal::play(),
        [flag] if flag == "--demo" => demo::play(&mut io::stdout()),
        _ => {
            eprintln!("Run it in a terminal to play, or with --demo to have it play itself.");
            eprintln!("--trace FILE records the ghosts, for `statechart serve --trace`.");
            return ExitCode::from(2);
        }
    };
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
