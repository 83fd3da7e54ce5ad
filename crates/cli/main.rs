//! The `loa` program.

fn main() -> std::process::ExitCode {
    loa::run(loa::registry())
}
