//! `loa submit`.

mod slurm;
mod work;

use std::{
    env, fs,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};
use loa_agents::Registry;
use loa_files::{Folder, SLURM, refuse};
use loa_runner::Shard;

use self::{
    slurm::{Job, JobId, Resources, THREADS, quote},
    work::Work,
};
use crate::terminal::{
    failure::bad_input,
    output::{note, outln},
    results::note_moved,
};

const LAST_ARRAY: &str = "array-job-id";

/// Run an experiment, or a sweep of tunes or trainings, on Slurm: a job array, then a job that merges it
///
/// Run again, it submits only the shards that are unfinished. An SPRT or a single tune (SPSA included)
/// cannot be sharded, since each step depends on all earlier games.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    loa submit demo.toml --shards 8 --partition short --time 1:00:00 --cpus 4 -- --account=lab")]
pub(crate) struct Args {
    /// The experiment file, or a tuning file with a sweep
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// The number of tasks to split it into, which an experiment needs [default: one for each member of a sweep]
    #[arg(long, value_name = "N")]
    shards: Option<u64>,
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
    let work = Work::load(&args, registry)?;
    let out = args.out.clone().unwrap_or_else(|| work.default_folder());
    let out = path::absolute(&out).context("--out").map_err(bad_input)?;

    // A folder that a job would refuse is an error now, rather than after hours in the queue.
    if work.is_reported_in(&out, registry)? {
        return Ok(outln!("Nothing to submit: {} is finished.", out.display())?);
    }
    let mut unfinished = Vec::new();
    for index in 0..work.shards {
        let shard = Shard::new(index, work.shards).map_err(bad_input)?;
        if !work.is_finished(shard, &out, registry)? {
            unfinished.push(index);
        }
    }

    let (array, merge) = jobs(&args, &work, &out, &unfinished)?;
    if let Some(limit) =
        array.as_ref().map(|_| slurm::max_array_size()).filter(|&limit| work.shards > limit)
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
            outln!("Job {} plays {} of {} shards.", id.number, unfinished.len(), work.shards)?;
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

/// The array, if any shard is unfinished, and the merge.
fn jobs(args: &Args, work: &Work, out: &Path, unfinished: &[u64]) -> Result<(Option<Job>, Job)> {
    let loa = match crate::embedded::LAUNCHER.get() {
        Some(words) => words.iter().map(quote).collect::<Result<Vec<_>>>()?.join(" "),
        None => quote(env::current_exe()?)?,
    };
    let start = format!("#!/bin/sh\nset -eu\ncd {}\n", quote(env::current_dir()?)?);
    let (file, dir, count) = (quote(path::absolute(&args.file)?)?, quote(out)?, work.shards);
    let seed = args.seed.map(|seed| format!(" --seed {seed}")).unwrap_or_default();
    let consent = if args.allow_changed_files { " --allow-changed-files" } else { "" };
    let task = format!("--shard \"$SLURM_ARRAY_TASK_ID/{count}\"");
    let [play, join] = if work.is_sweep() {
        // With nothing left to run, the command writes the report.
        let command = format!("tune {file}{seed}{consent}");
        [vec![command.clone(), task, format!("--out {dir}")], vec![command, format!("--out {dir}")]]
    } else {
        let own_folder = format!("--out {dir}/\"shard-$SLURM_ARRAY_TASK_ID-of-{count}\"");
        // Only the shards of this count: the folder may hold those of an earlier split too.
        let merge = format!("merge {dir}/shard-*-of-{count}{consent}");
        [
            vec![format!("run {file}{seed}{consent}"), task, own_folder],
            vec![merge, format!("--out {dir}")],
        ]
    }
    .map(|lines| {
        format!("{start}exec {loa} {} \\\n    --threads {THREADS}\n", lines.join(" \\\n    "))
    });
    let name = &work.name;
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
