//! Serves a page on which to step through a chart.
//!
//! The page holds a script and posts it whole, so stepping back, replaying a witness and reloading
//! the chart are all "run this script". Of a trace it holds only a place, and is told of the steps
//! around that.

mod controls;
mod description;
mod follow;
mod http;
mod narrative;
mod replay;
mod selection;
mod spelling;
mod succession;
mod timeline;
mod why;
mod workbench;

use crate::io::failure::Failure;
use crate::io::input::Input;
use crate::io::output;
use std::path::Path;
use std::sync::mpsc;
use timeline::Timeline;
use workbench::Workbench;

pub fn serve(input: &Input, port: Option<u16>, trace: Option<&Path>) -> Result<(), Failure> {
    if let Some(folder) = trace.filter(|path| path.is_dir()) {
        let folder = folder.display();
        return Err(Failure::Usage(format!(
            "`{folder}` is a folder; give `--trace` a file"
        )));
    }
    let mut workbench = Workbench::open(input, trace.map(Timeline::open))?;
    // A chart holds tokens, which cannot leave their thread, so the questions come here.
    let (sender, calls) = mpsc::channel();
    let address = http::listen(port, sender)?;
    output::print(format!("http://{address}/\n").as_bytes())?;
    let file = input.file.display();
    let following = trace.map(|path| format!(" and following {}", path.display()));
    output::to_stderr(&format!(
        "simulating {file}{}; Ctrl-C stops\n",
        following.unwrap_or_default()
    ));
    for (question, reply) in calls {
        let json = serde_json::to_string(&workbench.answer(question)).expect("it is plain data");
        // The page may have gone.
        let _ = reply.send(json);
    }
    Ok(())
}
