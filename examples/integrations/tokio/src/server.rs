//! The other end: it greets a client, and answers each of its lines.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

/// Listens on loopback. Port 0 is any that is free.
pub async fn listen(port: u16) -> io::Result<(TcpListener, SocketAddr)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    let address = listener.local_addr()?;
    Ok((listener, address))
}

/// Serves one client until it hangs up or has sent `limit` lines, then goes away. Gives the lines.
pub async fn serve(listener: TcpListener, limit: usize) -> io::Result<Vec<String>> {
    let mut stream: TcpStream = listener.accept().await?.0;
    drop(listener);
    let (reader, mut writer) = stream.split();
    let (mut lines, mut received) = (BufReader::new(reader).lines(), Vec::new());
    writer.write_all(b"hello\n").await?;
    while received.len() < limit
        && let Some(line) = lines.next_line().await?
    {
        received.push(line);
        writer.write_all(b"ok\n").await?;
    }
    Ok(received)
}
