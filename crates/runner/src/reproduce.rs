//! Playing a run again from its manifest, and comparing.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use loa_agents::{PreparedAgent, Registry};
use loa_files::refuse;
use loa_folders::{AgentSources, Rerun};
use loa_records::{MoveNote, MoveNotes, moves_file, part_file};

use crate::{
    Cancel, Error, Manifest, ManifestAgent, PlayedGame, Result, Workers,
    experiment::schedule::Fixture,
    folder::{
        plan::Plan,
        positions::{GAMES_PER_PART, PartChecker},
        stored::{StoredGame, StoredGames, expect},
    },
    sprt::SprtState,
};

/// How to check a run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReproduceOptions {
    /// The threads and the stop flag.
    pub workers: Workers,
    /// The one game to check, or all of them.
    pub game: Option<u64>,
    /// Whether to start the outside programs that the manifest names, and compare their games too.
    pub allow_external: bool,
    /// Agents that play in place of the stored ones of their names, such as those whose code the
    /// folder does not hold.
    pub agents: Vec<(String, PreparedAgent)>,
}

impl ReproduceOptions {
    /// Where the agents that play again come from.
    pub fn sources<'a>(&'a self, registry: &'a Registry) -> AgentSources<'a> {
        AgentSources { registry, allow_external: self.allow_external, own: &self.agents }
    }
}

/// How many games passed each kind of check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reproduced {
    /// Played again, with the same moves and result.
    pub identical: u64,
    /// Not repeatable, but legal from their opening to their stated result.
    pub legal: u64,
}

/// A run's folder, ready to be checked. It is only read.
#[derive(Debug)]
pub struct Reproduction {
    dir: PathBuf,
    plan: Plan,
    rerun: Rerun,
    options: ReproduceOptions,
}

impl Reproduction {
    /// Reads the manifest in `dir` and prepares its agents.
    pub fn open(dir: &Path, registry: &Registry, options: &ReproduceOptions) -> Result<Self> {
        let plan = Plan::new(Manifest::read(dir)?)?.following(dir)?;
        let names = || plan.manifest.agents.iter().map(ManifestAgent::name);
        for (name, _) in &options.agents {
            if plan.manifest.agent(name).is_none() {
                let hint = loa_core::did_you_mean(name, names());
                refuse!("{} has no agent named {name:?}{hint}", dir.display());
            }
        }
        let players = options.game.map(|game| plan.schedule.numbered(game).agents);
        let is_needed = |agent| players.is_none_or(|players| players.contains(&agent));
        let rerun = Rerun::new(&plan.manifest, options.sources(registry), is_needed)?;
        Ok(Self { dir: dir.to_owned(), plan, rerun, options: options.clone() })
    }

