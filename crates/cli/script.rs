//! The agent kind `script`: a function or an object in a Python file.
//!
//! Its keys are declared here, so that every build can read the files and folders that name one.
//! The Python package supplies the interpreter.

use std::{
    collections::BTreeSet,
    path::{self, PathBuf},
    sync::{Mutex, PoisonError},
};

use loa_agents::{
    Agent, AgentError, AgentKind, AgentSpec, Choice, ConfigError, ForeignCode, Limits, Param,
    ParamType, Settings, Spawner, Value,
};
use loa_core::Game;

const NEEDS_PYTHON: &str = "a `script` agent needs Python, and this `loa` was built without it. \
    Install the Python package, with `pip install ./crates/python` in a checkout, \
    and use the `loa` command that comes with it";

/// One agent in a script.
#[derive(Clone, Debug)]
pub struct Script {
    /// The file's absolute path.
    pub file: PathBuf,
    /// The name of the function or object in it.
    pub object: String,
    /// The limits, and the keys that are passed on to the object.
    pub keys: AgentSpec,
}

/// The kind `script`. Preparing it runs no code, since a folder's manifest may be anyone's.
pub struct ScriptKind {
    interpreter: Box<dyn Fn(Script) -> Spawner + Send + Sync>,
}

impl ScriptKind {
    /// Its name.
    pub const NAME: &str = "script";

    /// The kind, played by `interpreter`, which must not run a script until it is spawned.
    pub fn new(interpreter: impl Fn(Script) -> Spawner + Send + Sync + 'static) -> Self {
        Self { interpreter: Box::new(interpreter) }
    }

    pub(crate) fn without_python() -> Self {
        Self::new(|_| unplayable(NEEDS_PYTHON))
    }
}

impl AgentKind for ScriptKind {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn summary(&self) -> &str {
        "A function or object in a Python file, which gets any further keys; it needs the Python package"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        let text = || Param::optional(ParamType::Text);
        vec![
            text().named("file", "The Python file"),
            text().named("object", "The name in it of a function, a `loa.Player` or a `loa.Mcts`"),
            Param::files(),
            Param::depth(),
            Param::nodes(None),
            Param::movetime(None),
            Param::tc(),
        ]
    }

    fn foreign_code(&self) -> Option<&dyn ForeignCode> {
        Some(self)
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let file = settings.base_dir().join(settings.get::<String>("file")?);
        let file = path::absolute(&file).map_err(|e| ConfigError::new(e.to_string()).at("file"))?;
        let keys = settings.to_spec(Self::NAME).without("file").without("object").without("files");
        Ok((self.interpreter)(Script { file, object: settings.get("object")?, keys }))
    }

    fn is_external(&self) -> bool {
        true
    }

    fn files(&self, settings: &Settings) -> Vec<String> {
        settings.get("file").into_iter().collect()
    }
}

impl ForeignCode for ScriptKind {
    fn stored_name(&self) -> &str {
        Self::NAME
    }

    fn other_param(&self, key: &str, value: &Value) -> Option<Param> {
        // On the command line every value is text, which stands for the type that it spells.
        let text = value.to_string();
        let spelt = if let Ok(switch) = text.trim().to_lowercase().parse() {
            Value::Switch(switch)
        } else if let (Value::Text(_), Ok(whole)) = (value, text.trim().parse()) {
            Value::Integer(whole)
        } else if let (Value::Text(_), Ok(number)) = (value, text.trim().parse::<f64>())
            && number.is_finite()
        {
            Value::Number(number)
        } else {
            value.clone()
        };
        Some(user_param(key, &spelt))
    }
}

/// For a kind whose folders can be read here, but whose code is missing.
pub fn unplayable(reason: &'static str) -> Spawner {
    enum Nobody {}

    impl Agent for Nobody {
        fn choose(&mut self, _: &Game, _: &Limits) -> Result<Choice, AgentError> {
            match *self {}
        }
    }

    Spawner::fallible::<Nobody>(|_| Err(AgentError::Failed(reason.to_owned())))
}

/// Declares a key of the user's own code, with the type of the value that it was given.
pub fn user_param(key: &str, value: &Value) -> Param {
    let accepts = match value {
        Value::Switch(_) => ParamType::Switch,
        Value::Integer(_) => ParamType::Integer(i64::MIN..=i64::MAX),
        Value::Number(_) => ParamType::Number(f64::MIN..=f64::MAX),
        _ => ParamType::Text,
    };
    Param::optional(accepts).named(intern(key), "A key of the user's own code")
}

/// A parameter's name must live for ever, so each distinct one is kept once.
fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    name
}
