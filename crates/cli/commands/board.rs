//! `loa board`.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use clap::ValueEnum;
use loa_agents::{PreparedAgent, Registry};
use loa_board::{Agents, Library, NamedAgent, Service};
use loa_core::Game;
use loa_files::refuse;

use super::{
    play::{HINT_AGENT, Level},
    selection::{self, Selection},
};
use crate::terminal::{
    failure::bad_input,
    output::{note, outln},
    signals,
};

/// The same port each time lets an address outlive the server that it came from.
const USUAL_PORT: u16 = 8107;
const USUAL_ANALYSTS: [&str; 2] = ["alphabeta:preset=strongest", "mcts:preset=strongest"];

/// Open a board in the browser, to play on and to see what an agent thinks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa board\n  loa board results/demo --game 3\n  \
    loa board games.pgn --agent mcts:nodes=800 --agent mine.toml")]
pub(crate) struct Args {
    /// A run's folder, any record that `loa replay` reads, or a FEN or moves in quotes [default: a new game]
    input: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// An agent to analyse with and to play against, its .toml file, or its name in the run. Repeat it for several
    /// [default: the strongest alphabeta and mcts]
    #[arg(long, value_name = "SPEC")]
    agent: Vec<String>,
    /// The port on 127.0.0.1; 0 takes a free one [default: 8107, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    let (library, new_game) = match &args.input {
        Some(input) => (read_library(&args.selection, input)?, Game::default()),
        None => (Library::default(), args.selection.single(None)?.game().clone()),
    };
    let agents = agents(&args, registry)?;
    let service = Service::new(agents, library, new_game, args.selection.ply.unwrap_or(0));
    let service = Arc::new(service.reading_with(args.selection.read_options()));
    let stop = signals::stop_flag();
    let address = format!("http://127.0.0.1:{}/", listen(&service, args.port)?);
    outln!("{address}")?;
    note!("The board is at that address, for this computer only. Ctrl-C stops it.");
    if !args.no_open
        && let Err(error) = open::that_detached(&address)
    {
        note!("No browser could be opened ({error}), so open the address in one yourself.");
    }
    while !stop.load(Ordering::Relaxed) {
        std::thread::sleep(Duration::from_millis(50));
    }
    service.stop_searches(Duration::from_secs(2));
    Ok(())
}

fn listen(service: &Arc<Service>, port: Option<u16>) -> anyhow::Result<u16> {
    let wanted = port.unwrap_or(USUAL_PORT);
    match loa_board::listen(service.clone(), wanted) {
        Ok(port) => Ok(port),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse && port.is_none() => {
            listen(service, Some(0))
        }
        Err(error) => refuse!("cannot listen on port {wanted}: {error}; --port 0 takes a free one"),
    }
}

fn read_library(selection: &Selection, input: &Path) -> anyhow::Result<Library> {
    let library = Library::read(selection.open(input)?).map_err(bad_input)?;
    library.warnings().iter().for_each(|warning| note!("warning: {warning}"));
    if let Some(first) = library.records().first() {
        selection.reaching_ply(first.clone())?;
    }
    let file = if input.is_dir() { loa_records::games_file(input) } else { input.to_owned() };
    Ok(library.found_in(file))
}

fn agents(args: &Args, registry: &Registry) -> anyhow::Result<Agents> {
    let built_in = |spec: &str| selection::agent(spec, None, registry);
    let named = |name: &str, about: &str, agent: PreparedAgent| -> anyhow::Result<NamedAgent> {
        for warning in agent.check_start().map_err(bad_input)? {
            note!("warning: {name}: {warning}");
        }
        Ok(NamedAgent::new(name, about, agent, registry))
    };
    let level = |level: &Level| {
        let (name, spec) = level.opponent();
        let about = level.to_possible_value().and_then(|it| it.get_help().map(ToString::to_string));
        named(name, &about.unwrap_or_default(), built_in(spec)?)
    };
    let (specs, input) = match args.agent.is_empty() {
        true => (USUAL_ANALYSTS.to_vec(), None),
        false => (args.agent.iter().map(String::as_str).collect(), args.input.as_deref()),
    };
    let analyst = |spec: &str| named(spec, "", selection::agent(spec, input, registry)?);
    Ok(Agents {
        levels: Level::value_variants().iter().map(level).collect::<Result<_, _>>()?,
        analysts: specs.into_iter().map(analyst).collect::<Result<_, _>>()?,
        adviser: named("the adviser", "", built_in(HINT_AGENT)?)?,
        opponent: args.agent.first().map_or(Level::Easy.opponent().0, String::as_str).to_owned(),
    })
}