    /// The run's manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.plan.manifest
    }

    /// Which agent kinds have changed since the run, and whose games will not be played again.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.rerun.changes();
        for skipped in &self.rerun.skipped {
            warnings.push(format!("{skipped}; its games are checked for legality only"));
        }
        warnings
    }

    /// Checks the games, and calls `report` about ten times a second.
    ///
    /// The first difference is an error that names its game and ply. So is a missing game.
    pub fn check(&self, mut report: impl FnMut(Reproduced)) -> Result<Reproduced> {
        let games = StoredGames::open(&self.dir)?;
        let path = games.path.clone();
        let wanted = self.options.game;
        let rows = (0..).zip(games).filter(|(row, stored)| {
            stored.is_err()
                || wanted.is_none_or(|game| self.plan.schedule.fixture(*row).game == game)
        });
        let mut tally = Checked::default();
        let notes = MoveNotes::of_moves_csv(&self.dir).map_err(Error::failed)?;
        let mut recorded = Recorded { notes, parts: PartChecker::new(&self.dir) };
        self.options.workers.in_order_with_ticks(
            rows.take(wanted.map_or(usize::MAX, |_| 1)),
            |(row, stored), cancel| self.check_row(&path, row, &stored?, cancel),
            &mut (&mut tally, &mut recorded),
            |(tally, recorded), mut game| {
                let checked = self.check_recorded(recorded, &mut game);
                checked.map_err(|fault| self.explain(fault))?;
                tally.accept(&self.plan, game)
            },
            |(tally, _)| {
                report(tally.counts);
                Ok(())
            },
        )?;
        let (found, scheduled) = (tally.games(), self.plan.schedule.games());
        match wanted {
            Some(game) if found == 0 => refuse!("{} holds no game {game}", path.display()),
            None if found < scheduled && !tally.score.is_over(&self.plan) => {
                let missing = self.plan.schedule.fixture(found).game;
                Err(Error::failed(format!(
                    "game {missing} is missing: the {found} games in {} pass, but the manifest \
                     schedules {scheduled}; run the experiment again to finish it",
                    path.display()
                )))
            }
            Some(_) => Ok(tally.counts),
            None => recorded.parts.finish().map(|()| tally.counts).map_err(Error::failed),
        }
    }

    /// A difference, with whatever may have caused it.
    fn explain(&self, difference: String) -> Error {
        self.rerun.explain(Error::failed(difference))
    }

    /// Holds moves.csv and the positions to the game, and to its searches if it `was_played`.
    fn check_recorded(
        &self,
        recorded: &mut Recorded,
        checked: &mut CheckedGame,
    ) -> Result<(), String> {
        let (row, was_played, game) = (checked.row, checked.was_played, &mut checked.game);
        let number = self.plan.schedule.fixture(row).game;
        let notes = match &mut recorded.notes {
            Some(notes) => notes.of_game(number, &game.game).map_err(|error| error.to_string())?,
            None => Vec::new(),
        };
        let search =
            |it: &MoveNote| (it.score, it.points, it.win_in, it.loss_in, it.depth, it.nodes);
        for note in notes {
            let again = game.notes.binary_search_by_key(&note.ply, |again| again.ply);
            if again.is_ok_and(|at| search(&game.notes[at]) != search(&note)) {
                return Err(format!(
                    "game {number} differs: at ply {}, the search is not as {} has it",
                    note.ply,
                    moves_file(&self.dir).display()
                ));
            }
        }
        if self.plan.manifest.is_self_play() {
            let found = recorded.parts.check(&self.plan.positions(row, game), was_played);
            if !found.map_err(|error| error.to_string())? {
                let path = part_file(&self.dir, row / GAMES_PER_PART);
                return Err(format!("{} is missing", path.display()));
            }
        }
        Ok(())
    }

    /// Requires a legal game, and the same game again if both of its agents can play.
    fn check_row(
        &self,
        path: &Path,
        row: u64,
        stored: &StoredGame,
        cancel: &Cancel,
    ) -> Result<CheckedGame> {
        let differs = |game: String, fault: String| {
            let place = format!("{}, line {}", path.display(), stored.line);
            self.explain(format!("{game} differs: {fault} ({place})"))
        };
        let fixture: Fixture = (self.plan.identify(row, stored)).map_err(|fault| {
            differs(format!("game {}", self.plan.schedule.fixture(row).game), fault)
        })?;
        let differs = |fault| differs(self.plan.schedule.describe(fixture), fault);
        let again = match fixture.agents.map(|agent| self.rerun.agents[agent].as_ref()) {
            [Some(black), Some(white)] => Some(self.plan.play(fixture, [black, white], cancel)?),
            _ => None,
        };
        if let Some(again) = &again {
            compare(stored, again).map_err(differs)?;
        }
        let replayed = self.plan.replay(fixture, stored).map_err(differs)?;
        Ok(CheckedGame { row, was_played: again.is_some(), game: again.unwrap_or(replayed) })
    }
}

fn compare(stored: &StoredGame, again: &PlayedGame) -> Result<(), String> {
    let mut recorded = stored.moves.split_ascii_whitespace();
    let shown = |text: &str| text.escape_debug().take(40).collect::<String>();
    let mut position = *again.game().start();
    for (ply, &mv) in (1..).zip(again.game().moves()) {
        match recorded.next() {
            Some(text) if position.parse_move(text) == Ok(mv) => {
                position = position.play_unchecked(mv)
            }
            Some(text) => {
                return Err(format!("ply {ply} is recorded as {}, but is now {mv}", shown(text)));
            }
            None => return Err(format!("the record ends before ply {ply}, which is now {mv}")),
        }
    }
    if let Some(text) = recorded.next() {
        let ply = again.game().moves().len() + 1;
        return Err(format!(
            "ply {ply} is recorded as {}, but the game now ends before it",
            shown(text)
        ));
    }
    expect("termination", stored.verdict.termination(), again.verdict().termination())?;
    expect("winner", stored.verdict.winner_name(), again.verdict().winner_name())
}

/// A row of games.csv that has passed.
struct CheckedGame {
    row: u64,
    game: PlayedGame,
    /// Whether its agents played it again. Otherwise only its moves were replayed.
    was_played: bool,
}

/// What a folder holds of its games, besides games.csv.
struct Recorded {
    notes: Option<MoveNotes>,
    parts: PartChecker,
}

#[derive(Default)]
struct Checked {
    counts: Reproduced,
    score: SprtState,
    first_of_pair: Option<PlayedGame>,
}

impl Checked {
    fn games(&self) -> u64 {
        self.counts.identical + self.counts.legal
    }

    fn accept(
        &mut self,
        plan: &Plan,
        CheckedGame { game, was_played, .. }: CheckedGame,
    ) -> Result<ControlFlow<()>> {
        if self.score.is_decided {
            let games = self.games();
            return Err(Error::failed(format!("game {games} is extra: the SPRT ends before it")));
        }
        if was_played {
            self.counts.identical += 1;
        } else {
            self.counts.legal += 1;
        }
        match self.first_of_pair.take() {
            Some(first) => {
                if let Some(pair) = plan.for_sprt(self.games() / 2 - 1, &[first, game]) {
                    self.score.add(&plan.manifest, pair);
                }
            }
            None => self.first_of_pair = Some(game),
        }
        Ok(ControlFlow::Continue(()))
    }
}
