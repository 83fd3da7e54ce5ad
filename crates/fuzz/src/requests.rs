//! Requests to `loa board`: a line each for the method, path, host and origin, and then the body.

use std::{io::Cursor, sync::LazyLock, thread, time::Duration};

use loa_agents::Registry;
use loa_board::{Agents, Library, NamedAgent, Request, Service};
use loa_core::Game;
use loa_records::{ReadOptions, RecordReader};

static SERVICE: LazyLock<Service> = LazyLock::new(|| {
    let registry = Registry::builtin();
    let named = |kind: &str| {
        let spec = format!("{kind}:nodes=20").parse().expect("a spec");
        let agent = registry.prepare(&spec, "".as_ref()).expect("a built-in agent");
        NamedAgent::new(kind, "", agent, &registry)
    };
    let agents = Agents {
        levels: vec![named("mcts")],
        analysts: vec![named("alphabeta")],
        adviser: named("alphabeta"),
        opponent: "mcts".to_owned(),
    };
    let reader = RecordReader::new("input", Cursor::new("b1-b3 h4-f2"), ReadOptions::default());
    Service::new(agents, reader.and_then(Library::read).expect("a game"), Game::default(), 0)
});

pub(crate) fn read(bytes: &[u8]) {
    let mut parts = bytes.splitn(5, |&byte| byte == b'\n');
    let [method, path, host, origin] = [(); 4].map(|()| parts.next().map(String::from_utf8_lossy));
    let response = SERVICE.answer(Request {
        port: 80,
        method: method.as_deref().unwrap_or_default(),
        path: path.as_deref().unwrap_or_default(),
        host: host.as_deref(),
        origin: origin.as_deref().filter(|origin| !origin.is_empty()),
        body: &mut parts.next().unwrap_or_default(),
    });
    if response.status == 200 && path.as_deref() == Some("/api/search") {
        // The search runs for a moment. One that then ignores its stop flag is found as a timeout.
        thread::sleep(Duration::from_millis(5));
        SERVICE.stop_searches(Duration::MAX);
    }
}
