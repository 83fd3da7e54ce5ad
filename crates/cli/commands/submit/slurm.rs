//! Talking to Slurm.

use std::{
    ffi::{OsStr, OsString},
    fs, io,
    num::NonZeroU32,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, anyhow};

use crate::terminal::failure::bad_input;

/// The CPUs that Slurm has granted, as a shell word. The node may have many more.
pub(super) const THREADS: &str = r#""${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}""#;

#[derive(clap::Args)]
#[command(next_help_heading = "Slurm options")]
pub(super) struct Resources {
    /// The partition
    #[arg(long, value_name = "NAME")]
    partition: Option<String>,
    /// The time limit of each task, such as 30 (minutes) or 2:00:00
    #[arg(long)]
    time: Option<String>,
    /// The memory of each task, such as 2G
    #[arg(long, value_name = "SIZE", alias = "memory")]
    mem: Option<String>,
    /// The CPUs of each task, which plays on as many threads
    #[arg(long, value_name = "N", alias = "cpus-per-task")]
    cpus: Option<NonZeroU32>,
    /// The most tasks that may run at once
    #[arg(long, value_name = "N")]
    max_running: Option<NonZeroU32>,
    /// Any other options for sbatch, given to both jobs
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    others: Vec<String>,
}

impl Resources {
    pub(super) fn check(&self) -> Result<()> {
        let is_ours = |option: &&String| {
            ["--array", "-a", "--wrap"].iter().any(|ours| option.starts_with(ours))
        };
        self.others.iter().find(is_ours).map_or(Ok(()), |option| {
            Err(bad_input(anyhow!("{option} cannot be passed on to sbatch: loa submit decides it")))
        })
    }

    fn options(&self) -> impl Iterator<Item = String> {
        let named = [
            ("partition", self.partition.clone()),
            ("time", self.time.clone()),
            ("mem", self.mem.clone()),
            ("cpus-per-task", self.cpus.map(|cpus| cpus.to_string())),
        ];
        let named =
            named.into_iter().filter_map(|(key, value)| Some(format!("--{key}={}", value?)));
        named.chain(self.others.clone())
    }
}

/// A script and its options. Those go on sbatch's command line, where they need no quoting, and
/// not in `#SBATCH` lines, which cannot hold every name.
pub(super) struct Job {
    script: String,
    folder: PathBuf,
    file_name: &'static str,
    options: Vec<String>,
}

impl Job {
    pub(super) fn array(
        name: &str,
        script: String,
        folder: &Path,
        resources: &Resources,
        tasks: &[u64],
    ) -> Self {
        let throttle = resources.max_running.map(|most| format!("%{most}")).unwrap_or_default();
        let mut options = options(name, &log_pattern(folder, "shard-%a-job-%A.log"), resources);
        options.push(format!("--array={}{throttle}", ranges(tasks)));
        Self { script, folder: folder.to_owned(), file_name: "shard.sh", options }
    }

    pub(super) fn merge(name: &str, script: String, folder: &Path, resources: &Resources) -> Self {
        let options = options(name, &log_pattern(folder, "merge-job-%j.log"), resources);
        Self { script, folder: folder.to_owned(), file_name: "merge.sh", options }
    }

    /// Starts when job `id` has succeeded, and leaves the queue if that fails.
    pub(super) fn after(mut self, id: &str) -> Self {
        self.options
            .extend([format!("--dependency=afterok:{id}"), "--kill-on-invalid-dep=yes".into()]);
        self
    }

    fn arguments(&self) -> impl Iterator<Item = OsString> {
        self.options.iter().map(OsString::from).chain([self.folder.join(self.file_name).into()])
    }

    /// The script, under the command that would submit it.
    pub(super) fn describe(&self) -> Result<String> {
        let arguments = self.arguments().map(quote).collect::<Result<Vec<_>>>()?;
        Ok(format!("# sbatch {}\n{}", arguments.join(" ").replace('\n', "\n# "), self.script))
    }

    /// Saves the script, submits it, and returns the job's id.
    pub(super) fn submit(&self) -> Result<String> {
        let path = self.folder.join(self.file_name);
        let saved = fs::create_dir_all(&self.folder).and_then(|()| fs::write(&path, &self.script));
        saved.with_context(|| format!("cannot write {}", path.display()))?;
        let mut sbatch = Command::new("sbatch");
        let output = sbatch.args(self.arguments()).stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => bad_input(anyhow!(
                "there is no sbatch on PATH; submit from a Slurm login node, or use --dry-run"
            )),
            _ => anyhow!("cannot run sbatch: {error}"),
        })?;
        if !output.status.success() {
            return Err(bad_input(anyhow!(
                "sbatch refused {} ({})",
                self.file_name,
                output.status
            )));
        }
        let answer = String::from_utf8_lossy(&output.stdout);
        job_id(&answer)
            .map(str::to_owned)
            .with_context(|| format!("sbatch gave no job id: {answer:?}"))
    }
}

/// Of two options that clash, sbatch takes the later, so the user's come last.
fn options(name: &str, log: &str, resources: &Resources) -> Vec<String> {
    let fixed = ["--parsable", "--requeue", "--open-mode=append"].map(str::to_owned);
    let named = [format!("--output={log}"), format!("--job-name={name}")];
    fixed.into_iter().chain(named).chain(resources.options()).collect()
}

/// Slurm fills in `%j` and the like anywhere in a log's path, so the folder must be escaped.
fn log_pattern(folder: &Path, pattern: &str) -> String {
    let folder = folder.to_string_lossy();
    if folder.contains('\\') {
        // A backslash turns all filling in off, so the tasks have to share a log.
        return format!("{}/all.log", folder.replace('\\', r"\\"));
    }
    format!("{}/{pattern}", folder.replace('%', "%%"))
}

/// Reads `123` or `123;cluster`, after whatever a site's wrapper prints first.
fn job_id(answer: &str) -> Option<&str> {
    let id = answer.split_whitespace().last()?.split(';').next()?;
    id.parse::<u64>().is_ok().then_some(id)
}

/// Whether any task of the job is waiting or running. Slurm forgets old jobs, and calls them invalid.
pub(super) fn is_queued(id: &str) -> bool {
    let options = ["--noheader", "--format=%i", &format!("--jobs={id}")];
    let queue = Command::new("squeue").args(options).output();
    queue.is_ok_and(|queue| queue.status.success() && !queue.stdout.trim_ascii().is_empty())
}

/// One word of a shell script.
pub(super) fn quote(word: impl AsRef<OsStr>) -> Result<String> {
    let word = word.as_ref();
    let quoted = word.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted.map(String::from).ok_or_else(|| bad_input(anyhow!("{word:?} is not UTF-8 text")))
}

/// Rising numbers as `0-2,5`.
fn ranges(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
