//! `loa agents`.

use std::path::Path;

use loa_agents::{AgentKind, AgentSpec, Param, ParamType, Registry, Settings, Value, Weights};

use crate::terminal::{
    failure::bad_input,
    output::{outln, table},
};

/// List the agent kinds, or one kind's parameters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loa agents\n  loa agents mcts\n  loa agents --features")]
pub(crate) struct Args {
    /// The kind whose parameters, defaults and ranges to show
    kind: Option<String>,
    /// List the evaluation's features, which are the names of its weights
    #[arg(long, conflicts_with = "kind")]
    features: bool,
}

pub(crate) fn run(args: Args, registry: &Registry) -> anyhow::Result<()> {
    if args.features {
        let rows = Weights::features().map(|(name, doc)| vec![name.to_owned(), doc.to_owned()]);
        return Ok(outln!("{}", table(&["feature", "measures, for one side"], 2, rows))?);
    }
    let Some(name) = args.kind else {
        let row = |kind: &dyn AgentKind| {
            let deterministic = if is_deterministic_by_default(kind) { "yes" } else { "no" };
            [kind.name(), deterministic, kind.summary()].map(String::from).to_vec()
        };
        outln!(
            "{}",
            table(&["kind", "deterministic", "what it does"], 3, registry.kinds().map(row))
        )?;
        outln!("\nDeterministic: with its default settings, no move depends on the seed.")?;
        return Ok(outln!("`loa agents KIND` lists a kind's parameters.")?);
    };
    let kind = registry.kind(&name).map_err(bad_input)?;
    outln!("{}: {} (revision {})\n", kind.name(), kind.summary(), kind.revision())?;
    let params = registry.params(&name)?;
    if params.is_empty() {
        return Ok(outln!("It has no parameters.")?);
    }
    let header = ["parameter", "default", "textbook", "strongest", "accepts", "meaning"];
    outln!("{}", table(&header, header.len(), params.iter().map(row)))?;
    if params.iter().any(|param| param.is_limit() && param.default_value().is_some()) {
        outln!("\nA limit's default holds only when no limit is given.")?;
    }
    for param in params.iter().filter(|param| param.terms().next().is_some()) {
        let rows = param.terms().map(|(word, meaning)| vec![word.to_owned(), meaning.to_owned()]);
        outln!("\n{}", table(&[&format!("in {}", param.name()), "means"], 2, rows))?;
    }
    Ok(())
}

fn row(param: &Param) -> Vec<String> {
    let shown = |value: Option<&Value>| value.map_or("-".to_owned(), Value::to_string);
    vec![
        param.name().to_owned(),
        shown(param.default_value()),
        shown(param.textbook_value()),
        shown(param.strongest_value()),
        // A long list of choices is explained below the table.
        match param.accepts() {
            ParamType::Choice(_) if param.terms().next().is_some() => "see below".to_owned(),
            accepts => accepts.to_string(),
        },
        param.doc().to_owned(),
    ]
}

fn is_deterministic_by_default(kind: &dyn AgentKind) -> bool {
    let defaults = Settings::resolve(&AgentSpec::new(kind.name()), &kind.params(), Path::new(""));
    defaults.is_ok_and(|defaults| kind.is_deterministic(&defaults))
}
