//! The runner with agents that misbehave, or that change between releases.

use std::{
    fs,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use loa_agents::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Forfeit, Limits, Param, Registry, Settings,
    Spawner,
};
use loa_core::{Color, Game, Move, Position, Rules};
use loa_runner::{
    Error, ErrorKind, Experiment, Match, Merge, Openings, Progress, Referee, ReproduceOptions,
    Reproduced, Reproduction, Run, RunOptions, Shard, Workers,
};
use tempfile::tempdir;

#[derive(Clone)]
struct Mock {
    choose: fn(&Game) -> Result<Move, AgentError>,
    revision: u32,
    params: Vec<Param>,
    is_external: bool,
    spawned: Arc<AtomicU64>,
}

impl Mock {
    fn new(choose: fn(&Game) -> Result<Move, AgentError>) -> Self {
        Self {
            choose,
            revision: 1,
            params: Vec::new(),
            is_external: false,
            spawned: Arc::default(),
        }
    }

    fn steady() -> Self {
        Self::new(|game| Ok(game.legal_moves()[0]))
    }

    fn registry(&self) -> Registry {
        Registry::builtin().with(self.clone())
    }

    fn run(&self, dir: &Path, opponents: &[&str]) -> Result<Progress, Error> {
        let registry = self.registry();
        let mut experiment = Experiment::new().with_games(6).with_agent("mock", &registry)?;
        for opponent in opponents {
            experiment = experiment.with_agent(opponent, &registry)?;
        }
        Run::open(&experiment, dir, &registry, &RunOptions::default())?.play(|_| {})
    }

    fn reproduce(&self, dir: &Path, allow_external: bool) -> Result<Reproduced, Error> {
        let mut options = ReproduceOptions::default();
        options.allow_external = allow_external;
        Reproduction::open(dir, &self.registry(), &options)?.check(|_| {})
    }
}

impl Agent for Mock {
    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, AgentError> {
        (self.choose)(game).map(Choice::from)
    }
}

impl AgentKind for Mock {
    fn name(&self) -> &str {
        "mock"
    }

    fn summary(&self) -> &str {
        "For tests"
    }

    fn revision(&self) -> u32 {
        self.revision
    }

    fn params(&self) -> Vec<Param> {
        self.params.clone()
    }

    fn is_external(&self) -> bool {
        self.is_external
    }

    fn prepare(&self, _: &Settings) -> Result<Spawner, ConfigError> {
        let mock = self.clone();
        Ok(Spawner::new(move |_| {
            mock.spawned.fetch_add(1, Relaxed);
            mock.clone()
        }))
    }
}

fn games(dir: &Path) -> String {
    fs::read_to_string(dir.join("games.csv")).unwrap()
}

fn crash(_: &Game) -> Result<Move, AgentError> {
    Err(AgentError::Forfeit(Forfeit::Crash, "it exited".into()))
}

#[test]
fn a_bug_in_an_agent_stops_the_run_and_scores_nothing() {
    for (mock, cause) in [
        (Mock::new(|_| panic!("out of ideas")), "it panicked: out of ideas"),
        (Mock::new(|_| Ok(Move::PASS)), "illegal"),
        (Mock::new(crash), "it exited"),
    ] {
        let dir = tempdir().unwrap();
        let error = mock.run(dir.path(), &["random"]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Failed);
        for part in ["game 0 (mock as Black, random as White)", "ply 5", cause] {
            assert!(error.to_string().contains(part), "{error}");
        }
        assert_eq!(games(dir.path()).lines().count(), 1);
    }
}

#[test]
fn an_outside_engine_forfeits_and_the_run_goes_on() {
    for (mock, termination) in
        [(Mock::new(crash), "crash"), (Mock::new(|_| Ok(Move::PASS)), "illegal-move")]
    {
        let (mock, dir) = (Mock { is_external: true, ..mock }, tempdir().unwrap());
        mock.run(dir.path(), &["random"]).unwrap();
        let games = games(dir.path());
        assert_eq!(games.matches(&format!("mock,random,white,{termination},4,")).count(), 3);
        assert_eq!(games.matches(&format!("random,mock,black,{termination},5,")).count(), 3);
        assert_eq!(mock.run(dir.path(), &["random"]).unwrap().played, 0);
    }
}

