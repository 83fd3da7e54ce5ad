//! What is submitted: an experiment, or a sweep of tunes or trainings.

use std::path::{Path, PathBuf};

use anyhow::Result;
use loa_agents::Registry;
use loa_files::{Purpose, Setting, refuse};
use loa_runner::{DryRun, Experiment, RunOptions, Shard};
use loa_tune::{Sweep, SweepReport, TuneFile};

use super::Args;
use crate::terminal::failure::bad_input;

pub(super) struct Work {
    pub(super) name: String,
    pub(super) shards: u64,
    kind: Kind,
}

enum Kind {
    /// The experiment, or one for each variant of its rules.
    Experiment(Vec<Experiment>, RunOptions),
    Sweep(Sweep),
}

impl Work {
    /// Reads the file, and checks it for what sharding needs.
    pub(super) fn load(args: &Args, registry: &Registry) -> Result<Self> {
        if let Some(shards) = args.shards {
            Shard::new(0, shards).map_err(bad_input)?;
        }
        let file = Setting::read(&args.file)?;
        if file.purpose() != Purpose::Tune {
            return Self::of_experiment(args, registry);
        }
        if file.open_table()?.get("sweep").is_none() {
            refuse!(
                "a single tune or training, SPSA included, cannot be sharded: each step depends on \
                 the last; use `loa tune` or `loa train`, or give it a [sweep]"
            );
        }
        Self::of_sweep(args, &file, registry)
    }

    fn of_experiment(args: &Args, registry: &Registry) -> Result<Self> {
        let Some(shards) = args.shards else {
            refuse!("say with --shards N into how many tasks the experiment is to be split");
        };
        let first_shard = Shard::new(0, shards).map_err(bad_input)?;
        let mut variants = Vec::new();
        for variant in Experiment::load(&args.file, registry)? {
            let plan = DryRun::new(&variant.clone().with_shard(first_shard)).map_err(bad_input)?;
            let openings = plan.openings_per_pairing();
            if shards > openings {
                refuse!(
                    "a shard takes whole openings, and this experiment has {openings}; \
                     ask for no more shards than that"
                );
            }
            variants.push(match args.seed {
                Some(seed) => variant.with_seed(seed),
                None => variant,
            });
        }
        let mut options = RunOptions::default();
        options.fresh = args.fresh;
        options.allow_changed_files = args.allow_changed_files;
        Ok(Self { name: variants[0].name(), shards, kind: Kind::Experiment(variants, options) })
    }

    fn of_sweep(args: &Args, file: &Setting, registry: &Registry) -> Result<Self> {
        let mut file = TuneFile::read(file, registry)?
            .with_fresh(args.fresh)
            .with_allow_changed_files(args.allow_changed_files);
        if let Some(seed) = args.seed {
            file = file.with_seed(seed)?;
        }
        let name = file.name().to_owned();
        let TuneFile::Sweep(sweep) = file else { unreachable!("the file has a [sweep]") };
        let members = sweep.members() as u64;
        let shards = args.shards.unwrap_or(members);
        if shards > members {
            refuse!(
                "a shard takes whole members, and this sweep has {members}; \
                 ask for no more shards than that"
            );
        }
        Ok(Self { name, shards, kind: Kind::Sweep(sweep) })
    }

    pub(super) fn is_sweep(&self) -> bool {
        matches!(self.kind, Kind::Sweep(_))
    }

    pub(super) fn default_folder(&self) -> PathBuf {
        match &self.kind {
            Kind::Experiment(variants, _) => variants[0].default_folder(),
            Kind::Sweep(_) => Path::new("results").join(&self.name),
        }
    }

    pub(super) fn is_finished(
        &self,
        shard: Shard,
        out: &Path,
        registry: &Registry,
    ) -> Result<bool> {
        match &self.kind {
            Kind::Experiment(variants, options) => {
                let shares = variants.iter().map(|variant| variant.clone().with_shard(shard));
                are_finished(shares, out, registry, options)
            }
            Kind::Sweep(sweep) => Ok(sweep.is_finished(out, shard, registry)?),
        }
    }

    /// Whether `out` has all the results and their report.
    pub(super) fn is_reported_in(&self, out: &Path, registry: &Registry) -> Result<bool> {
        match &self.kind {
            Kind::Experiment(variants, options) => {
                let is_finished = are_finished(variants.iter().cloned(), out, registry, options)?;
                Ok(is_finished && out.join("report.html").exists())
            }
            Kind::Sweep(_) => {
                let whole = Shard::new(0, 1).map_err(bad_input)?;
                Ok(self.is_finished(whole, out, registry)?
                    && SweepReport::read(&[out.to_owned()], registry)?.is_written_in(out))
            }
        }
    }
}

/// It asks them all, since any may refuse the folder.
fn are_finished(
    experiments: impl Iterator<Item = Experiment>,
    out: &Path,
    registry: &Registry,
    options: &RunOptions,
) -> Result<bool> {
    let mut are_all = true;
    for experiment in experiments {
        are_all &= loa_runner::is_finished(&experiment, out, registry, options)?;
    }
    Ok(are_all)
}
