//! `loa new`.

use std::{
    fs::{self, File},
    io::Write as _,
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser};
use loa_agents::Registry;
use loa_files::check_folder_name;

use crate::terminal::{failure::bad_input, output::outln};

/// A starter file. Its first line is a comment that sums it up.
struct Template {
    name: &'static str,
    /// The command that runs it.
    command: &'static str,
    text: &'static str,
}

macro_rules! templates {
    ($($command:literal $name:literal),* $(,)?) => {
        &[$(Template {
            name: $name,
            command: $command,
            text: include_str!(concat!("../templates/", $name, ".toml")),
        }),*]
    };
}

/// Each is also in experiments/, and a test keeps the two alike. The first is the default.
const TEMPLATES: &[Template] = templates![
    "run" "round-robin",
    "run" "depth-ladder",
    "run" "mcts-exploration",
    "run" "sprt",
    "run" "rule-variants",
    "run" "selfplay",
    "tune" "tune-quick",
    "tune" "tune-spsa",
    "train" "train-quick",
];

/// Write NAME.toml, a commented experiment to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa new ladder --template depth-ladder && loa run ladder.toml")]
pub(crate) struct Args {
    /// The experiment's name; with a folder in front, the file goes there
    name: String,
    /// What sort of experiment
    #[arg(long, value_name = "T", default_value = TEMPLATES[0].name, value_parser = template_names())]
    template: String,
}

fn template_names() -> PossibleValuesParser {
    PossibleValuesParser::new(TEMPLATES.iter().map(|template| {
        let summary =
            template.text.lines().next().unwrap_or_default().trim_matches(['#', ' ', '.']);
        PossibleValue::new(template.name).help(summary)
    }))
}

pub(crate) fn run(args: Args, _registry: &Registry) -> Result<()> {
    let template = TEMPLATES.iter().find(|t| t.name == args.template).unwrap_or(&TEMPLATES[0]);
    let stem = args.name.trim().strip_suffix(".toml").unwrap_or(args.name.trim());
    let name = stem.rsplit(std::path::is_separator).next().unwrap_or(stem);
    check_folder_name(name).map_err(bad_input)?;
    let path = PathBuf::from(format!("{stem}.toml"));
    let mut file = File::create_new(&path).map_err(|error| match path.exists() {
        true => bad_input(format!("{} already exists; choose another name", path.display())),
        false => bad_input(format!("cannot create {}: {error}", path.display())),
    })?;
    let quoted = format!("name = {}", serde_json::Value::from(name));
    let text = template.text.replacen(&format!("name = \"{}\"", template.name), &quoted, 1);
    file.write_all(text.as_bytes())
        .inspect_err(|_| drop(fs::remove_file(&path)))
        .with_context(|| format!("cannot write {}", path.display()))?;
    let path = path.to_string_lossy();
    let argument = shlex::try_quote(&path).unwrap_or_default();
    Ok(outln!("Wrote {path}. Edit it, then: loa {} {argument}", template.command)?)
}
