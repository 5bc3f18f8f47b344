//! How soon the page has the new curve after a slider's move and after a save, and what the moves leave behind.
//!
//! The server is measured alone, and then with Chromium drawing, if `.ci/page` has installed what that needs.

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use crate::measure::{interleave, memory, percentile};
use crate::{command, read, towerhost, write};

const MOD: &str = "mods/floor-reward-scaling";
const MOVES: usize = 5_000;

struct Page {
    server: Child,
    address: String,
    secret: String,
    events: Lines<BufReader<TcpStream>>,
    revision: u64,
}

/// HTTP 1.0 has no chunks, which keeps reading simple.
fn request(address: &str, method_and_path: &str, body: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    let headers =
        format!("Host: {address}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    stream.write_all(format!("{method_and_path} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
    stream
}

impl Page {
    fn open(path: &str) -> Self {
        let mut server =
            towerhost(&["ui", path, "--no-open", "--format", "json"]).stdout(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let listening: Json = serde_json::from_str(&first).unwrap();
        let [_, _, address, secret, _] =
            listening["url"].as_str().unwrap().split('/').collect::<Vec<_>>()[..]
        else {
            panic!("{first} has no address")
        };
        let events = BufReader::new(request(address, &format!("GET /{secret}/events"), "")).lines();
        let mut page = Self { server, address: address.into(), secret: secret.into(), events, revision: 0 };
        page.next_curve();
        page
    }

    /// Waits for a newer curve, and gives its rate on the ground floor.
    fn next_curve(&mut self) -> f64 {
        loop {
            assert!(self.events.any(|line| line.unwrap() == "event: curve"), "the server ended");
            let curve: Json =
                serde_json::from_str(&self.events.next().unwrap().unwrap()["data: ".len()..]).unwrap();
            let revision = curve["revision"].as_u64().unwrap();
            if std::mem::replace(&mut self.revision, revision) < revision {
                return curve["result"]["lines"][0]["points"][0]["rate"].as_f64().unwrap();
            }
        }
    }

    /// Returns the milliseconds until the curve.
    fn slide(&mut self, path: &str, round: usize) -> f64 {
        let (factor, started) = (1.0 + (round % 17) as f64 / 4.0, Instant::now());
        let action = json!({"do": "set", "mod": path, "name": "factor", "value": factor.to_string()});
        let mut response =
            request(&self.address, &format!("POST /{}/action", self.secret), &action.to_string());
        response.read_to_end(&mut Vec::new()).unwrap();
        assert_eq!(self.next_curve(), 400.0 * (1.0 + factor));
        started.elapsed().as_secs_f64() * 1e3
    }

    /// Of the server and its workers. It is known on Linux only.
    fn resident(&self) -> Option<i64> {
        let tasks = std::fs::read_dir(format!("/proc/{}/task", self.server.id())).ok()?.flatten();
        let children: String =
            tasks.filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok()).collect();
        let workers = children.split_whitespace().filter_map(|child| child.parse().ok());
        workers.chain([self.server.id()]).map(|process| memory(process, "VmRSS")).sum()
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn run(scratch: &Path) {
    for name in ["entry.lua", "mod.jsonc", "metadata.yaml"] {
        write(scratch.join(name), &read(&format!("{MOD}/{name}")));
    }
    let (path, source) = (scratch.to_string_lossy(), read(&format!("{MOD}/entry.lua")));
    let mut page = Page::open(&path);
    let mut saves: Vec<f64> = (2..62)
        .map(|times| {
            // Saves that come faster than this are a burst, which waits longer on purpose.
            std::thread::sleep(Duration::from_millis(200));
            write(
                scratch.join("entry.lua"),
                &source.replace("apply(before,", &format!("apply(before * {times},")),
            );
            let saved = Instant::now();
            assert_eq!(page.next_curve(), 1200.0 * f64::from(times));
            saved.elapsed().as_secs_f64() * 1e3
        })
        .collect();
    write(scratch.join("entry.lua"), &source);
    page.next_curve();

    (0..500).for_each(|round| _ = page.slide(&path, round));
    let before = page.resident();
    let mut moves: Vec<f64> = (0..MOVES).map(|round| page.slide(&path, round)).collect();
    let [by_command] = interleave(21, [towerhost(&["curve", &path, "--set", "factor=3"])]);
    let label = "slider to curve p95, against `curve`";
    println!("{label:42} {:9.1} ms {:9.1} ms", percentile(&mut moves, 0.95), by_command.milliseconds);
    println!("{:42} {:9.1} ms", "save to curve, p95", percentile(&mut saves, 0.95));
    if let Some((before, after)) = before.zip(page.resident()) {
        println!("{:42} {:9.1} MB", "memory growth over 5,000 moves", (after - before) as f64 / 1e6);
    }
    drop(page);

    if Path::new("page/node_modules").is_dir() {
        let mut in_browser = command("node", &["page/bench.js"]);
        assert!(in_browser.env("TOWERHOST", env!("CARGO_BIN_EXE_towerhost")).status().unwrap().success());
    } else {
        println!("run .ci/page once to measure in Chromium too");
    }
}
