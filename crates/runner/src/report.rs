//! A run's folder as a report.

mod effort;
mod kin;
mod matched;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use loa_agents::Registry;
use loa_files::{Differences, grouped, refuse};
use loa_plot::{MatchedResults, Provenance, Report, Summary};

use crate::{
    Error, Format, Manifest, ManifestAgent, Result,
    folder::{backlog::Backlog, plan::Plan, stored::StoredGames},
    sprt,
};

/// The report on the run in `dir`, finished or not. `anchor` replaces the experiment's.
pub fn report(dir: &Path, anchor: Option<&str>) -> Result<Report> {
    let manifest = Manifest::read(dir)?;
    let summary = summarize(&[(manifest.clone(), dir)])?;
    let has_played = |name: &&str| loa_files::find_name(name, summary.agents()).is_some();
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
    if let Some(status) = status.flatten() {
        report.set_sprt_status(status);
    }
    describe_agents(&mut report, &[(manifest, dir)])?;
    Ok(report)
}

/// One report on the games of several runs, in which a name must mean the same agent throughout.
pub fn joint_report(dirs: &[PathBuf], anchor: Option<&str>, registry: &Registry) -> Result<Report> {
    let runs = dirs
        .iter()
        .map(|dir| Ok((Manifest::read(dir)?, dir.as_path())))
        .collect::<Result<Vec<_>>>()?;
    check_agents(&runs, registry)?;
    let summary = summarize(&runs)?;
    let has_played = |name: &&str| loa_files::find_name(name, summary.agents()).is_some();
    let anchor = anchor
        .or_else(|| runs.iter().find_map(|(manifest, _)| manifest.anchor().filter(has_played)));
    let mut names = Vec::from_iter(runs.iter().map(|(manifest, _)| manifest.name()));
    names.dedup();
    let title = if names.len() > 3 {
        format!("{} and {} more runs", names[0], runs.len() - 1)
    } else {
        names.join(" + ")
    };
    let mut report = Report::new(&title, summary, anchor).map_err(Error::bad_input)?;
    report.set_provenance(joint_provenance(&runs, anchor));
    if differ(&runs, |run| run.adjudication) {
        report.add_caveat(
            "the runs differ in their adjudication, and so in how games end".to_owned(),
        );
    }
    if differ(&runs, |run| run.time_margin) {
        report
            .add_caveat("the runs differ in their time margin, and so in how games end".to_owned());
    }
    for (manifest, dir) in &runs {
        if manifest.sprt.is_some() {
            report.add_caveat(format!(
                "{} is an SPRT, which stops when its result looks clear and so overstates it",
                manifest.name()
            ));
        } else if (StoredGames::open(dir)?.whole_lines_only().count() as u64)
            < manifest.scheduled_games()
        {
            report.add_caveat(format!("{} is unfinished", manifest.name()));
        }
    }
    describe_agents(&mut report, &runs)?;
    Ok(report)
}

type Runs<'a> = [(Manifest, &'a Path)];

fn differ<T: PartialEq>(runs: &Runs, setting: impl Fn(&Manifest) -> T) -> bool {
    runs.windows(2).any(|two| setting(&two[0].0) != setting(&two[1].0))
}

/// The settings of several runs, one after the other.
pub(crate) fn settings_of<'a>(runs: impl Iterator<Item = &'a Manifest>) -> String {
    let settings = runs.map(|run| format!("# {}\n{}", run.name(), run.settings_text()));
    Vec::from_iter(settings).join("\n")
}

/// For the folder of a `kind` that holds this run, or others like it.
pub(crate) fn provenance(kind: &str, run: &Manifest, settings: &str) -> Provenance {
    let effect = if run.is_reproducible() {
        "plays every game again and compares"
    } else {
        "checks that the games are legal. They are not reproducible, \
         because an agent plays by the clock, on several threads or by code of its own"
    };
    Provenance::of_folder(kind, run.program_version(), run.seed(), effect, settings)
}

fn joint_provenance(runs: &Runs, anchor: Option<&str>) -> Provenance {
    let mut provenance = Provenance::new(
        "From where this report was asked for, these check each run and rate them together again:",
        &settings_of(runs.iter().map(|(manifest, _)| manifest)),
    );
    let mut arguments = vec!["report".to_owned()];
    for (_, dir) in runs {
        provenance = provenance.command(["reproduce", &dir.to_string_lossy()]);
        arguments.push(dir.display().to_string());
    }
    arguments.extend(anchor.map(|anchor| format!("--anchor={anchor}")));
    arguments.extend(["--out", "joint-report"].map(String::from));
    provenance.command(arguments)
}