#[test]
fn reproduce_starts_no_engine_unless_allowed_whatever_the_manifest_claims() {
    let (mock, dir) = (Mock { is_external: true, ..Mock::steady() }, tempdir().unwrap());
    mock.run(dir.path(), &["random"]).unwrap();
    mock.spawned.store(0, Relaxed);
    assert_eq!(mock.reproduce(dir.path(), false).unwrap().legal, 6);

    let path = dir.path().join("manifest.toml");
    let honest = fs::read_to_string(&path).unwrap();
    let claim = honest.replace("external = true", "external = false");
    fs::write(&path, claim.replace("reproducible = false", "reproducible = true")).unwrap();
    assert_eq!(mock.reproduce(dir.path(), false).unwrap().legal, 6);
    assert_eq!(mock.spawned.load(Relaxed), 0);

    fs::write(&path, honest).unwrap();
    assert_eq!(mock.reproduce(dir.path(), true).unwrap().identical, 6);
}

#[test]
fn the_reason_for_every_forfeit_outlives_resumes_new_agents_and_merges() {
    let complain = |game: &Game| {
        Err(AgentError::Forfeit(Forfeit::Crash, format!("=in \"{}\",\nit exited", game.fen())))
    };
    let mock = Mock { is_external: true, ..Mock::new(complain) };
    let (whole, grown, sharded) = (tempdir().unwrap(), tempdir().unwrap(), tempdir().unwrap());
    let forfeits = |dir: &Path| fs::read_to_string(dir.join("forfeits.csv")).unwrap();
    mock.run(whole.path(), &["random", "greedy"]).unwrap();
    let expected = forfeits(whole.path());
    let rows: Vec<_> =
        csv::Reader::from_reader(expected.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 12);
    assert!(rows.iter().all(|row| row[1] == *"mock"
        && row[2] == *"crash"
        && row[3].starts_with("'=in")
        && row[3].ends_with("it exited")));

    mock.run(grown.path(), &["random"]).unwrap();
    let cut: String = games(grown.path()).split_inclusive('\n').take(4).collect();
    fs::write(grown.path().join("games.csv"), cut).unwrap();
    mock.run(grown.path(), &["random"]).unwrap();
    mock.run(grown.path(), &["random", "greedy"]).unwrap();
    assert_eq!(forfeits(grown.path()), expected);

    let (registry, options) = (mock.registry(), RunOptions::default());
    let with = |experiment: Experiment, agent| experiment.with_agent(agent, &registry).unwrap();
    let experiment =
        ["mock", "random", "greedy"].into_iter().fold(Experiment::new().with_games(6), with);
    let shards = [0, 1].map(|index| {
        let (dir, shard) = (sharded.path().join(index.to_string()), Shard::new(index, 2).unwrap());
        Run::open(&experiment.clone().with_shard(shard), &dir, &registry, &options)
            .unwrap()
            .play(|_| {})
            .unwrap();
        dir
    });
    Merge::new(&shards, &sharded.path().join("all"), &registry, &options).unwrap();
    assert_eq!(forfeits(&sharded.path().join("all")), expected);
}

#[test]
fn a_new_revision_is_refused_and_named() {
    let dir = tempdir().unwrap();
    Mock::steady().run(dir.path(), &["random"]).unwrap();
    let revised = Mock { revision: 2, ..Mock::new(|game| Ok(*game.legal_moves().last().unwrap())) };
    let refusal = revised.run(dir.path(), &["random"]).unwrap_err().to_string();
    assert!(refusal.contains("revision: 1 -> 2"), "{refusal}");
    let difference = revised.reproduce(dir.path(), false).unwrap_err().to_string();
    for part in ["game 0", "ply 5", "revision 1 to 2", env!("CARGO_PKG_VERSION")] {
        assert!(difference.contains(part), "{difference}");
    }
}

