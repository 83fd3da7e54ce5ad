//! An experiment's schedule, without playing it.

use loa_core::Game;

use crate::{Error, Experiment, Manifest, folder::plan::Plan};

/// What a run would play.
#[derive(Debug)]
pub struct DryRun(Plan);

/// One game of the schedule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScheduledGame<'a> {
    /// Its number in games.csv.
    pub number: u64,
    /// Who has Black.
    pub black: &'a str,
    /// Who has White.
    pub white: &'a str,
    /// The opening that they play on from.
    pub opening: Game,
}

impl DryRun {
    /// Checks the experiment and draws its openings. It writes nothing and starts no program.
    pub fn new(experiment: &Experiment) -> Result<Self, Error> {
        let plan = Plan::new(experiment.manifest()?)?;
        plan.check_variety().map(|()| Self(plan))
    }

    /// The experiment, with every default resolved.
    pub fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    /// The openings that each pairing plays in the whole run; with SPRT, the most.
    pub fn openings_per_pairing(&self) -> u64 {
        self.manifest().scheduled_openings()
    }

    /// What the run would warn of.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    /// The games, in order; of an adaptive schedule, only the first round.
    pub fn games(&self) -> impl Iterator<Item = ScheduledGame<'_>> {
        let Plan { schedule, openings, .. } = &self.0;
        (0..schedule.known_pairs() * schedule.games_per_pair).map(|row| schedule.fixture(row)).map(
            |fixture| {
                let [black, white] = schedule.names_in(fixture);
                ScheduledGame {
                    number: fixture.game,
                    black,
                    white,
                    opening: openings.game(fixture.opening),
                }
            },
        )
    }
}
