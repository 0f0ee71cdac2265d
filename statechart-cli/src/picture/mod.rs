//! Takes the compiler's [`Picture`] of a machine, and gives it in each format.

mod shading;
mod svg;
mod uml;

pub use shading::shade;
pub use svg::{Error, FONTS, style_sheet, to_svg};
pub use uml::MOST_MERMAID_CHARACTERS;

use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::check::Reachability;
use statechart_dsl::__private::passes::Machine;
use statechart_dsl::__private::picture::{Picture, View, to_dot};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Dot,
    Svg,
    Png,
    Mermaid,
    Plantuml,
}

impl Format {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "dot" | "gv" => Self::Dot,
            "svg" => Self::Svg,
            "png" => Self::Png,
            "mmd" | "mermaid" => Self::Mermaid,
            "puml" | "plantuml" | "pu" => Self::Plantuml,
            _ => return None,
        })
    }

    pub fn write(self, picture: &Picture, chart: &Chart) -> Result<Vec<u8>, Error> {
        Ok(match self {
            Self::Dot => to_dot(picture).into_bytes(),
            Self::Svg => to_svg(picture)?.into_bytes(),
            Self::Png => svg::to_png(picture)?,
            Self::Mermaid => uml::to_mermaid(picture, chart).into_bytes(),
            Self::Plantuml => uml::to_plantuml(picture, chart).into_bytes(),
        })
    }
}

/// With the states that no run enters in grey.
pub fn of(Machine { chart, plan, .. }: &Machine, view: View) -> Picture {
    let unreachable = Reachability::at_a_glance(chart, plan)
        .unreachable()
        .collect();
    Picture::new(
        chart,
        &View {
            unreachable,
            ..view
        },
    )
}
