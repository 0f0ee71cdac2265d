//! A chart with a task, on Tokio: a client that dials with a timeout, logs in, and gives up after three tries.

mod client;
mod server;

use client::{Client, ClientEvent, Session, connect};
use statechart_runtime::driver::{Drive, Driver, TokioClock};
use std::error::Error;
use tokio::sync::mpsc::unbounded_channel;
use tokio::time::Instant;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let (began, greetings) = (Instant::now(), &["", "busy\n", "welcome 42\n"]);
    let heard = visit(greetings, |line| {
        println!("{:4.1} s  {line}", began.elapsed().as_secs_f32())
    })
    .await?;
    println!("the server heard {heard:?}");
    Ok(())
}

/// Runs the client against a server with these greetings, and quits once it is online.
async fn visit(
    greetings: &'static [&'static str],
    mut show: impl FnMut(&str),
) -> Result<Vec<String>, Box<dyn Error>> {
    let (address, server) = server::start(greetings).await?;
    let ((orders, events), (news, mut lines)) = (unbounded_channel(), unbounded_channel());
    let mut session = Session {
        dial: move || connect(address),
        news,
    };
    let client = tokio::spawn(async move {
        let mut client = Client::start(&mut session);
        let mut driver = Driver::new(TokioClock::default());
        client
            .drive(&mut driver, events, &mut session)
            .await
            .is_ok()
    });
    while let Some(line) = lines.recv().await {
        show(&line);
        if line == "Online" {
            orders.send(ClientEvent::Quit)?;
        }
    }
    assert!(client.await?, "no call of this chart can fail");
    Ok(server.await??)
}

#[tokio::test(flavor = "multi_thread")]
async fn it_logs_in_to_a_real_server_at_the_second_try() {
    let mut lines = Vec::new();
    let heard = visit(&["busy\n", "welcome 7\n"], |line| {
        lines.push(line.to_owned())
    })
    .await
    .unwrap();
    assert_eq!(
        lines.join(", "),
        r#"Dialling, Greeting, the server said "busy", Waiting, Dialling, Greeting, Online, Stopped"#
    );
    assert_eq!(heard, ["", "login 7\n"]);
}
