//! Answers one request, and knows nothing of sockets.

use std::{
    io::{Cursor, Read},
    time::Duration,
};

use loa_core::Game;
use loa_plot::Diagram;
use loa_records::{ReadOptions, RecordReader};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    Agents, Library, Result, export::AnnotatedGame, facts, jobs::Jobs, line::Line, page,
    tasks::Task,
};

const MOST_BYTES: u64 = 4 << 20;
const LONGEST_MESSAGE: usize = 500;

/// The parts of an HTTP request that matter here.
pub struct Request<'a> {
    /// The port that it came to.
    pub port: u16,
    /// Such as `POST`.
    pub method: &'a str,
    /// Without the query.
    pub path: &'a str,
    /// The `Host` header.
    pub host: Option<&'a str>,
    /// The `Origin` header, which a browser sends with every `POST`.
    pub origin: Option<&'a str>,
    /// No more than the limit is read from it.
    pub body: &'a mut dyn Read,
}

/// An answer. A refusal's body is JSON, with a message under `error`.
#[derive(Debug)]
pub struct Response {
    /// The HTTP status.
    pub status: u16,
    /// The `Content-Type` header.
    pub content_type: &'static str,
    /// The content.
    pub body: Vec<u8>,
}

impl Response {
    fn ok(content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, content_type, body: body.into() }
    }

    fn json(value: &Value) -> Self {
        Self::ok("application/json", value.to_string())
    }

    fn refusal(status: u16, message: &str) -> Self {
        let message = String::from_iter(message.chars().take(LONGEST_MESSAGE));
        Self { status, ..Self::json(&json!({ "error": message })) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    name: String,
    task: Task,
}

/// The board's page, and the answers to its questions.
pub struct Service {
    agents: Agents,
    library: Library,
    /// The start and rules of a new game.
    new_game: Game,
    /// The ply at which the library's first game opens.
    opens_at: usize,
    /// For records that are pasted or dropped.
    read_options: ReadOptions,
    jobs: Jobs,
}

impl Service {
    /// The page opens on the library's first game at the ply `opens_at`, or else on `new_game`.
    pub fn new(agents: Agents, library: Library, new_game: Game, opens_at: usize) -> Self {
        Self {
            agents,
            library,
            new_game,
            opens_at,
            read_options: ReadOptions::default(),
            jobs: Jobs::default(),
        }
    }

    /// Reads the page's records as the command read its own.
    #[must_use]
    pub fn reading_with(self, read_options: ReadOptions) -> Self {
        Self { read_options, ..self }
    }

    /// Answers a request. It does not wait for any search.
    pub fn answer(&self, request: Request<'_>) -> Response {
        if !is_from_own_page(&request) {
            let port = request.port;
            let message = format!("this board answers only its own page, http://127.0.0.1:{port}/");
            return Response::refusal(403, &message);
        }
        match (request.method, request.path.strip_prefix("/api/")) {
            ("GET", None) => match page::file(request.path) {
                Some((content_type, text)) => Response::ok(content_type, text),
                None => Response::refusal(404, "there is no such page"),
            },
            ("POST", Some(question)) => {
                let mut body = Vec::new();
                match request.body.take(MOST_BYTES + 1).read_to_end(&mut body) {
                    Err(error) => {
                        Response::refusal(400, &format!("the request broke off: {error}"))
                    }
                    Ok(bytes) if bytes as u64 > MOST_BYTES => {
                        let most = MOST_BYTES >> 20;
                        let message =
                            format!("this is over {most} MB; use `loa board FILE` for it");
                        Response::refusal(413, &message)
                    }
                    Ok(_) => {
                        self.reply(question, body).unwrap_or_else(|m| Response::refusal(400, &m))
                    }
                }
            }
            _ => Response::refusal(405, "the page is fetched with GET, and /api/ asked with POST"),
        }
    }

    fn reply(&self, question: &str, body: Vec<u8>) -> Result<Response> {
        let game = || parse::<Line>(&body)?.game();
        let cannot_draw = |error| format!("cannot draw the diagram: {error}");
        Ok(match question {
            "setup" => Response::json(&self.setup()),
            "position" => Response::json(&facts::of(&game()?)),
            "notes" => Response::json(&self.library.notes(parse(&body)?)?),
            "read" => {
                let reader = RecordReader::new("the record", Cursor::new(body), self.read_options);
                let library = reader.and_then(Library::read).map_err(|error| error.to_string())?;
                Response::json(&library.listing())
            }
            "search" => {
                let Search { name, task } = parse(&body)?;
                Response::json(&json!(self.jobs.ask(&name, || task.prepare(&self.agents))?))
            }
            "stop" => {
                self.jobs.stop(&parse::<String>(&body)?);
                Response::json(&Value::Null)
            }
            "pgn" => {
                Response::ok("application/x-chess-pgn", parse::<AnnotatedGame>(&body)?.to_pgn()?)
            }
            "svg" => Response::ok(
                "image/svg+xml",
                Diagram::of_game(&game()?).svg().map_err(cannot_draw)?,
            ),
            "png" => {
                Response::ok("image/png", Diagram::of_game(&game()?).png().map_err(cannot_draw)?)
            }
            _ => Response::refusal(404, "there is no such question"),
        })
    }

    fn setup(&self) -> Value {
        json!({
            "agents": self.agents,
            "library": self.library.listing(),
            "start": self.new_game.start().short_fen(),
            "rules": self.new_game.rules().to_string(),
            "opensAt": self.opens_at,
            "mostBytes": MOST_BYTES,
        })
    }

    /// Stops the searches, and waits up to `patience` for them, so that outside engines can quit.
    pub fn stop_searches(&self, patience: Duration) {
        self.jobs.stop_all(patience);
    }
}

/// Another site's page gives itself away by its `Origin`, or by `Host` if it has pointed its own
/// name at this machine.
fn is_from_own_page(&Request { port, host, origin, .. }: &Request<'_>) -> bool {
    let Some(host) = host else { return false };
    let (name, stated_port) = host.split_once(':').unwrap_or((host, "80"));
    ["127.0.0.1", "localhost"].contains(&name)
        && stated_port == port.to_string()
        && origin.is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|error| format!("the request is malformed: {error}"))
}
