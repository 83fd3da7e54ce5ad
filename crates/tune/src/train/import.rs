//! Positions to learn from, out of `.npz` files.

use std::path::PathBuf;

use loa_files::{Error, Result, refuse};
use loa_network::Dataset;
use loa_records::{PositionReader, PositionRow};

use super::{examples::dataset_of, settings::Train};
use crate::{
    examples::{Examples, is_in_share},
    openings::HeldBack,
    setup::Setup,
};

/// They take about 36 bytes each in memory.
const MOST_POSITIONS: usize = 1_000_000_000;

/// Every row that has a score or a result, but for those of forfeited games.
pub(super) fn read_positions(
    files: &[PathBuf],
    train: &Train,
    setup: &Setup,
    held_back: &mut HeldBack,
) -> Result<Examples<Dataset>> {
    let rules = train.target_rules(setup);
    let mut examples = Examples::<Dataset>::default();
    let mut games = 0;
    for file in files {
        let mut rows = PositionReader::open(file).map_err(Error::bad_input)?.peekable();
        let mut consecutive = Vec::new();
        while let Some(row) = rows.next() {
            let row = row.map_err(Error::bad_input)?;
            held_back.note(&row.position);
            let next = rows.peek().and_then(|next| next.as_ref().ok());
            let next_in_game = next.filter(|next| next.game == row.game);
            let goes_on = next_in_game.is_some_and(|next| follows(&row, next));
            consecutive.push(if setup.is_revision_1() { row.unmarked() } else { row });
            if goes_on {
                continue;
            }
            // Rows may have been filtered or shuffled, and then a return runs only to the gap.
            let dataset = dataset_of(&consecutive, &rules);
            examples.add_game(&dataset, is_in_share(games, train.validation));
            consecutive.clear();
            games += u64::from(next_in_game.is_none());
            if examples.training.len() > MOST_POSITIONS {
                refuse!("`data` may hold at most {MOST_POSITIONS} positions");
            }
        }
    }
    if examples.training.is_empty() {
        refuse!("`data` holds no position with a score or a result, outside forfeited games");
    }
    Ok(examples)
}

fn follows(row: &PositionRow, next: &PositionRow) -> bool {
    row.ply.checked_add(1) == Some(next.ply) && row.position.turn() != next.position.turn()
}

#[cfg(test)]
mod tests {
    use loa_agents::Registry;
    use loa_files::Setting;
    use loa_runner::{Experiment, Format, Referee, Run, RunOptions};

    use super::*;
    use crate::{file, methods::AnyMethod};

    /// Plays the games of a run of self-play again, as a training plays its own.
    fn play_again(
        dir: &std::path::Path,
        agent: &str,
        registry: &Registry,
    ) -> Vec<Vec<PositionRow>> {
        let agent = registry.prepare(&agent.parse().unwrap(), dir).unwrap().with_random_moves(0.3);
        let games = std::fs::read(dir.join("games.csv")).unwrap();
        let mut seeds = csv::Reader::from_reader(&games[..])
            .into_deserialize::<std::collections::HashMap<String, String>>()
            .map(|row| row.unwrap()["seed"].parse().unwrap());
        let records = loa_records::RecordReader::open(&dir.join("games.csv"), Default::default());
        let play = |record: std::result::Result<loa_records::Record, _>| {
            let record = record.unwrap();
            let mut opening = record.game().clone();
            while opening.moves().len() > record.opening_plies().unwrap() {
                opening.undo();
            }
            let referee = Referee::new(&agent, &agent);
            referee.play_for_positions(opening, seeds.next().unwrap(), 0).unwrap().1
        };
        records.unwrap().map(play).collect()
    }

    #[test]
    fn stored_games_give_exactly_the_targets_that_playing_them_gives() {
        let registry = Registry::builtin();
        for (agent, keys) in [
            ("alphabeta:nodes=30", ""),
            ("alphabeta:nodes=200", "policy_at_random_moves = true"),
            ("mcts:nodes=20,temperature=1", "discount = 0.99"),
            ("mcts:nodes=20,temperature=1", "cut_at_sampled_moves = true"),
        ] {
            let dir = tempfile::tempdir().unwrap();
            let experiment = Experiment::new()
                .with_format(Format::SelfPlay)
                .with_layout(loa_core::Position::standard(6).unwrap())
                .with_games(6)
                .with_random_moves(0.3);
            let experiment = experiment.with_agent(agent, &registry).unwrap();
            let run = Run::open(&experiment, dir.path(), &registry, &RunOptions::default());
            run.unwrap().play(|_| {}).unwrap();

            let text = format!("agent = '{agent}'\n[train]\ngames = 10\nvalidation = 0\n{keys}");
            let settings = Setting::parse(&text, "t.toml".as_ref()).unwrap();
            let plan = file::read(&settings, &registry).unwrap().plan;
            let AnyMethod::Train(train) = &plan.method else { panic!("it is a training") };
            let mut held_back = HeldBack::new(&plan.openings().unwrap());
            let stored = read_positions(&[dir.path().into()], train, &plan.setup, &mut held_back);

            let games = play_again(dir.path(), agent, &registry);
            let mut fresh = Examples::default();
            for rows in &games {
                fresh.add_game(&dataset_of(rows, &train.target_rules(&plan.setup)), false);
            }
            assert!(stored.unwrap() == fresh, "{agent}, {keys}");
            let marks = Vec::from_iter(games.iter().flatten().map(|row| row.marks.unwrap()));
            assert!(marks.iter().any(|it| it.is_random) && marks.iter().any(|it| it.is_proven));
            assert_eq!(marks.iter().any(|it| it.is_sampled), agent.starts_with("mcts"));
        }
    }
}