#[test]
fn a_parameter_added_later_breaks_no_folder() {
    let dir = tempdir().unwrap();
    Mock::steady().run(dir.path(), &["random"]).unwrap();
    let later = Mock { params: vec![Param::switch(false).named("novelty", "")], ..Mock::steady() };
    assert_eq!(later.reproduce(dir.path(), false).unwrap().identical, 6);
    assert_eq!(later.run(dir.path(), &["random"]).unwrap().played, 0);
}

#[test]
fn extensions_that_fail_part_way_lose_no_game() {
    static MOVES_LEFT: AtomicU64 = AtomicU64::new(u64::MAX);
    let mock =
        Mock::new(|game| match MOVES_LEFT.fetch_update(Relaxed, Relaxed, |n| n.checked_sub(1)) {
            Ok(_) => Ok(game.legal_moves()[0]),
            Err(_) => Err(AgentError::Failed("tired".into())),
        });
    let (dir, whole) = (tempdir().unwrap(), tempdir().unwrap());
    let all = ["random:name=c", "random:name=a", "random:name=b"];
    mock.run(whole.path(), &all).unwrap();
    mock.run(dir.path(), &all[1..2]).unwrap();
    let times = |dir: &Path| {
        let rows = fs::read_to_string(dir.join("timings.csv")).unwrap();
        rows.lines()
            .skip(1)
            .map(|row| row.split_once(',').unwrap().1.to_owned())
            .collect::<Vec<_>>()
    };
    let first_times = times(dir.path());

    for opponents in [&all[1..], &all] {
        MOVES_LEFT.store(0, Relaxed);
        mock.run(dir.path(), opponents).unwrap_err();
        let standings = loa_runner::report(dir.path(), None).unwrap().standings();
        let games: Vec<_> = standings.rows().iter().map(|row| row[1].as_str()).collect();
        assert_eq!(games, ["6", "6"], "the games that wait to be renumbered count");
    }
    MOVES_LEFT.store(u64::MAX, Relaxed);
    assert_eq!(mock.run(dir.path(), &all).unwrap().played, 36 - 6);
    assert_eq!(games(dir.path()), games(whole.path()));
    assert!(!dir.path().join("carried").exists());
    let last_times = times(dir.path());
    assert_eq!((first_times.len(), last_times.len()), (12, 72));
    assert!(first_times.iter().all(|usage| last_times.contains(usage)));
}

#[test]
fn a_match_is_the_same_at_any_thread_count_and_in_parts() {
    let random = Registry::builtin().prepare(&"random".parse().unwrap(), "".as_ref()).unwrap();
    let openings = Openings::random(Position::start(), Rules::STANDARD, 4, 1, 60).unwrap();
    let whole = Match::new(&random, &random, &openings).with_seed(3);
    let tally = whole.clone().with_workers(&Workers::new(1)).play().unwrap();
    assert_eq!(tally.distinct_games(), 120);
    let workers = Workers::new(5);
    let mut parts = whole.clone().with_range(0..25).with_workers(&workers).play().unwrap();
    parts += whole.with_range(25..60).play().unwrap();
    assert_eq!(parts, tally);
}

#[test]
fn an_observer_sees_each_move_and_each_is_counted() {
    let random = Registry::builtin().prepare(&"random".parse().unwrap(), "".as_ref()).unwrap();
    let mut seen = Vec::new();
    let observe = |game: &Game, choice: &Choice| seen.push((game.moves().len(), choice.mv));
    let played = Referee::new(&random, &random).play_observed(Game::default(), 1, observe).unwrap();
    assert!(played.game().moves().iter().copied().enumerate().eq(seen.iter().copied()));
    assert_eq!(played.usage(Color::White).moves, seen.len() as u64 / 2);
}
