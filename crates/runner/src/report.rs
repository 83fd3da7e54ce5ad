//! A run's folder as a report.

mod effort;

use std::path::Path;

use loa_files::grouped;
use loa_plot::{Report, Summary};

use crate::{
    Error, Manifest, Result,
    folder::{backlog::Backlog, plan::Plan},
    sprt,
};

/// The report on the run in `dir`, finished or not. `anchor` replaces the experiment's.
pub fn report(dir: &Path, anchor: Option<&str>) -> Result<Report> {
    let manifest = Manifest::read(dir)?;
    let backlog = Backlog::open(dir, &manifest)?;
    let joined = (!backlog.is_empty())
        .then(|| backlog.join(&Plan::new(manifest.clone())?, dir))
        .transpose()?;
    let games =
        joined.as_ref().map_or_else(|| loa_records::games_file(dir), |file| file.path().to_owned());
    // A run may have been killed at its very start.
    let summary = match games.exists() && !games.metadata().is_ok_and(|file| file.len() == 0) {
        true => Summary::read(&games).map_err(Error::bad_input)?,
        false => Summary::default(),
    };
    let has_played = |name: &&str| summary.agents().any(|agent| agent == *name);
    let anchor = anchor.or(manifest.anchor().filter(has_played));
    let title = match manifest.shard() {
        Some(shard) => format!("{}, shard {shard}", manifest.name()),
        None => manifest.name().to_owned(),
    };
    let tested = summary.agents().position(|agent| agent == manifest.agents[0].name);
    let status =
        tested.map(|agent| sprt::status(&manifest, summary.results(), agent)).transpose()?;
    let mut report = Report::new(&title, summary, anchor).map_err(Error::bad_input)?;
    describe_experiment(&mut report, &manifest);
    status.flatten().into_iter().for_each(|status| report.set_sprt_status(status));
    effort::describe(&mut report, &manifest, dir);
    Ok(report)
}

fn describe_experiment(report: &mut Report, manifest: &Manifest) {
    report.set_scheduled_games(manifest.scheduled_games());
    report.set_settings(&manifest.settings_text());
    if let Some((test, first)) = manifest.sprt().zip(manifest.agents().first()) {
        report.set_sprt(test, first.name());
    }
    for agent in manifest.agents() {
        if let Some(point) = &agent.sweep {
            report.set_sweep_point(agent.name(), &point.base, &point.at);
        }
    }
    for change in &manifest.changed_files {
        report.add_caveat(format!(
            "games from before and after a file changed are pooled ({change})"
        ));
    }
    // A sequential test is made to be looked at, and raising its cap costs it nothing.
    if !manifest.extended_from.is_empty() && manifest.sprt.is_none() && !manifest.is_self_play() {
        let sizes: Vec<_> = manifest.extended_from.iter().map(|&games| grouped(games)).collect();
        report.add_caveat(format!(
            "the run was extended from {} games a pairing after its results could be seen, \
             and if they prompted that, the intervals and LOS claim too much",
            sizes.join(" and then from ")
        ));
    }
    let outcome = if manifest.is_reproducible() {
        "this plays every game again and compares"
    } else {
        "this checks that the games are legal. They are not reproducible, \
         because an agent plays by the clock or by code of its own"
    };
    let (version, seed) = (manifest.program_version(), manifest.seed());
    let introduction =
        format!("Played by loa {version} with seed {seed}. In the run's folder, {outcome}:");
    report.set_reproduction(&introduction, "loa reproduce .");
}
