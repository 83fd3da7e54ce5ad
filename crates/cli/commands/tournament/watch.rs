//! A run's progress and its result so far, while it plays.

use loa_files::{Result, counted};
use loa_runner::{Format, Manifest, Progress, Run};

use crate::terminal::progress;

/// Where a run stands among those of one command, whose time left is that of all of them.
pub(super) struct Place {
    /// Its number and their count, in a comparison.
    variant: Option<(usize, usize)>,
    games_elsewhere: u64,
    total: u64,
}

impl Place {
    /// The runs before `index` are finished, with fewer games than were scheduled if by an SPRT.
    pub(super) fn among(runs: &[Run], index: usize) -> Self {
        let games = |runs: &[Run]| runs.iter().map(|run| run.progress().games).sum::<u64>();
        let scheduled: u64 = runs[index..].iter().map(|run| run.progress().scheduled).sum();
        Self {
            variant: (runs.len() > 1).then_some((index + 1, runs.len())),
            games_elsewhere: games(&runs[..index]) + games(&runs[index + 1..]),
            total: games(&runs[..index]) + scheduled,
        }
    }
}

/// Plays the games that are missing, under a meter.
pub(super) fn play_watched(run: &mut Run, place: &Place) -> Result<Progress> {
    let manifest = run.manifest().clone();
    let meter = progress::bar(place.games_elsewhere + run.progress().games, place.total, "games");
    meter.set_may_end_early(manifest.sprt().is_some());
    if let Some((number, count)) = place.variant {
        meter.set_stage(&format!("variant {number} of {count}"));
    }
    let mut last_games = run.progress().games;
    let mut show = |progress: Progress| {
        meter.set_position(place.games_elsewhere + progress.games);
        meter.set_message(result_so_far(&manifest, &progress));
        // An extended run may first write its earlier games again, which takes no time.
        if progress.played == 0 && progress.games > last_games {
            meter.restart_pace();
        }
        last_games = progress.games;
    };
    let progress = run.play(&mut show)?;
    if place.variant.is_some() && progress.played > 0 {
        show(progress);
        meter.log_now();
    }
    Ok(progress)
}

fn result_so_far(manifest: &Manifest, progress: &Progress) -> String {
    if manifest.format() == Format::SelfPlay {
        return counted(progress.positions, "position");
    }
    let Some((leader, leaders_score)) = progress.leader else { return String::new() };
    let Some([wins, draws, losses]) = progress.wins_draws_losses else {
        let name = manifest.agents()[leader].name();
        return format!("{name} has the best score, {:.1}%", 100.0 * leaders_score);
    };
    let share = (wins as f64 + draws as f64 / 2.0) / progress.games as f64;
    let score = format!("+{wins} ={draws} -{losses} ({:.1}%)", 100.0 * share);
    match progress.llr.zip(manifest.sprt().map(|sprt| sprt.bounds())) {
        Some((llr, (lower, upper))) => format!("LLR {llr:+.2} ({lower:.2}, {upper:.2}), {score}"),
        None => score,
    }
}
