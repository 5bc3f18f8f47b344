//! How fast a save is loaded, and what reloading leaves behind.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use crate::measure::{memory, percentile};
use crate::{MOD, read, towerhost, write};

struct Watch(Child, BufReader<ChildStdout>);

impl Watch {
    fn start(path: &Path) -> Self {
        let mut command = towerhost(&["watch", &path.to_string_lossy(), "--format", "json", "--quiet"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut watch = Self(child, output);
        watch.run("");
        watch
    }

    fn run(&mut self, lua: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{lua} print('done')").unwrap();
        self.wait_for("\"done\"");
    }

    fn wait_for(&mut self, text: &str) {
        assert!(self.1.by_ref().lines().any(|line| line.unwrap().contains(text)), "watch ended early");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn save_to_reloaded(scratch: &Path) {
    let source = read(&format!("{MOD}/entry.lua"));
    (0..12).for_each(|index| drop(write(scratch.join(format!("mod-{index}/entry.lua")), &source)));
    let mut watch = Watch::start(scratch);
    let mut times: Vec<f64> = (0..60)
        .map(|round| {
            // Saves that come faster than this are a burst, which waits longer on purpose.
            std::thread::sleep(Duration::from_millis(200));
            write(scratch.join(format!("mod-{}/entry.lua", round % 12)), &format!("{source}-- {round}\n"));
            let saved = Instant::now();
            watch.wait_for("\"reload\"");
            saved.elapsed().as_secs_f64() * 1e3
        })
        .collect();
    println!("{:42} {:9.1} ms", "save to reloaded with 12 mods, p95", percentile(&mut times, 0.95));
}

pub fn memory_after_reloads(_: &Path) {
    let mut watch = Watch::start(Path::new("mods/floor-reward-scaling"));
    let Some(worker) =
        std::fs::read_dir(format!("/proc/{}/task", watch.0.id())).into_iter().flatten().flatten().find_map(
            |task| std::fs::read_to_string(task.path().join("children")).ok()?.trim().parse::<u32>().ok(),
        )
    else {
        return;
    };
    let resident = |watch: &Watch| {
        [watch.0.id(), worker].iter().filter_map(|process| memory(*process, "VmRSS")).sum::<i64>()
    };
    watch.run("game.reload()");
    let before = resident(&watch);
    (0..10_000).for_each(|_| watch.run("game.reload()"));
    println!(
        "{:42} {:9.1} MB",
        "memory growth over 10,000 reloads",
        (resident(&watch) - before) as f64 / 1e6
    );
}
