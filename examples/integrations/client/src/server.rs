//! The other end, which treats each caller as it is told to.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

/// Listens on loopback, and gives each caller the next greeting; an empty one is silence.
/// The task ends with what each said before hanging up.
pub async fn start(
    greetings: &'static [&'static str],
) -> io::Result<(SocketAddr, JoinHandle<io::Result<Vec<String>>>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    let server = tokio::spawn(async move {
        let mut heard = Vec::new();
        for greeting in greetings {
            let (mut stream, mut said) = (listener.accept().await?.0, String::new());
            stream.write_all(greeting.as_bytes()).await?;
            stream.read_to_string(&mut said).await?;
            heard.push(said);
        }
        Ok(heard)
    });
    Ok((address, server))
}
