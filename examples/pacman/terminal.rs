//! The game loop: keys in, frames out.

use crate::canvas::Canvas;
use crate::level::SECOND;
use crate::maze::Direction;
use crate::screens::{Screens, ScreensEvent};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Print, ResetColor, SetForegroundColor};
use crossterm::{cursor, execute, queue, terminal};
use std::io::{self, Write};
use std::time::{Duration, Instant};

pub fn play() -> io::Result<()> {
    // Restore first, or the panic's message is lost with the alternate screen.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _ = restore();
        report(panic);
    }));
    terminal::enable_raw_mode()?;
    let result = run();
    result.and(restore())
}

fn restore() -> io::Result<()> {
    terminal::disable_raw_mode()?;
    execute!(
        io::stdout(),
        ResetColor,
        cursor::Show,
        terminal::EnableLineWrap,
        terminal::LeaveAlternateScreen
    )
}

fn run() -> io::Result<()> {
    execute!(
        io::stdout(),
        terminal::EnterAlternateScreen,
        terminal::DisableLineWrap,
        cursor::Hide
    )?;
    let mut screens = Screens::start(&mut ());
    let (mut shown, mut next_frame) = (None, Instant::now());
    while !screens.is_done() {
        if event::poll(next_frame.saturating_duration_since(Instant::now()))? {
            match event::read()? {
                Event::Key(key) if !key.is_release() => {
                    if let Some(event) = meaning(key) {
                        screens.send(event, &mut ());
                    }
                }
                Event::Resize(..) => shown = None,
                _ => {}
            }
            continue;
        }
        // After a stall, go on from now instead of racing to catch up.
        next_frame = Instant::now().max(next_frame + Duration::from_secs(1) / SECOND);
        screens.tick();
        let picture = screens.picture();
        if shown.as_ref() != Some(&picture) {
            show(&picture)?;
            shown = Some(picture);
        }
    }
    Ok(())
}

fn meaning(key: KeyEvent) -> Option<ScreensEvent> {
    Some(match key.code {
        KeyCode::Up | KeyCode::Char('w') => ScreensEvent::Arrow(Direction::Up),
        KeyCode::Left | KeyCode::Char('a') => ScreensEvent::Arrow(Direction::Left),
        KeyCode::Down | KeyCode::Char('s') => ScreensEvent::Arrow(Direction::Down),
        KeyCode::Right | KeyCode::Char('d') => ScreensEvent::Arrow(Direction::Right),
        KeyCode::Enter => ScreensEvent::Confirm,
        KeyCode::Esc | KeyCode::Char('p' | 'P') => ScreensEvent::Pause,
        KeyCode::Char('q' | 'Q') => ScreensEvent::Quit,
        KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => ScreensEvent::Quit,
        _ => return None,
    })
}

fn show(picture: &Canvas) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout());
    for (y, row) in (0..).zip(&picture.rows) {
        queue!(out, cursor::MoveTo(0, y))?;
        for run in row.chunk_by(|a, b| a.1 == b.1) {
            let text: String = run.iter().map(|cell| cell.0).collect();
            queue!(out, SetForegroundColor(run[0].1), Print(text))?;
        }
    }
    out.flush()
}
