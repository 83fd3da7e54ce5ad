//! Every `loa` command, with three more kinds of agent.

mod gatherer;
mod huddle;
mod hunter;

fn main() -> std::process::ExitCode {
    loa::run(loa::registry().with(hunter::HunterKind).with(huddle::kind()).with(gatherer::kind()))
}