fn check_agents(runs: &Runs, registry: &Registry) -> Result<()> {
    let mut known = BTreeMap::new();
    for (manifest, dir) in runs {
        if manifest.is_self_play() {
            refuse!("{} holds self-play, which rates no agents", dir.display());
        }
        for ManifestAgent { name, stored, .. } in manifest.agents() {
            let (first, first_dir) = *known.entry(name).or_insert((stored, dir));
            let mut differences = Differences::between(
                &first.comparable(registry),
                &stored.comparable(registry),
                &[],
            );
            differences.0.extend(first.changed_files(stored));
            if !differences.0.is_empty() {
                let (first_dir, dir) = (first_dir.display(), dir.display());
                refuse!(
                    "the agent {name:?} is not the same in {first_dir} and in {dir}, so its games cannot be pooled:{differences}"
                );
            }
        }
    }
    Ok(())
}

fn summarize(runs: &Runs) -> Result<Summary> {
    let (mut files, mut joined) = (Vec::new(), Vec::new());
    for (manifest, dir) in runs {
        let backlog = Backlog::open(dir, manifest)?;
        if backlog.is_empty() {
            files.push(loa_records::games_file(dir));
        } else {
            joined.push(backlog.join(&mut Plan::new(manifest.clone())?, dir)?);
            files.extend(joined.last().map(|file| file.path().to_owned()));
        }
    }
    // A run may have been killed at its very start.
    let files = files.iter().filter(|file| file.metadata().is_ok_and(|file| file.len() > 0));
    let files = Vec::from_iter(files.map(PathBuf::as_path));
    Summary::read_together(&files, differ(runs, |run| run.adjudication)).map_err(Error::bad_input)
}

fn describe_experiment(report: &mut Report, manifest: &Manifest) {
    report.set_scheduled_games(manifest.scheduled_games());
    report.set_provenance(provenance("run", manifest, &manifest.settings_text()));
    if let Some((test, first)) = manifest.sprt().zip(manifest.agents().first()) {
        report.set_sprt(test, first.name());
    }
}

/// What holds of each run's agents and games, whichever others it is reported with.
fn describe_agents(report: &mut Report, runs: &Runs) -> Result<()> {
    let mut agents: Vec<&ManifestAgent> = Vec::new();
    for agent in runs.iter().flat_map(|(manifest, _)| manifest.agents()) {
        match agents.iter_mut().find(|known| known.name == agent.name) {
            Some(known) if known.sweep.is_none() => *known = agent,
            Some(_) => {}
            None => agents.push(agent),
        }
    }
    for agent in &agents {
        if let Some(point) = &agent.sweep {
            report.set_sweep_point(agent.name(), &point.base, &point.at);
        }
    }
    runs.iter().for_each(|(manifest, _)| add_caveats(report, manifest));
    effort::describe(report, &agents, runs.iter().map(|&(_, dir)| dir));
    if runs.iter().all(|(manifest, _)| manifest.matched) {
        let matched = matched_results(report.summary(), runs, &agents)?;
        report.set_matched(matched);
    }
    Ok(())
}

/// `pooled` has the games of all the runs, but each board's win rates come from its own.
fn matched_results(
    pooled: &Summary,
    runs: &Runs,
    agents: &[&ManifestAgent],
) -> Result<MatchedResults> {
    let (mut results, mut rest) = (MatchedResults::default(), runs.to_vec());
    while let Some(board) = rest.first().map(|(run, _)| (run.layout, run.rules)) {
        let alike =
            Vec::from_iter(rest.extract_if(.., |(run, _)| (run.layout, run.rules) == board));
        let meetings = matched::meetings(&Vec::from_iter(alike.iter().map(|(run, _)| run)), agents);
        if alike.len() == runs.len() {
            results.add(pooled, meetings);
        } else {
            results.add(&summarize(&alike)?, meetings);
        }
    }
    Ok(results)
}

fn add_caveats(report: &mut Report, manifest: &Manifest) {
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
    if manifest.format == Format::Adaptive {
        report.add_warning("an adaptive schedule gives each agent other opponents, so compare their Elo and not their scores".to_owned());
    }
}
