//! Runs WGSL in Dawn, Chrome's WebGPU.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use planish_random::{Case, Outcome};
use serde_json::json;

pub struct Dawn {
    node: Child,
    answers: BufReader<ChildStdout>,
}

impl Dawn {
    /// `PLANISH_DAWN` is a folder where npm has installed `webgpu`.
    pub fn if_asked_for() -> Option<Dawn> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/naga/dawn.mjs");
        let mut command = Command::new("node");
        command.arg(script).arg(std::env::var_os("PLANISH_DAWN")?);
        let mut node = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Some(Dawn { answers: BufReader::new(node.stdout.take().unwrap()), node })
    }

    pub fn run(&mut self, case: &Case, code: &str) -> Result<Outcome> {
        let (constants, bindings): (Vec<u32>, _) =
            (case.constants().map(|(_, bits)| bits).collect(), planish_testkit::BINDINGS);
        case.run_with(|words, immediates| {
            let request = json!({ "code": code, "constants": constants, "bindings": bindings, "words": words, "immediates": immediates });
            self.node.stdin.as_ref().unwrap().write_all(format!("{request}\n").as_bytes())?;
            let mut answer = String::new();
            self.answers.read_line(&mut answer)?;
            serde_json::from_str(&answer).context(answer)
        })
    }
}

impl Drop for Dawn {
    fn drop(&mut self) {
        self.node.wait().unwrap();
    }
}
