//! Talking to Slurm.

use std::{
    ffi::{OsStr, OsString},
    fmt, fs, io,
    num::NonZeroU32,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, anyhow, bail};
use loa_files::refuse;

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
            refuse!("{option} cannot be passed on to sbatch: loa submit decides it")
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
        // With it, sbatch would not print the job's id.
        let is_quiet =
            |option: &str| option == "-Q" || option.len() > 3 && "--quiet".starts_with(option);
        named.chain(self.others.iter().filter(move |option| !is_quiet(option)).cloned())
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
    pub(super) fn after(mut self, job: &JobId) -> Self {
        let dependency = format!("--dependency=afterok:{}", job.number);
        self.options.extend([dependency, "--kill-on-invalid-dep=yes".into()]);
        self.options.extend(job.cluster_option());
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

    /// Saves the script, submits it, and returns the job's id. It fails only if nothing was queued.
    pub(super) fn submit(&self) -> Result<Option<JobId>> {
        let path = self.folder.join(self.file_name);
        let saved = fs::create_dir_all(&self.folder).and_then(|()| fs::write(&path, &self.script));
        saved.with_context(|| format!("cannot write {}", path.display()))?;
        let mut sbatch = Command::new("sbatch");
        let output = sbatch.args(self.arguments()).stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => bad_input(
                "there is no sbatch on PATH; submit from a Slurm login node, or use --dry-run",
            ),
            _ => anyhow!("cannot run sbatch: {error}"),
        })?;
        if !output.status.success() {
            refuse!("sbatch refused {} ({})", self.file_name, output.status);
        }
        Ok(JobId::parse(&String::from_utf8_lossy(&output.stdout)))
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

/// A job, which has its number only on its own cluster.
pub(super) struct JobId {
    pub(super) number: String,
    pub(super) cluster: Option<String>,
}

impl JobId {
    /// Reads `123` or `123;cluster`, after whatever a site's wrapper prints first.
    pub(super) fn parse(answer: &str) -> Option<Self> {
        let mut parts = answer.split_whitespace().last()?.split(';').map(str::to_owned);
        let number = parts.next().filter(|number| number.parse::<u64>().is_ok())?;
        Some(Self { number, cluster: parts.next() })
    }

    pub(super) fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }

    /// Whether any of its tasks is waiting or running. It fails if Slurm does not say.
    pub(super) fn is_queued(&self) -> Result<bool> {
        let options = ["--noheader", "--format=%i", &format!("--jobs={}", self.number)];
        let queue = Command::new("squeue").args(options).args(self.cluster_option()).output();
        let queue = queue.context("cannot run squeue")?;
        let [jobs, complaint] =
            [&queue.stdout, &queue.stderr].map(|text| String::from_utf8_lossy(text));
        // Slurm forgets old jobs, and then has no other way to say so.
        if !queue.status.success() && !complaint.contains("Invalid job id") {
            bail!("squeue failed: {}", complaint.trim());
        }
        // Asked about another cluster, it prints that cluster's name too.
        Ok(jobs.lines().any(|line| line.trim().starts_with(&self.number)))
    }
}

/// As sbatch prints it.
impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.number)?;
        self.cluster.iter().try_for_each(|cluster| write!(f, ";{cluster}"))
    }
}

/// The most tasks that an array may have: what the cluster says, or else Slurm's default.
pub(super) fn max_array_size() -> u64 {
    let asked = || {
        let config = Command::new("scontrol").args(["show", "config"]).output().ok()?.stdout;
        let config = String::from_utf8_lossy(&config);
        let value = config.lines().find_map(|line| line.strip_prefix("MaxArraySize"))?;
        value.trim_matches([' ', '=']).parse().ok()
    };
    asked().unwrap_or(1001)
}

/// One word of a shell script.
pub(super) fn quote(word: impl AsRef<OsStr>) -> Result<String> {
    let word = word.as_ref();
    let quoted = word.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted.map(String::from).ok_or_else(|| bad_input(format!("{word:?} is not UTF-8 text")))
}

/// Rising numbers as `0-2,5`.
fn ranges(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
