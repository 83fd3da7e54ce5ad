//! Whether a failed start costs one game or stops the run.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use loa_agents::AgentError;

use super::program::Program;

/// An engine that fails to restart this often in a row is broken, and forfeits would say nothing.
const MAX_FAILED_RESTARTS: u32 = 20;

/// How many more failed starts each command may have: none until it has started once.
/// It goes by the command and not by the agent, since SPSA prepares new agents for every pair.
static RESTARTS_LEFT: Mutex<BTreeMap<String, u32>> = Mutex::new(BTreeMap::new());

pub(super) fn judge<T>(program: &Program, start: Result<T, AgentError>) -> Result<T, AgentError> {
    let mut commands = RESTARTS_LEFT.lock().unwrap_or_else(PoisonError::into_inner);
    let left = commands.entry(program.identity()).or_default();
    match start {
        Ok(engine) => {
            *left = MAX_FAILED_RESTARTS;
            Ok(engine)
        }
        Err(AgentError::Forfeit(forfeit, why)) if *left > 0 => {
            *left -= 1;
            Err(AgentError::Forfeit(forfeit, format!("it could not be restarted: {why}")))
        }
        Err(why) => {
            Err(AgentError::Failed(format!("command `{}`: {why}", program.options.command)))
        }
    }
}
