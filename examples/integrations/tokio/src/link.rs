//! The link chart's actions over TCP, and its drive.

use statechart_runtime::Step;
use statechart_runtime::driver::{Drive, Driver, End, TokioClock, from_fn};
use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::mpsc::Receiver;
use tokio::sync::watch;
use tokio::time::timeout;

pub type Socket = BufReader<TcpStream>;
pub type LinkError = io::Error;

/// A line of text, without its line break.
pub struct Frame(pub String);

statechart_runtime::include_chart!("link");

/// How long the server may take to answer.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Client {
    address: SocketAddr,
    attempts: u32,
    failures: u32,
    /// A frame that the server may not have got. It goes first on the next connection.
    unanswered: Option<Frame>,
    /// Events that actions have for the machine.
    news: VecDeque<LinkEvent>,
}

impl Client {
    /// It gives up after `attempts` failures in a row.
    pub fn new(address: SocketAddr, attempts: u32) -> Self {
        Self {
            address,
            attempts,
            failures: 0,
            unanswered: None,
            news: VecDeque::new(),
        }
    }
}

impl LinkActions for Client {
    async fn dial(&mut self) -> io::Result<()> {
        // Nothing interrupts an awaited action, so it sets its own limit.
        let stream = timeout(PATIENCE, TcpStream::connect(self.address)).await??;
        let mut socket = BufReader::new(stream);
        expect(&mut socket, "hello\n").await?;
        if let Some(frame) = self.unanswered.take() {
            self.write(&mut socket, frame).await?;
        }
        self.failures = 0;
        self.news
            .extend([LinkEvent::Accepted(socket), LinkEvent::Verified]);
        Ok(())
    }

    async fn write(&mut self, socket: &mut Socket, frame: Frame) -> io::Result<()> {
        let result = request(socket, &format!("frame {}\n", frame.0)).await;
        result.inspect_err(|_| self.unanswered = Some(frame))
    }

    async fn ping(&mut self, socket: &mut Socket) -> io::Result<()> {
        request(socket, "ping\n").await
    }

    fn report(&mut self, cause: io::Error) {
        tracing::warn!("{cause}");
        self.failures += 1;
    }

    fn has_attempts_left(&self) -> bool {
        self.failures < self.attempts
    }

    fn backoff(&self) -> Duration {
        Duration::from_millis(25) * (1 << self.failures.min(6))
    }

    fn observe(&mut self, step: Step<LinkStateId, LinkEventId>) {
        tracing::info!("{step}");
    }
}

async fn request(socket: &mut Socket, line: &str) -> io::Result<()> {
    timeout(PATIENCE, socket.write_all(line.as_bytes())).await??;
    expect(socket, "ok\n").await
}

async fn expect(socket: &mut Socket, wanted: &str) -> io::Result<()> {
    let mut line = String::new();
    match timeout(PATIENCE, socket.take(64).read_line(&mut line)).await?? {
        0 => Err(io::Error::other("the server hung up")),
        _ if line == wanted => Ok(()),
        _ => Err(io::Error::other(format!("the server said {line:?}"))),
    }
}

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Delivers `frames` in order, each at least once, and then hangs up.
pub async fn run(mut client: Client, mut frames: Receiver<Frame>) -> Result<(), Failure> {
    let (online, mut is_online) = watch::channel(false);
    // Frames wait in their channel while the link is down, and so does hanging up.
    let events = from_fn(async move || {
        let event = frames
            .recv()
            .await
            .map_or(LinkEvent::HangUp, LinkEvent::Send);
        is_online.wait_for(|&is_online| is_online).await.ok()?;
        Some(event)
    });
    let between = async move |link: &mut Link, client: &mut Client| {
        if let Err(failure) = pass_on_news(link, client).await {
            return ControlFlow::Break(failure);
        }
        online.send_replace(link.is_in(LinkStateId::Online));
        ControlFlow::Continue(())
    };

    let mut link = Link::start(&mut client).await?;
    client.news.push_back(LinkEvent::Dial);
    let driver = &mut Driver::new(TokioClock::default());
    match link
        .drive_with(driver, events, &mut client, between)
        .await?
    {
        End::Done => Ok(()),
        End::Stopped(failure) => Err(failure),
        other => Err(format!("the link stopped: {other:?}").into()),
    }
}

async fn pass_on_news(link: &mut Link, client: &mut Client) -> Result<(), Failure> {
    while let Some(news) = client.news.pop_front() {
        link.send(news, client).await?;
    }
    if link.is_in(LinkStateId::Idle) {
        return Err(format!("gave up on {}", client.address).into());
    }
    Ok(())
}

#[cfg(test)]
mod tests;
