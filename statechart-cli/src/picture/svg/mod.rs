//! Takes a picture and gives SVG or PNG, with no outside tool.

mod block;
mod draw;
mod elk;
mod font;
mod geometry;
mod graph;
mod ladder;
mod layout;
mod legs;
mod level;
mod measure;
mod png;
mod ports;
mod regions;
mod style;
#[cfg(test)]
mod tests;

pub use font::FILES as FONTS;
use layout::Layout;
use statechart_dsl::__private::picture::Picture;
use std::fmt;
pub use style::sheet as style_sheet;

/// The engine recurses as deep as a graph's longest path.
const STACK_BYTES: usize = 256 << 20;

pub fn to_svg(picture: &Picture) -> Result<String, Error> {
    let layout = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let running = thread.spawn_scoped(scope, || Layout::new(picture));
        let running = running.map_err(|cause| Error::Engine(cause.to_string()))?;
        running
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    Ok(draw::draw(picture, &layout))
}

pub fn to_png(picture: &Picture) -> Result<Vec<u8>, Error> {
    png::rasterize(&to_svg(picture)?)
}

#[derive(Debug)]
pub enum Error {
    TooLargeForPng,
    Engine(String),
    Png(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LESS: &str = "show less with `--focus STATE` or `--depth N`";
        match self {
            Self::TooLargeForPng => {
                write!(
                    f,
                    "the picture is too large for a PNG; {LESS}, or write SVG"
                )
            }
            Self::Engine(cause) => {
                write!(
                    f,
                    "the layout engine failed ({cause}); {LESS}, or write DOT"
                )
            }
            Self::Png(cause) => write!(f, "cannot make the PNG ({cause}); write SVG instead"),
        }
    }
}

impl std::error::Error for Error {}
