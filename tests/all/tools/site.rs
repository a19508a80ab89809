//! A web server on loopback, whose answers come from a closure.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

/// `answer` gets a request's head and body. It gives a status line's end with any headers, and a body.
pub fn serve(answer: impl Fn(&str, &str) -> (String, String) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let mut head = String::new();
            while stream.read_line(&mut head).unwrap_or(0) > 2 {}
            let lower = head.to_lowercase();
            let length = lower
                .lines()
                .find_map(|line| line.strip_prefix("content-length: "));
            let mut body = String::new();
            let _ = (&mut stream)
                .take(length.map_or(0, |n| n.parse().unwrap()))
                .read_to_string(&mut body);
            let (status, body) = answer(&head, &body);
            let length = body.len();
            let _ = write!(
                stream.get_mut(),
                "HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
            );
        }
    });
    url
}

pub fn ok(media_type: &str, body: impl ToString) -> (String, String) {
    (
        format!("200 OK\r\nContent-Type: {media_type}"),
        body.to_string(),
    )
}
