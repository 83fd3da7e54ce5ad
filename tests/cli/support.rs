//! A scratch folder to run `loa` in.

use std::{
    fs,
    io::{Seek, Write},
    path::PathBuf,
    process::Command,
};

use tempfile::TempDir;

pub(crate) struct Sandbox(TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|e| panic!("{name}: {e}"))
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_loa"));
        command.args(args).current_dir(self.0.path());
        command
    }

    /// Runs `loa`, requires this exit status, and returns stdout and stderr.
    pub(crate) fn expect(&self, status: i32, args: &[&str]) -> (String, String) {
        let output = self.command(args).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "loa {args:?}\n{stdout}\n{stderr}");
        (stdout, stderr)
    }

    /// Runs a command that must succeed, and returns stdout.
    pub(crate) fn ok(&self, args: &[&str]) -> String {
        self.expect(0, args).0
    }

    /// The same, with this typed into it.
    pub(crate) fn typed(&self, args: &[&str], input: &str) -> String {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
        let done = self.command(args).env_remove("CLICOLOR_FORCE").stdin(file).output().unwrap();
        assert!(done.status.success(), "loa {args:?}\n{done:?}");
        String::from_utf8(done.stdout).unwrap()
    }

    /// Runs a command that must be refused as bad input, and returns stderr.
    pub(crate) fn refused(&self, args: &[&str]) -> String {
        self.expect(2, args).1
    }
}
