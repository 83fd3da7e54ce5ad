//! Every `loa` command, with two more kinds of agent.

mod huddle;
mod hunter;

fn main() -> std::process::ExitCode {
    loa::run(loa::registry().with(hunter::HunterKind).with(huddle::kind()))
}
