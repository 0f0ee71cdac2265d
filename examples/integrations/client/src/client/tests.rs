//! On Tokio's paused clock, and each inside `tokio::spawn`.

use super::*;
use statechart_runtime::driver::{Drive, Driver, End, TokioClock, no_events};
use std::pin::Pin;
use std::time::Duration;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::{Instant, sleep, timeout};

type Dial = Pin<Box<dyn Future<Output = io::Result<Socket>> + Send>>;

/// Tells when a try is dropped.
struct Try(usize, Instant, UnboundedSender<String>);

impl Drop for Try {
    fn drop(&mut self) {
        _ = self
            .2
            .send(format!("try {} ends at {:?}", self.0, self.1.elapsed()));
    }
}

/// A session whose tries fail after these seconds, in turn.
fn session(
    seconds: &'static [u64],
) -> (
    Session<impl FnMut() -> Dial + Send>,
    UnboundedReceiver<String>,
) {
    let ((news, lines), began, mut tries) =
        (unbounded_channel(), Instant::now(), (1..).zip(seconds));
    let sender = news.clone();
    let dial = move || -> Dial {
        let (number, &seconds) = tries.next().unwrap();
        let (watched, wait) = (
            Try(number, began, sender.clone()),
            sleep(Duration::from_secs(seconds)),
        );
        Box::pin(async move {
            wait.await;
            drop(watched);
            Err(io::Error::other(format!("refused {number}")))
        })
    };
    (Session { dial, news }, lines)
}

fn story(mut lines: UnboundedReceiver<String>) -> String {
    Vec::from_iter(std::iter::from_fn(|| lines.try_recv().ok())).join(", ")
}

async fn run_to_the_end(seconds: &'static [u64], quit_after: u64) -> String {
    let ((mut session, lines), (orders, events)) = (session(seconds), unbounded_channel());
    let client = tokio::spawn(async move {
        let driver = &mut Driver::new(TokioClock::default());
        Client::start(&mut session)
            .drive(driver, events, &mut session)
            .await
            .ok()
    });
    sleep(Duration::from_secs(quit_after)).await;
    _ = orders.send(ClientEvent::Quit);
    assert_eq!(client.await.unwrap(), Some(End::Done));
    story(lines)
}

#[tokio::test(start_paused = true)]
async fn a_dial_that_hangs_is_dropped_at_five_seconds_and_the_third_is_the_last() {
    assert_eq!(
        run_to_the_end(&[999, 999, 999], 60).await,
        "Dialling, Waiting, try 1 ends at 5s, Dialling, Waiting, try 2 ends at 12s, Dialling, Waiting, Stopped, try 3 ends at 19s"
    );
}

#[tokio::test(start_paused = true)]
async fn a_timeout_beats_a_result_of_the_same_instant() {
    assert_eq!(
        run_to_the_end(&[5], 6).await,
        "Dialling, try 1 ends at 5s, Waiting, Stopped"
    );
    assert_eq!(
        run_to_the_end(&[4], 5).await,
        "Dialling, try 1 ends at 4s, refused 1, Waiting, Stopped"
    );
}

#[tokio::test(start_paused = true)]
async fn the_late_result_of_an_earlier_try_never_arrives() {
    assert_eq!(
        run_to_the_end(&[8, 3], 11).await,
        "Dialling, Waiting, try 1 ends at 5s, Dialling, try 2 ends at 10s, refused 2, Waiting, Stopped"
    );
}

#[tokio::test(start_paused = true)]
async fn quit_is_heard_during_a_dial() {
    assert_eq!(
        run_to_the_end(&[999], 1).await,
        "Dialling, Stopped, try 1 ends at 1s"
    );
}

#[tokio::test(start_paused = true)]
async fn a_drive_that_is_dropped_and_begun_again_dials_afresh_within_the_same_timeout() {
    let (mut session, lines) = session(&[999, 999]);
    let client = tokio::spawn(async move {
        let (mut client, mut driver) = (
            Client::start(&mut session),
            Driver::new(TokioClock::default()),
        );
        for _ in 0..2 {
            let drive = client.drive(&mut driver, no_events(), &mut session);
            assert!(timeout(Duration::from_secs(3), drive).await.is_err());
        }
        (client.state(), client.tries())
    });
    assert_eq!(client.await.unwrap(), (ClientState::Waiting, 1));
    assert_eq!(
        story(lines),
        "Dialling, try 1 ends at 3s, Waiting, try 2 ends at 5s"
    );
}

#[tokio::test(start_paused = true)]
async fn a_test_can_start_in_the_middle_but_not_online_without_a_socket() {
    let (mut session, _) = session(&[]);
    let waiting = Client::start_in(&[ClientStateId::Waiting], &mut session).unwrap();
    assert_eq!(waiting.next_deadline(), Some(Duration::from_secs(2)));
    assert!(Client::start_in(&[ClientStateId::Online], &mut session).is_err());
}
