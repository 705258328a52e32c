//! Peers that run as other processes: PyTorch and CUB. They are timed and checked here, like the rest.
//!
//! Such a program is given the name of an operation, and then talks through its standard input and output. It writes
//! the name of its device as a line. It reads the inputs: their count, and then each one's length and words, all as
//! 32-bit numbers. Then each byte is a command: `s` starts a run, `w` waits and is echoed, and `o` writes the outputs
//! in the form of the inputs.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use planish_gpu::{DeviceKind, Info};

use super::{Way, check_device};
use crate::catalogue::{Run, Words};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/peers");

pub fn pytorch(device: &Info) -> Result<Vec<Way>> {
    let target = if device.kind == DeviceKind::Cpu { "cpu" } else { "cuda" };
    let operations = &["copy", "fused sum of (a - b)²", "matrix product", "softmax", "layer norm"];
    ways(device, operations, move || {
        let mut python = Command::new("python3");
        python.arg(format!("{SOURCES}/pytorch.py")).arg(target);
        python
    })
}

pub fn cub(device: &Info) -> Result<Vec<Way>> {
    let program = std::env::current_exe()?.with_file_name("cub");
    let mut nvcc = Command::new("nvcc");
    nvcc.args(["-O3", "-std=c++17", "-arch=native", &format!("{SOURCES}/cub.cu"), "-o"]).arg(&program);
    ensure!(nvcc.status().context("cannot run nvcc")?.success(), "nvcc failed");
    ways(device, &["copy", "sum", "exclusive scan", "sort", "sort pairs"], move || Command::new(&program))
}

fn ways(
    device: &Info,
    operations: &[&'static str],
    command: impl Fn() -> Command + Clone + 'static,
) -> Result<Vec<Way>> {
    let (_, name) = Process::spawn(command().arg(operations[0]))?;
    if name != "cpu" {
        check_device(&name, device)?;
    }
    let way = |&operation: &&'static str| {
        let command = command.clone();
        Way::new(operation, move |inputs| {
            let (mut process, _) = Process::spawn(command().arg(operation))?;
            process.write(&[inputs.len() as u32])?;
            for words in inputs {
                process.write(&[words.len() as u32])?;
                process.write(words)?;
            }
            Ok(process)
        })
    };
    Ok(operations.iter().map(way).collect())
}

struct Process {
    child: Child,
    to: ChildStdin,
    from: BufReader<ChildStdout>,
}

impl Process {
    /// Also returns the name of its device.
    fn spawn(command: &mut Command) -> Result<(Process, String)> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let (to, from) = child.stdin.take().zip(child.stdout.take()).expect("both are pipes");
        let (mut process, mut name) = (Process { child, to, from: BufReader::new(from) }, String::new());
        ensure!(process.from.read_line(&mut name)? > 0, "it did not start; the cause is on standard error");
        Ok((process, name.trim().into()))
    }

    fn write(&mut self, words: &[u32]) -> Result<()> {
        Ok(self.to.write_all(bytemuck::cast_slice(words))?)
    }

    fn read(&mut self, len: u32) -> Result<Words> {
        let mut words = vec![0; len as usize];
        self.from.read_exact(bytemuck::cast_slice_mut(&mut words))?;
        Ok(words)
    }
}

impl Run for Process {
    fn start(&mut self) -> Result<()> {
        Ok(self.to.write_all(b"s")?)
    }

    fn wait(&mut self) -> Result<()> {
        self.to.write_all(b"w")?;
        self.from.read_exact(&mut [0]).context("it has ended; the cause is on standard error")
    }

    fn outputs(&mut self) -> Result<Vec<Words>> {
        self.to.write_all(b"o")?;
        (0..self.read(1)?[0]).map(|_| self.read(1).and_then(|len| self.read(len[0]))).collect()
    }
}

/// Frees the device's memory for the next peer.
impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
