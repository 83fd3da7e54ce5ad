//! `loa board`'s server, over a real socket. tests/python/test_board.py tests its page.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    time::Duration,
};

use serde_json::{Value, json};

use crate::support::Sandbox;

const WIN: &str = "d1-b3 h5-g4 b1-b4 g4xg1 b4-e7 a3xc1 b3-e6 h3xf1 e1-e5";

struct Server {
    process: Child,
    port: u16,
}

impl Server {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["board", "--port", "0", "--no-open"], args].concat());
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let port = address.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches(['/', '\n']);
        Self { process, port: port.parse().unwrap() }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Sends a request line and headers, in which `PORT` stands for the port, and then a body.
    fn send(&self, head: &str, body: &[u8]) -> (u16, String) {
        let head = head.replace("PORT", &self.port.to_string()).replace('\n', "\r\n");
        let head = format!("{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
        let (mut stream, mut answer) = (self.connect(), Vec::new());
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        // A server that has refused a request's head resets the connection after its answer.
        let _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8_lossy(&answer);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn post(&self, question: &str, body: impl ToString) -> (u16, String) {
        let head = format!("POST /api/{question} HTTP/1.1\nHost: 127.0.0.1:PORT");
        self.send(&head, body.to_string().as_bytes())
    }

    fn ask(&self, question: &str, body: impl ToString) -> Value {
        let (status, answer) = self.post(question, body);
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str(&answer).unwrap()
    }

    /// Follows a search until `is_enough` says so, or to its end.
    fn search_until(&self, name: &str, task: &Value, is_enough: impl Fn(&Value) -> bool) -> Value {
        loop {
            let status = self.ask("search", json!({ "name": name, "task": task }));
            if status["done"] == true || is_enough(&status["found"]) {
                assert_eq!(status["failure"], Value::Null);
                return status["found"].clone();
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    fn search(&self, task: &Value) -> Value {
        self.search_until(&task["kind"].to_string(), task, |_| false)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn line(start: &str, moves: &str) -> Value {
    json!({ "start": start, "rules": "standard", "moves": Vec::from_iter(moves.split_whitespace()) })
}

fn think(agent: &str, own_limits: bool) -> Value {
    json!({ "kind": "think", "line": line("6x6", "b1-b3"), "agent": agent, "ownLimits": own_limits })
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start(&Sandbox::new(), &[]);
    for (headers, expected) in [
        ("Host: 127.0.0.1:PORT", 200),
        ("Host: localhost:PORT\nOrigin: http://localhost:PORT", 200),
        ("Host: example.test:PORT", 403),
        ("Host: example.test:PORT\nOrigin: http://example.test:PORT", 403),
        ("Host: localhost.example.test:PORT", 403),
        ("Host: 127.0.0.1", 403),
        ("Host: 127.0.0.1:PORT\nOrigin: http://example.test", 403),
        ("Host: 127.0.0.1:PORT\nOrigin: http://127.0.0.1:1", 403),
        ("Host: 127.0.0.1:PORT\nOrigin: null", 403),
        ("Host: 127.0.0.1:PORT\nOrigin: http://127.0.0.1:PORT\nOrigin: http://example.test", 403),
        ("Host: 127.0.0.1:PORT\nHost: example.test", 400),
        ("Accept: */*", 400),
    ] {
        for request in ["GET / HTTP/1.1", "POST /api/setup HTTP/1.1"] {
            assert_eq!(server.send(&format!("{request}\n{headers}"), b"").0, expected, "{headers}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_loopback_alone() {
    let server = Server::start(&Sandbox::new(), &[]);
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let port = format!(":{:04X}", server.port);
    let listening = sockets.lines().map(|socket| Vec::from_iter(socket.split_whitespace()));
    let listening = listening.filter(|cells| cells[1].ends_with(&port) && cells[3] == "0A");
    assert_eq!(Vec::from_iter(listening.map(|cells| cells[1])), [format!("0100007F{port}")]);
}

#[test]
fn a_bad_request_gets_a_message_and_leaves_the_server_running() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "kind = \"greedy\"");
    sandbox.write("game.txt", WIN);
    let server = Server::start(&sandbox, &[]);
    let mut stalled = server.connect();
    stalled.write_all(b"POST /api/position HTTP/1.1\r\nHost:").unwrap();

    let search = |task: Value| json!({ "name": "a", "task": task }).to_string();
    let endless = json!({ "kind": "hint", "line": line("4x4", ""), "nodes": u64::MAX });
    for (question, body, status, message) in [
        ("position", "{".to_owned(), 400, "malformed"),
        ("position", "[".repeat(100_000), 400, "malformed"),
        ("position", line("9x9", "").to_string(), 400, "4 to 8 ranks"),
        ("position", line("standard", "b1-b4").to_string(), 400, "must move 2 squares, not 3"),
        ("position", line(&"x".repeat(100_000), "").to_string(), 400, "xxx"),
        ("read", "game.txt".to_owned(), 400, "no game found"),
        ("read", " ".repeat((4 << 20) + 1), 413, "over 4 MB"),
        ("notes", "0".to_owned(), 400, "no game 0"),
        ("search", search(think("mine.toml", true)), 400, "no agent `mine.toml`"),
        ("search", search(think("ugi:command=true", true)), 400, "no agent"),
        ("search", search(endless), 400, "unknown field `nodes`"),
        ("search", search(json!({ "kind": "hint", "line": line("8x8", WIN) })), 400, "is over"),
        ("other", String::new(), 404, "no such question"),
    ] {
        let answer = server.post(question, body);
        assert!(answer.0 == status && answer.1.contains(message), "{message}: {answer:?}");
        assert!(answer.1.len() < 1000);
    }
    let long_header = format!("GET / HTTP/1.1\nCookie: {}", "x".repeat(9000));
    for (request, status) in [
        ("GET /game.txt HTTP/1.1", 404),
        ("GET /shared/../game.txt HTTP/1.1", 404),
        ("GET /api/setup HTTP/1.1", 405),
        ("OPTIONS /api/setup HTTP/1.1", 405),
        ("not HTTP at all", 400),
        (&long_header, 400),
    ] {
        assert_eq!(server.send(&format!("{request}\nHost: 127.0.0.1:PORT"), b"").0, status);
    }
    assert_eq!(server.ask("position", line("standard", ""))["legal"].as_array().unwrap().len(), 36);
}

#[test]
fn searches_are_few_and_end_when_stopped_or_abandoned() {
    let agent = "alphabeta:depth=64,hash=1";
    let server = Server::start(&Sandbox::new(), &["--agent", agent]);
    let task = json!({ "kind": "move", "line": line("8x8", ""), "agent": agent, "seed": 1 });
    let start =
        |name: usize| server.post("search", json!({ "name": name.to_string(), "task": task }));
    server.search_until("0", &task, |_| true);
    server.ask("stop", json!("0"));
    assert!(server.search_until("0", &task, |_| false)["move"].is_string());

    let refused = (1..1000).map(start).find(|answer| answer.0 != 200).unwrap();
    assert!(refused.1.contains("12 searches are running"), "{refused:?}");
    // Nobody asks after them again, so they end long before their minute is up.
    let finds_room = (0..300).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        start(1000).0 == 200
    });
    assert!(finds_room);
}

#[test]
fn it_thinks_as_analyze_does() {
    let (sandbox, tree, plain) = (Sandbox::new(), "mcts:nodes=300", "alphabeta:depth=3");
    let server = Server::start(&sandbox, &["--agent", tree, "--agent", plain]);
    let analyze = |agent| {
        let flags = ["--layout", "6x6", "--ply", "1", "--top", "99", "--json", "--agent", agent];
        let text = sandbox.ok(&[&["analyze", "b1-b3"], &flags[..]].concat());
        serde_json::from_str::<Value>(&text).unwrap()["position"].clone()
    };
    let column = |rows: &Value, key: &str| {
        Vec::from_iter(rows.as_array().unwrap().iter().map(|row| row[key].clone()))
    };
    let found = server.search_until("plain", &think(plain, true), |_| false);
    let expected = analyze(plain);
    for key in ["line", "score"] {
        assert_eq!(column(&found["moves"], key), column(&expected["moves"], key));
    }

    let found = server.search_until("tree", &think(tree, true), |_| false);
    let visits = column(&analyze(tree)["visits"], "visits");
    assert_eq!(column(&found["moves"], "visits")[..visits.len()], visits);
    let priors: f64 = column(&found["moves"], "prior").iter().filter_map(Value::as_f64).sum();
    assert!((priors - 1.0).abs() < 0.001, "{priors}");
    let is_deeper = |found: &Value| found["nodes"].as_u64() >= Some(3000);
    assert!(is_deeper(&server.search_until("on", &think(tree, false), is_deeper)));
}

#[test]
fn each_move_is_marked_as_the_solver_has_it() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let proved = server.search(&json!({ "kind": "solve", "line": line("4x4", "") }));
    let legal = server.ask("position", line("4x4", ""))["legal"].clone();
    let legal = Vec::from_iter(legal.as_array().unwrap().iter().filter_map(Value::as_str));
    let mut values = Vec::new();
    for mv in legal {
        let text = sandbox.ok(&["solve", mv, "--layout", "4x4", "--threads", "1", "--json"]);
        let expected = match serde_json::from_str::<Value>(&text).unwrap()["value"].as_str() {
            Some("win") => "lost",
            Some("loss") => "won",
            other => other.map(|_| "drawn").unwrap(),
        };
        assert_eq!(proved[mv]["value"], expected, "{mv}");
        values.push(expected);
    }
    assert!(values.contains(&"won") && values.contains(&"lost"), "{values:?}");
}

#[test]
fn the_move_that_lost_is_the_one_that_the_solver_names() {
    let (sandbox, agent, moves) = (Sandbox::new(), "alphabeta:depth=12", "c1-a1 d3-b3 b4-d4 d2-b2");
    let server = Server::start(&sandbox, &["--agent", agent]);
    let text = sandbox.ok(&["analyze", moves, "--layout", "4x4", "--solve", "--json"]);
    let analysis: Value = serde_json::from_str(&text).unwrap();
    let lost_at = analysis["solved"]["lost_at"].as_u64().unwrap();
    let winner = if lost_at.is_multiple_of(2) { "black" } else { "white" };
    for (opening, expected) in [(0, Some(lost_at)), (lost_at, None)] {
        let stated = json!({ "winner": winner, "termination": "resignation" });
        let mut task = think(agent, true);
        task["kind"] = "review".into();
        task["line"] = line("4x4", moves);
        task["about"] = json!({ "opening": opening, "stated": stated });
        let found = server.search_until(&opening.to_string(), &task, |_| false);
        assert_eq!(found["lostAt"].as_u64(), expected, "{found}");
    }
}

#[test]
fn an_exported_game_reads_back_with_its_names_and_result() {
    let server = Server::start(&Sandbox::new(), &[]);
    let name = "a \"name\" } (with <b>marks</b>)";
    let variation =
        json!([{ "move": "a2-c2" }, { "move": "b8-b6", "variations": [[{ "move": "g1-g3" }]] }]);
    let moves = json!([
        { "move": "b1-b3", "recorded": 0.5, "analysed": 0.625 },
        { "move": "h4-f2", "variations": [variation] },
        { "move": "b8-b6", "analysed": 1 },
    ]);
    let about =
        json!({ "opening": 1, "stated": { "winner": "white", "termination": "resignation" } });
    let game = json!({ "from": line("8x8", ""), "black": name, "white": "", "about": about, "moves": moves });
    let (_, pgn) = server.post("pgn", &game);
    let expected = "1. b1-b3 {[%recorded 0.500] [%analysis 0.625]} 1... h4-f2 \
        ( 1... a2-c2 2. b8-b6 ( 2. g1-g3 ) ) 2. b8-b6 {[%analysis 1.000]} 1-0";
    assert!(pgn.replace('\n', " ").contains(expected), "{pgn}");
    let read = &server.ask("read", &pgn)["games"][0];
    assert_eq!(
        json!([read["black"], read["moves"], read["result"], read["opening"]]),
        json!([name, "b1-b3 h4-f2 b8-b6", "White wins by resignation", 1])
    );
}

#[test]
fn the_command_refuses_what_it_cannot_serve() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    for (args, message) in [
        (["--port", &server.port.to_string()], "--port 0 takes a free one"),
        (["--agent", "alphabeta:dept=3"], "depth"),
        (["missing.pgn", "--game=1"], "missing.pgn"),
        ([WIN, "--ply=10"], "the game has 9 plies"),
    ] {
        let error = sandbox.refused(&[&["board", "--no-open"], &args[..]].concat());
        assert!(error.contains(message), "{error}");
    }
}
