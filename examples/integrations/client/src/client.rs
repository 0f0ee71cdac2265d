//! The client chart's task and actions, over TCP.

use statechart_runtime::Step;
use std::io;
use std::net::SocketAddr;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::TcpStream;
use tokio::sync::mpsc::UnboundedSender;

pub type Fault = io::Error;

/// A connection whose server has spoken.
pub struct Socket {
    stream: TcpStream,
    greeting: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token(pub u32);

statechart_runtime::include_chart!("client");

/// Connects, and waits for the server's first line. It has no timeout: that is the chart's.
pub async fn connect(address: SocketAddr) -> io::Result<Socket> {
    let (mut stream, mut greeting) = (TcpStream::connect(address).await?, String::new());
    BufReader::new((&mut stream).take(64))
        .read_line(&mut greeting)
        .await?;
    Ok(Socket { stream, greeting })
}

/// The context. `dial` makes the future of one try.
pub struct Session<D> {
    pub dial: D,
    /// A line for each state entered and each fault.
    pub news: UnboundedSender<String>,
}

impl<D> Session<D> {
    fn tell(&self, line: String) {
        // The client goes on when nobody listens.
        _ = self.news.send(line);
    }
}

impl<D: FnMut() -> F, F: Future<Output = io::Result<Socket>>> ClientActions for Session<D> {
    #[expect(
        refining_impl_trait,
        reason = "`use<…>` could not name `F`, which is no part of `Self`"
    )]
    fn dial(&mut self) -> F {
        (self.dial)()
    }

    fn log_in(&mut self, socket: &mut Socket) -> io::Result<Token> {
        let greeting = socket.greeting.trim_end();
        let token = greeting
            .strip_prefix("welcome ")
            .and_then(|token| token.parse().ok());
        let token =
            token.ok_or_else(|| io::Error::other(format!("the server said {greeting:?}")))?;
        socket
            .stream
            .try_write(format!("login {token}\n").as_bytes())?;
        Ok(Token(token))
    }

    fn log(&mut self, cause: Fault) {
        self.tell(cause.to_string());
    }

    fn observe(&mut self, step: Step<ClientStateId, ClientEventId>) {
        if let Step::Enter(state) = step {
            self.tell(state.to_string());
        }
    }
}

#[cfg(test)]
mod tests;
