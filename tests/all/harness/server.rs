//! A running `tenter serve`, and just enough of an HTTP client to send it anything.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use super::Scratch;

pub const TOKEN: &str = "a-made-up-token-for-tests";

pub struct Server {
    pub process: Child,
    /// `127.0.0.1:PORT`.
    pub address: String,
}

pub struct Connection(pub BufReader<TcpStream>);

impl Server {
    pub fn start(scratch: &Scratch, args: &[&str]) -> Server {
        let mut command = scratch.tenter(&[&["serve", "--port", "0"], args].concat());
        command
            .env("TENTER_TOKEN", TOKEN)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let mut banner = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let address = banner
            .next()
            .unwrap()
            .strip_prefix("Listening on http://")
            .unwrap()
            .to_owned();
        banner.find(|line| line.contains("token")).unwrap();
        Server { process, address }
    }

    pub fn connect(&self) -> Connection {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_nodelay(true).unwrap();
        Connection(BufReader::new(stream))
    }

    /// A hook event as Claude Code posts it.
    pub fn event(&self, body: &str) -> String {
        format!(
            "POST /tenter/hook HTTP/1.1\r\nHost: {}\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {}\r\n\r\n{body}",
            self.address,
            body.len()
        )
    }

    /// Sends a whole request on a new connection, and gives the status and the body.
    pub fn ask(&self, request: &str) -> (u16, String) {
        let mut connection = self.connect();
        connection.send(request);
        connection.receive()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Connection {
    pub fn send(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> (u16, String) {
        let lines = self.0.by_ref().lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let length = head
            .iter()
            .find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        self.0.read_exact(&mut body).unwrap();
        (
            head[0][9..12].parse().unwrap(),
            String::from_utf8(body).unwrap(),
        )
    }
}
