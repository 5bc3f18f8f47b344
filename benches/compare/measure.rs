//! Timing whole processes, and reading their memory.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct Measured {
    /// The median.
    pub milliseconds: f64,
    pub output: String,
}

pub fn percentile(samples: &mut [f64], share: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() - 1) as f64 * share).round() as usize]
}

/// Runs the commands in turn, so that a busy machine slows them all alike. Each must succeed.
pub fn interleave<const N: usize>(rounds: usize, commands: [Command; N]) -> [Measured; N] {
    let mut runs = commands.map(|command| (command, Vec::new(), String::new()));
    for _ in 0..rounds {
        for (command, times, text) in &mut runs {
            let started = Instant::now();
            let output = command.output().unwrap_or_else(|error| panic!("{command:?} can't be run: {error}"));
            times.push(started.elapsed().as_secs_f64() * 1e3);
            *text = String::from_utf8_lossy(&output.stdout).into_owned();
            assert!(
                output.status.success(),
                "{command:?} failed:\n{text}{}",
                String::from_utf8_lossy(&output.stderr)
            );
        }
    }
    runs.map(|(_, mut times, output)| Measured { milliseconds: percentile(&mut times, 0.5), output })
}

pub fn row(label: &str, ours: &Measured, peer: &Measured) {
    let (ours, peer) = (ours.milliseconds, peer.milliseconds);
    println!("{label:42} {ours:9.1} ms {peer:9.1} ms {:7.2}x", ours / peer);
}

/// A size in bytes from a process's status, such as `VmRSS`.
pub fn memory(process: u32, field: &str) -> Option<i64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(
        status
            .lines()
            .find(|line| line.starts_with(field))?
            .split_whitespace()
            .nth(1)?
            .parse::<i64>()
            .ok()?
            * 1024,
    )
}

pub fn peak_memory(command: &mut Command) -> Option<i64> {
    let (mut child, mut peak) = (command.stdout(Stdio::null()).spawn().ok()?, None);
    while child.try_wait().ok()?.is_none() {
        peak = peak.max(memory(child.id(), "VmHWM"));
        std::thread::sleep(Duration::from_micros(200));
    }
    peak
}
