//! Standard input: prompts, requests, and the answers to the session's own requests.

use std::io;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use tenter_agent::Prompt;
use tokio::sync::mpsc;

use super::peer::Peer;
use crate::lines::Lines;

/// What the program wants of the session.
pub enum Input {
    Prompt(Prompt),
    Request {
        id: Value,
        request: Value,
    },
    /// Something that cannot be understood. It may have been a restriction or an interrupt, so the
    /// session cannot go on.
    Malformed(String),
}

/// Ends with standard input.
pub type Inputs = mpsc::UnboundedReceiver<Input>;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Line {
    User {
        message: UserMessage,
        #[serde(default)]
        client_composed: bool,
        #[serde(rename = "shouldQuery")]
        should_query: Option<bool>,
    },
    ControlRequest {
        request_id: Value,
        request: Value,
    },
    ControlResponse {
        response: Response,
    },
    /// Every request is answered at once, so none is left to withdraw.
    ControlCancelRequest,
    KeepAlive,
}

#[derive(Deserialize)]
struct UserMessage {
    content: Value,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
enum Response {
    Success {
        request_id: String,
        #[serde(default)]
        response: Value,
    },
    Error {
        request_id: String,
        error: String,
    },
}

/// Reads on a thread of its own. Answers go straight to `peer`, since start-up may be waiting for one.
pub fn from_stdin(peer: Arc<Peer>) -> Inputs {
    let (sender, inputs) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        let mut lines = Lines::new(io::stdin().lock());
        while let Some(line) = lines.next(false).transpose() {
            let input = match line {
                Ok((number, line)) => interpret(line, &peer).map_err(|problem| {
                    format!("line {number} of standard input cannot be used: {problem}. Send one JSON message of at most 32 MiB a line")
                }),
                Err(error) => Err(format!("cannot read standard input: {error}")),
            };
            let is_last = input.is_err();
            let input = input.unwrap_or_else(|problem| Some(Input::Malformed(problem)));
            if input.is_some_and(|input| sender.send(input).is_err()) || is_last {
                break;
            }
        }
        peer.hang_up();
    });
    inputs
}

/// One prompt, unless it is empty, and then the end.
pub fn from_prompt(prompt: String) -> Inputs {
    let (sender, inputs) = mpsc::unbounded_channel();
    if !prompt.is_empty() {
        // The receiver is alive, so this cannot fail.
        let _ = sender.send(Input::Prompt(prompt.into()));
    }
    inputs
}

fn interpret(line: &[u8], peer: &Peer) -> Result<Option<Input>, String> {
    let line = serde_json::from_str(&tenter_dialects::well_formed(line));
    match line.map_err(|error| error.to_string())? {
        Line::User {
            should_query: Some(false),
            ..
        } => {
            return Err(
                "Tenter starts a turn for every prompt, so `shouldQuery` cannot be false".into(),
            );
        }
        Line::User {
            message,
            client_composed,
            ..
        } => {
            let prompt = Prompt::from_content(message.content)?;
            return Ok(Some(Input::Prompt(if client_composed {
                prompt.verbatim()
            } else {
                prompt
            })));
        }
        Line::ControlRequest {
            request_id: id,
            request,
        } => return Ok(Some(Input::Request { id, request })),
        Line::ControlResponse { response } => match response {
            Response::Success {
                request_id,
                response,
            } => peer.deliver(&request_id, Ok(response)),
            Response::Error { request_id, error } => peer.deliver(&request_id, Err(error)),
        },
        Line::ControlCancelRequest | Line::KeepAlive => {}
    }
    Ok(None)
}
