//! A running `statechart serve --trace`, asked as its page asks.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub struct Served {
    pub process: Child,
    address: String,
}

impl Served {
    pub fn with_trace(program: &Path, chart: &Path, trace: &Path) -> Self {
        let mut command = Command::new(program);
        command
            .arg("serve")
            .arg(chart)
            .args(["--port", "0", "--trace"])
            .arg(trace);
        Self::spawn(command)
    }

    pub fn spawn(mut command: Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap();
        let address = url["http://".len()..url.len() - 1].to_owned();
        Self { process, address }
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    /// Gives the status, and the whole response.
    pub fn request(&self, what: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let length = body.len();
        let head = format!("{what} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n");
        let request = format!("{head}Content-Length: {length}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    pub fn own_request(&self, what: &str, body: &str) -> (u16, String) {
        self.request(what, &format!("Host: {}", self.address), body)
    }

    pub fn ask(&self, question: &Value) -> Value {
        let (status, response) = self.own_request("POST /ask", &question.to_string());
        assert_eq!(status, 200, "{response}");
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    /// Looks at the end of the trace until it `is_ready`.
    pub fn wait_for(&self, machine: &str, is_ready: impl Fn(&Value) -> bool) -> Value {
        let start = Instant::now();
        loop {
            let answer = self.ask(&json!({"ask": "trace", "machine": machine, "place": {}}));
            if is_ready(&answer) {
                return answer;
            }
            assert!(start.elapsed() < Duration::from_secs(300), "{answer}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn wait_for_steps(&self, machine: &str, steps: usize) -> Value {
        self.wait_for(machine, |reply| reply["total"] == steps)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
