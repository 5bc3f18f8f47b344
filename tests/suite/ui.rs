//! The page's server, without a browser: above all, whom it refuses. `page/tests` has the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value as Json, json};

use crate::support::{Scratch, project};

struct Server {
    child: Child,
    /// Such as `127.0.0.1:4000`.
    address: String,
    secret: String,
}

impl Server {
    fn start(scratch: &Scratch, arguments: &[&str]) -> Self {
        let mut command = scratch.command(&["ui", "--no-open", "--format", "json"]);
        let mut child = command.args(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let record: Json = serde_json::from_str(&first).unwrap();
        assert_eq!(record["type"], "listening");
        let url = record["url"].as_str().unwrap().strip_prefix("http://").unwrap();
        let (address, secret) = url.trim_end_matches('/').split_once('/').unwrap();
        Self { child, address: address.into(), secret: secret.into() }
    }

    /// HTTP 1.0 has no chunks, which keeps reading simple.
    fn send(&self, path: &str, headers: &[(&str, &str)], body: &str) -> BufReader<TcpStream> {
        let mut all = vec![("Host", self.address.as_str()), ("Content-Type", "application/json")];
        all.retain(|(name, _)| headers.iter().all(|(given, _)| given != name));
        let all: String =
            all.iter().chain(headers).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let method = if body.is_empty() { "GET" } else { "POST" };
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
        let request =
            format!("{method} {path} HTTP/1.0\r\n{all}Content-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        BufReader::new(stream)
    }

    fn status(&self, path: &str, headers: &[(&str, &str)], body: &str) -> String {
        self.send(path, headers, body).lines().next().unwrap().unwrap()[9..12].to_owned()
    }

    fn own(&self, name: &str) -> String {
        format!("/{}/{name}", self.secret)
    }

    /// The whole response.
    fn fetch(&self, name: &str, body: &str) -> String {
        let mut response = String::new();
        self.send(&self.own(name), &[], body).read_to_string(&mut response).unwrap();
        response
    }

    #[track_caller]
    fn act(&self, action: &Json, expected: &str) {
        let response = self.fetch("action", &action.to_string());
        assert!(response.contains(expected), "no `{expected}` in {response}");
    }

    /// The first event of a topic that `is_wanted`.
    fn event(&self, topic: &str, is_wanted: impl Fn(&Json) -> bool) -> Json {
        let mut lines = self.send(&self.own("events"), &[], "").lines().map(Result::unwrap);
        loop {
            lines.find(|line| *line == format!("event: {topic}")).unwrap();
            let data = serde_json::from_str(lines.next().unwrap().strip_prefix("data: ").unwrap()).unwrap();
            if is_wanted(&data) {
                return data;
            }
        }
    }

    fn first_mod(&self) -> Json {
        self.event("session", |_| true)["mods"][0].clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// An action that leaves a trace if it gets through.
const INSTALL: &str = r#"{"do": "install", "mod": "m"}"#;

fn ready_to_install() -> (Scratch, Server) {
    let scratch = Scratch::of_mod("print('here')");
    let server = Server::start(&scratch, &["m", "--mods-folder", "game"]);
    (scratch, server)
}

#[test]
fn every_request_needs_the_secret() {
    let (scratch, server) = ready_to_install();
    let other = Server::start(&scratch, &[]);
    assert!(server.address.starts_with("127.0.0.1:") && server.secret.len() == 32);
    let longer = format!("{}0", server.secret);
    for wrong in ["", &other.secret, &server.secret[..31], &longer] {
        for name in ["", "events", "src/main.js", "download/curve.csv"] {
            assert_eq!(server.status(&format!("/{wrong}/{name}"), &[], ""), "403", "/{wrong}/{name}");
        }
        assert_eq!(server.status(&format!("/{wrong}/action"), &[], INSTALL), "403");
    }
    assert!(!scratch.path("game").exists());
    assert_eq!(server.status(&server.own("action"), &[], INSTALL), "200");
    assert!(scratch.path("game/m/entry.lua").exists());
}

#[test]
fn another_host_or_origin_is_refused_even_with_the_secret() {
    let (scratch, server) = ready_to_install();
    let port = server.address.split_once(':').unwrap().1;
    let hosts = [
        format!("site.invalid:{port}"),
        format!("127.0.0.1.site.invalid:{port}"),
        "127.0.0.1:1".into(),
        String::new(),
    ];
    let origins = [
        "http://site.invalid".into(),
        "null".into(),
        "http://127.0.0.1:1".into(),
        format!("https://{}", server.address),
    ];
    for (name, value) in hosts.iter().map(|it| ("Host", it)).chain(origins.iter().map(|it| ("Origin", it))) {
        assert_eq!(server.status(&server.own("events"), &[(name, value)], ""), "403", "{name}: {value}");
        assert_eq!(server.status(&server.own("action"), &[(name, value)], INSTALL), "403", "{name}: {value}");
    }
    assert!(!scratch.path("game").exists());
    let by_name = [("Host", &*format!("localhost:{port}")), ("Origin", &*format!("http://localhost:{port}"))];
    assert_eq!(server.status(&server.own("action"), &by_name, INSTALL), "200");
}

#[test]
fn a_body_must_be_small_json() {
    let (scratch, server) = ready_to_install();
    let action = server.own("action");
    assert_eq!(server.status(&action, &[], &format!("{INSTALL}{}", " ".repeat(64 << 10))), "413");
    assert_eq!(server.status(&action, &[("Content-Type", "text/plain")], INSTALL), "415");
    assert_eq!(server.status(&action, &[], "{"), "400");
    assert_eq!(server.status(&action, &[], r#"{"do": "nothing"}"#), "422");
    assert!(!scratch.path("game").exists());
}

#[test]
fn it_serves_each_file_of_the_page_and_no_other() {
    let scratch = Scratch::of_mod("print('private')");
    let server = Server::start(&scratch, &["m"]);
    let index = server.fetch("", "");
    assert!(index.contains("<title>towerhost</title>") && index.contains("default-src 'none'"), "{index}");
    for folder in ["src", "style"] {
        let names = project("page").join(folder).read_dir().unwrap().map(|it| it.unwrap().file_name());
        for name in
            names.map(|name| format!("{folder}/{}", name.display())).filter(|it| !it.ends_with(".d.ts"))
        {
            let text = std::fs::read_to_string(project("page").join(&name)).unwrap();
            assert!(server.fetch(&name, "").ends_with(&text), "{name} isn't served");
        }
    }
    for name in ["m/entry.lua", "../m/entry.lua", "package.json"] {
        assert_eq!(server.status(&server.own(name), &[], ""), "404");
    }
}

#[test]
fn it_writes_only_to_opened_mods_and_new_folders() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    scratch.copy(&scratch.path("m"), "other");
    let (server, before) =
        (Server::start(&scratch, &["m", "--mods-folder", "game"]), scratch.read("m/entry.lua"));
    server.act(
        &json!({"do": "set", "mod": "other", "name": "factor", "value": "3"}),
        "no mod at other is open",
    );
    server.act(&json!({"do": "install", "mod": "other"}), "no mod at other is open");
    server.act(&json!({"do": "fix", "revision": 1, "index": 0}), "findings have changed");
    server.act(&json!({"do": "create", "parent": "m", "name": "../outside"}), "can't be a folder's name");
    server.act(&json!({"do": "create", "parent": ".", "name": "other"}), "exists already");
    server.act(&json!({"do": "set", "mod": "m", "name": "factor", "value": "os.exit()"}), "must be a number");
    server.act(&json!({"do": "set", "mod": "m", "name": "factor", "value": "3"}), "200 OK");
    server.act(&json!({"do": "save"}), "200 OK");
    assert_eq!(scratch.read("m/entry.lua"), before.replace("factor = 2.0", "factor = 3.0"));
    assert_eq!(scratch.read("other/entry.lua"), before);
    assert!(!scratch.path("game").exists() && !scratch.path("outside").exists());
}

#[test]
fn the_curve_is_the_commands_and_set_gives_a_first_draft() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    let server = Server::start(&scratch, &["m", "--set", "factor=3"]);
    let factor = &server.first_mod()["settings"][1];
    assert_eq!([&factor["saved"], &factor["draft"]], ["2", "3"]);
    let curve = server.event("curve", |curve| curve["revision"] != 0);
    for (line, set) in [(0, "factor=3"), (1, "factor=2")] {
        let points = scratch.json(&["curve", "m", "--set", set]).records("point");
        let printed: Vec<_> = points.iter().map(|point| point["daily_rate"].as_f64()).collect();
        let served = curve["result"]["lines"][line]["points"].as_array().unwrap();
        assert_eq!(served.iter().map(|point| point["rate"].as_f64()).collect::<Vec<_>>(), printed);
    }
}

#[test]
fn a_bad_start_is_refused_before_anything_is_served() {
    let scratch = Scratch::of_bundled("floor-reward-scaling");
    let server = Server::start(&scratch, &[]);
    let port = server.address.split_once(':').unwrap().1;
    scratch.run(&["ui", "--no-open", "--port", port]).refuses("leave out --port");
    scratch.run(&["ui", "--no-open", "missing"]).refuses("missing");
    scratch.run(&["ui", "--no-open", "m", "--set", "factr=1"]).refuses("unknown configuration key");
}
