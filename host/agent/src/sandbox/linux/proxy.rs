//! The HTTP proxy through which a sandboxed command reaches the domains that rules allow.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use url::{Position, Url};

use crate::lock;
use crate::permissions::Permissions;
use crate::tools::http;

const MAX_HEAD: u64 = 64 << 10;
const MAX_HEADERS: usize = 200;
const MAX_CONNECTIONS: usize = 128;
const MAX_REPORTED: usize = 20;

type Refused = Arc<Mutex<BTreeSet<String>>>;

/// Dropping it ends every connection.
pub(super) struct Proxy {
    refused: Refused,
    _task: JoinSet<()>,
}

impl Proxy {
    pub fn start(
        listener: std::net::TcpListener,
        permissions: Arc<Permissions>,
    ) -> io::Result<Self> {
        let (listener, refused) = (TcpListener::from_std(listener)?, Refused::default());
        let noted = refused.clone();
        let mut task = JoinSet::new();
        task.spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                connections.spawn(relay(client, permissions.clone(), noted.clone()));
                if connections.len() >= MAX_CONNECTIONS {
                    connections.join_next().await;
                }
            }
        });
        Ok(Self {
            refused,
            _task: task,
        })
    }

    /// The hosts that it has turned down.
    pub fn refused(&self) -> BTreeSet<String> {
        lock(&self.refused).clone()
    }
}

async fn relay(
    client: TcpStream,
    permissions: Arc<Permissions>,
    refused: Refused,
) -> io::Result<()> {
    let mut client = BufReader::new(client);
    let (mut head, mut limited) = (Vec::new(), (&mut client).take(MAX_HEAD));
    while !head.ends_with(b"\r\n\r\n") && limited.read_until(b'\n', &mut head).await? > 0 {}
    let Some((url, forwarded)) = parse(&head) else {
        return answer(client, "400 Bad Request").await;
    };
    let host = http::host(&url).unwrap_or_default();
    if !permissions.allows_domain(&host) {
        if lock(&refused).len() < MAX_REPORTED {
            lock(&refused).insert(host);
        }
        return answer(client, "403 Forbidden").await;
    }
    let connect = async { TcpStream::connect(&http::addresses(&url).await?[..]).await };
    let Ok(mut server) = connect.await else {
        return answer(client, "502 Bad Gateway").await;
    };
    match forwarded {
        Some(head) => server.write_all(&head).await?,
        None => client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?,
    }
    tokio::io::copy_bidirectional(&mut client, &mut server)
        .await
        .map(drop)
}

/// Where a request goes, and the head to send there; a tunnel has none.
fn parse(head: &[u8]) -> Option<(Url, Option<Vec<u8>>)> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(head).ok().filter(|end| end.is_complete())?;
    let (method, target, version) = (request.method?, request.path?, request.version?);
    if method == "CONNECT" {
        return Some((Url::parse(&format!("https://{target}")).ok()?, None));
    }
    let url = Url::parse(target)
        .ok()
        .filter(|url| url.scheme() == "http")?;
    let (host, path) = (
        &url[Position::BeforeHost..Position::AfterPort],
        &url[Position::BeforePath..Position::AfterQuery],
    );
    // One request a connection, so that the next is judged by its own host.
    let start =
        format!("{method} {path} HTTP/1.{version}\r\nHost: {host}\r\nConnection: close\r\n");
    let mut forwarded = start.into_bytes();
    for header in request.headers.iter() {
        let name = header.name.to_ascii_lowercase();
        if name != "host" && name != "connection" && !name.starts_with("proxy-") {
            forwarded.extend([header.name.as_bytes(), b": ", header.value, b"\r\n"].concat());
        }
    }
    forwarded.extend(b"\r\n");
    Some((url, Some(forwarded)))
}

async fn answer(mut client: BufReader<TcpStream>, status: &str) -> io::Result<()> {
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    client.write_all(head.as_bytes()).await
}
