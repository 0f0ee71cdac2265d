//! An async chart on Tokio: a link that outlives a restart of its server, and loses no frame.

mod link;
mod server;

use link::{Client, Failure, Frame};
use std::time::Duration;

#[tokio::main]
async fn main() -> Result<(), Failure> {
    tracing_subscriber::fmt()
        .without_time()
        .with_target(false)
        .init();
    let [before, after] = deliver_across_a_restart(4).await?;
    println!("the first server got {before:?}\nthe second server got {after:?}");
    Ok(())
}

/// Sends `count` frames to a server that goes away after two. Gives what it got in each life.
async fn deliver_across_a_restart(count: usize) -> Result<[Vec<String>; 2], Failure> {
    let (listener, address) = server::listen(0).await?;
    let (sender, frames) = tokio::sync::mpsc::channel(count);
    let link = tokio::spawn(link::run(Client::new(address, 10), frames));
    for number in 0..count {
        sender.send(Frame(number.to_string())).await?;
    }
    drop(sender);

    let before = server::serve(listener, 2).await?;
    tokio::time::sleep(Duration::from_millis(100)).await;
    let (listener, _) = server::listen(address.port()).await?;
    let after = server::serve(listener, usize::MAX).await?;
    link.await??;
    Ok([before, after])
}
