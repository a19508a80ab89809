//! An HTTP server on loopback, which records what it is sent.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// Answers `/echo` with the request, `/moved` with a redirect, `/endless` without end, `/silent`
/// never, `/packed` as if compressed, and anything else with `open`.
pub struct Server {
    /// `127.0.0.1:PORT`.
    pub address: String,
    pub port: u16,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn start() -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let record = requests.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client that is cut off is what several tests are about.
                let _ = serve(stream, &record);
            }
        });
        Server {
            address: address.to_string(),
            port: address.port(),
            requests,
        }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// What came over each connection so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(mut stream: TcpStream, record: &Mutex<Vec<String>>) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") && reader.read_line(&mut request)? > 0 {}
    let header = |name: &str| {
        request
            .lines()
            .find_map(|line| line.strip_prefix(name))
            .unwrap_or_default()
            .to_owned()
    };
    let (length, authorization) = (
        header("content-length: ").parse().unwrap_or(0),
        header("authorization: "),
    );
    reader.by_ref().take(length).read_to_string(&mut request)?;
    record.lock().unwrap().push(request.clone());
    match request.split(' ').nth(1).unwrap_or_default() {
        "/echo" => write!(
            stream,
            "HTTP/1.0 200 OK\r\nx-seen: {authorization}\r\n\r\n{request}"
        ),
        "/moved" => write!(stream, "HTTP/1.0 302 Found\r\nlocation: /hidden\r\n\r\n"),
        "/packed" => write!(
            stream,
            "HTTP/1.0 200 OK\r\ncontent-encoding: gzip\r\n\r\npacked"
        ),
        "/silent" => reader.read_to_string(&mut request).map(drop),
        "/endless" => io::copy(
            &mut b"HTTP/1.0 200 OK\r\n\r\n".chain(io::repeat(b'x')),
            &mut stream,
        )
        .map(drop),
        _ => write!(stream, "HTTP/1.0 200 OK\r\n\r\nopen"),
    }
}
