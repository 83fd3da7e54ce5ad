//! `loa submit`.

mod slurm;

use std::{
    env, fs,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};
use loa_agents::Registry;
use loa_files::{Folder, Purpose, SLURM, Setting, refuse};
use loa_runner::{DryRun, Experiment, RunOptions, Shard};

use self::slurm::{Job, JobId, Resources, THREADS, quote};
use crate::terminal::{
    failure::bad_input,
    output::{note, outln},
    results::note_moved,
};

const LAST_ARRAY: &str = "array-job-id";

/// Run an experiment on Slurm, as a job array and a job that merges it
///
/// Run again, it submits only the shards that are unfinished. An SPRT or a tune (SPSA included)
/// cannot be sharded, since each step depends on all earlier games.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    loa submit demo.toml --shards 8 --partition short --time 1:00:00 --cpus 4 -- --account=lab")]
pub(crate) struct Args {
    /// The experiment file
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// The number of tasks to split it into
    #[arg(long, value_name = "N")]
    shards: u64,
    /// The folder for the results, which every node must see [default: results/<name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The master seed, in place of the file's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Move earlier results aside and start over
    #[arg(long)]
    fresh: bool,
    /// Resume although an agent's files have changed; the report will say so
    #[arg(long)]
    allow_changed_files: bool,
    /// Print the scripts and submit nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    resources: Resources,
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<()> {
    args.resources.check()?;
    let variants = load(&args, registry)?;
    let out = args.out.clone().unwrap_or_else(|| variants[0].default_folder());
    let out = path::absolute(&out).context("--out").map_err(bad_input)?;
    let shards = (0..args.shards).map(|index| Shard::new(index, args.shards));
    let shards = shards.collect::<Result<Vec<_>, _>>().map_err(bad_input)?;

    let mut options = RunOptions::default();
    (options.fresh, options.allow_changed_files) = (args.fresh, args.allow_changed_files);
    // A folder that a job would refuse is an error now, rather than after hours in the queue.
    let is_done = |shard: Option<Shard>| {
        variants.iter().try_fold(true, |all, variant| {
            let share = shard.into_iter().fold(variant.clone(), Experiment::with_shard);
            share.is_finished_under(&out, registry, &options).map(|is_finished| all && is_finished)
        })
    };
    if is_done(None)? && out.join("report.html").exists() {
        return Ok(outln!("Nothing to submit: {} is finished.", out.display())?);
    }
    let mut unfinished = Vec::new();
    for &shard in &shards {
        if !is_done(Some(shard))? {
            unfinished.push(shard.index());
        }
    }

    let (array, merge) = jobs(&args, &variants[0].name(), &out, &unfinished)?;
    if let Some(limit) =
        array.as_ref().map(|_| slurm::max_array_size()).filter(|&limit| args.shards > limit)
    {
        note!(
            "warning: Slurm refuses more shards than its MaxArraySize, which seems to be {limit}; ask for fewer, each with more --cpus"
        );
    }
    if args.dry_run {
        array.iter().try_for_each(|array| anyhow::Ok(outln!("{}", array.describe()?)?))?;
        let merge = if array.is_some() {
            merge.after(&JobId { number: "ARRAY_JOB_ID".into(), cluster: None })
        } else {
            merge
        };
        return Ok(outln!("{}", merge.describe()?.trim_end())?);
    }

    refuse_if_queued(&out)?;
    let new_folders: Vec<_> = out.ancestors().take_while(|dir| !dir.exists()).collect();
    let folder = Folder::claim(&out, args.fresh)?;
    note_moved(folder.moved_aside());
    // The merge job needs the lock, and may start at once.
    drop(folder);

    let merge = match array {
        None => merge,
        Some(array) => {
            let id = array.submit().inspect_err(|_| remove(&new_folders))?;
            let id = id.with_context(|| {
                format!("sbatch gave no job id, but the shards may be queued; once they have ended, submit again to merge them in {}", out.display())
            })?;
            outln!("Job {} plays {} of {} shards.", id.number, unfinished.len(), shards.len())?;
            let record = out.join(SLURM).join(LAST_ARRAY);
            fs::write(&record, id.to_string())
                .with_context(|| format!("cannot write {}", record.display()))?;
            merge.after(&id)
        }
    };
    let id = merge.submit().context("submit again once the shards have ended, to merge them")?;
    let id = id.map_or("?".to_owned(), |id| id.number);
    outln!("Job {id} merges them into {}", out.display())?;
    Ok(outln!("Logs are in {}", out.join(SLURM).display())?)
}

/// The experiment, or one for each rule variant, checked for what sharding needs.
fn load(args: &Args, registry: &Registry) -> Result<Vec<Experiment>> {
    let first_shard = Shard::new(0, args.shards).map_err(bad_input)?;
    if Setting::read(&args.file)?.purpose() == Purpose::Tune {
        let why = "cannot be sharded: each step depends on the last; use `loa tune`";
        refuse!("a tune, SPSA included, {why}");
    }
    let variants = Experiment::load(&args.file, registry)?;
    for variant in &variants {
        let plan = DryRun::new(&variant.clone().with_shard(first_shard)).map_err(bad_input)?;
        let openings = plan.manifest().scheduled_openings();
        if args.shards > openings {
            refuse!(
                "a shard takes whole openings, and this experiment has {openings}; \
                 ask for no more shards than that"
            );
        }
    }
    let seeded = |variant: Experiment| args.seed.into_iter().fold(variant, Experiment::with_seed);
    Ok(variants.into_iter().map(seeded).collect())
}

/// The array, if any shard is unfinished, and the merge.
fn jobs(args: &Args, name: &str, out: &Path, unfinished: &[u64]) -> Result<(Option<Job>, Job)> {
    let loa = match crate::LAUNCHER.get() {
        Some(words) => words.iter().map(quote).collect::<Result<Vec<_>>>()?.join(" "),
        None => quote(env::current_exe()?)?,
    };
    let start = format!("#!/bin/sh\nset -eu\ncd {}\n", quote(env::current_dir()?)?);
    let (file, dir, count) = (quote(path::absolute(&args.file)?)?, quote(out)?, args.shards);
    let seed = args.seed.map(|seed| format!(" --seed {seed}")).unwrap_or_default();
    let consent = if args.allow_changed_files { " --allow-changed-files" } else { "" };
    let play = format!(
        "{start}exec {loa} run {file}{seed}{consent} \\\n    \
         --shard \"$SLURM_ARRAY_TASK_ID/{count}\" \\\n    \
         --out {dir}/\"shard-$SLURM_ARRAY_TASK_ID-of-{count}\" \\\n    \
         --threads {THREADS}\n"
    );
    // Only the shards of this count: the folder may hold those of an earlier split too.
    let join = format!(
        "{start}exec {loa} merge {dir}/shard-*-of-{count}{consent} \\\n    \
         --out {dir} \\\n    \
         --threads {THREADS}\n"
    );
    let (scripts, resources) = (out.join(SLURM), &args.resources);
    let array = Job::array(&format!("loa-{name}"), play, &scripts, resources, unfinished);
    let merge = Job::merge(&format!("loa-{name}-merge"), join, &scripts, resources);
    Ok(((!unfinished.is_empty()).then_some(array), merge))
}

fn refuse_if_queued(out: &Path) -> Result<()> {
    let record = out.join(SLURM).join(LAST_ARRAY);
    let Some(job) = fs::read_to_string(&record).ok().as_deref().and_then(JobId::parse) else {
        return Ok(());
    };
    let (number, out) = (&job.number, out.display());
    let is_queued = job.is_queued().with_context(|| {
        let way_on = format!("try again, or delete {} if it has ended", record.display());
        format!("cannot tell whether job {number} is still at work on {out}; {way_on}")
    })?;
    if is_queued {
        let cluster = job.cluster_option().map(|option| option + " ").unwrap_or_default();
        refuse!(
            "job {number} is still at work on {out}; wait for it, or run: scancel {cluster}{number}"
        );
    }
    Ok(())
}

/// Takes away the folders that a refused submission made, innermost first.
fn remove(new_folders: &[&Path]) {
    if let Some((out, parents)) = new_folders.split_first() {
        // The refusal is the error worth reporting.
        let _ = fs::remove_dir_all(out).and_then(|()| parents.iter().try_for_each(fs::remove_dir));
    }
}
