use super::*;
use crate::server::{listen, serve};

#[tokio::test(flavor = "multi_thread")]
async fn more_frames_than_the_machine_can_defer_arrive_in_order_across_a_restart() {
    let [before, after] = crate::deliver_across_a_restart(40).await.unwrap();
    let sent: Vec<_> = (0..40).map(|number| format!("frame {number}")).collect();
    assert_eq!((&before[..], &after[..]), sent.split_at(2));
}

#[tokio::test]
async fn dialling_a_server_that_never_greets_times_out() {
    let (_silent, address) = listen(0).await.unwrap();
    let error = Client::new(address, 1).dial().await.unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::TimedOut);
}

#[tokio::test]
async fn the_link_gives_up_after_its_last_attempt() {
    let (listener, address) = listen(0).await.unwrap();
    let (_sender, frames) = tokio::sync::mpsc::channel(1);
    let link = tokio::spawn(run(Client::new(address, 3), frames));
    for _ in 0..3 {
        drop(listener.accept().await.unwrap());
    }
    let error = link.await.unwrap().unwrap_err();
    assert_eq!(error.to_string(), format!("gave up on {address}"));
}

#[tokio::test]
async fn a_quiet_link_pings_and_so_finds_that_its_server_has_gone() -> Result<(), Failure> {
    let (listener, address) = listen(0).await?;
    let server = tokio::spawn(serve(listener, 1));
    let mut client = Client::new(address, 3);
    let mut link = Link::start(&mut client).await?;
    client.news.push_back(LinkEvent::Dial);
    pass_on_news(&mut link, &mut client).await?;

    let period = Duration::from_secs(30);
    assert_eq!(link.next_deadline(), Some(period));
    link.advance(period, &mut client).await?;
    assert_eq!(server.await??, ["ping"]);
    link.advance(period, &mut client).await?;
    assert!(link.is_in(LinkStateId::BackingOff));
    Ok(())
}
