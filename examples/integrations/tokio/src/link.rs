//! The link chart's actions over TCP, and the task that drives it.

use statechart_runtime::{Error, Step};
use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::mpsc::Receiver;
use tokio::time::{Instant, sleep, timeout};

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
    let mut link = Link::start(&mut client).await?;
    let mut next = Some(LinkEvent::Dial);
    while !link.is_done() {
        while let Some(news) = client.news.pop_front() {
            link.send(news, &mut client).await?;
        }

        // Hanging up while offline would drop the deferred frames.
        let is_online = link.is_in(LinkStateId::Online);
        if let Some(event) = next.take_if(|it| is_online || !matches!(it, LinkEvent::HangUp)) {
            match link.send(event, &mut client).await {
                Ok(_) => continue,
                Err(Error::Full(event)) => next = Some(event),
                Err(error) => return Err(error.into()),
            }
        }
        if link.is_in(LinkStateId::Idle) {
            return Err(format!("gave up on {}", client.address).into());
        }

        let asleep = Instant::now();
        tokio::select! {
            () = sleep(link.next_deadline().unwrap_or(Duration::MAX)) => {}
            frame = frames.recv(), if next.is_none() => {
                next = Some(frame.map_or(LinkEvent::HangUp, LinkEvent::Send));
            }
        }
        link.advance(asleep.elapsed(), &mut client).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests;
