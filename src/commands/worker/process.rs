//! Both ends of the pipe to a worker. The messages are MessagePack, which keeps NaN where JSON would lose it.

use std::io::{BufReader, Read, Write};
use std::marker::PhantomData;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::refuse;
use crate::base::threads::locked;
use crate::{Error, Result};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::SystemTime;

/// What a worker process does. `cli/worker.rs` lists each.
pub trait Service: 'static {
    /// As in `towerhost worker NAME`.
    const NAME: &str;
    type Request: Serialize + DeserializeOwned + Send;
    type Reply: Serialize + DeserializeOwned;

    /// Runs in the child, and must print nothing. The process ends when it returns, or when the parent does.
    fn serve(requests: Receiver<Self::Request>, replier: Replier<Self::Reply>);
}

/// This program's file and when it was written, as it was at the start. Another build may speak another protocol.
static PROGRAM: LazyLock<Option<(PathBuf, SystemTime)>> = LazyLock::new(program);

fn program() -> Option<(PathBuf, SystemTime)> {
    let path = std::env::current_exe().ok()?;
    let written = path.metadata().ok()?.modified().ok()?;
    Some((path, written))
}

/// Call it at the start.
pub fn note_program() {
    LazyLock::force(&PROGRAM);
}

/// The child's side: serves requests from standard input.
pub fn serve<S: Service>() {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        while let Some(request) = receive(&mut input) {
            _ = sender.send(request);
        }
        // The input closes however the parent ends. The main thread may be stuck, so this one exits.
        std::process::exit(0)
    });
    S::serve(requests, Replier(PhantomData));
}

/// Sends replies to the parent, from any thread.
pub struct Replier<R>(PhantomData<fn(R)>);

impl<R> Copy for Replier<R> {}

impl<R> Clone for Replier<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Serialize> Replier<R> {
    pub fn send(self, reply: &R) {
        send(&mut std::io::stdout().lock(), reply);
    }
}

/// The parent's handle on a worker, which is killed when this is dropped.
pub struct Process<S> {
    child: Mutex<Child>,
    input: Mutex<ChildStdin>,
    service: PhantomData<fn(S)>,
}

/// A worker's replies, until it ends.
pub struct Replies<S>(BufReader<ChildStdout>, PhantomData<fn(S)>);

impl<S: Service> Iterator for Replies<S> {
    type Item = S::Reply;

    fn next(&mut self) -> Option<S::Reply> {
        receive(&mut self.0)
    }
}

impl<S: Service> Process<S> {
    pub fn start() -> Result<(Self, Replies<S>)> {
        let Some((program, _)) = program().filter(|now| Some(now) == PROGRAM.as_ref()) else {
            refuse!("towerhost was replaced or removed while it was running; restart the server")
        };
        let mut command = Command::new(&program);
        command.args(["worker", S::NAME]).stdin(Stdio::piped()).stdout(Stdio::piped());
        keep_from_ctrl_c(&mut command);
        let mut child = command.spawn().map_err(Error::io(program))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let process = Self { child: Mutex::new(child), input: Mutex::new(input), service: PhantomData };
        Ok((process, Replies(BufReader::new(output), PhantomData)))
    }

    /// If the worker is gone, its replies end.
    pub fn send(&self, request: &S::Request) {
        send(&mut *locked(&self.input), request);
    }
}

impl<S> Process<S> {
    /// Ends the worker if it still runs, and says how it ended, as in `signal: 9 (SIGKILL)`.
    pub fn kill(&self) -> String {
        let mut child = locked(&self.child);
        _ = child.kill();
        child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl<S> Drop for Process<S> {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A terminal sends Ctrl-C to a whole process group, and the parent decides what that key means.
fn keep_from_ctrl_c(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

/// A failed write means that the other process is gone, which its reader finds out.
fn send(to: &mut impl Write, message: &impl Serialize) {
    match rmp_serde::to_vec_named(message) {
        Ok(bytes) => _ = to.write_all(&bytes).and_then(|()| to.flush()),
        // Only a path that isn't Unicode has no encoding. This byte is no message, so the reader stops.
        Err(_) => _ = to.write_all(&[0xc1]).and_then(|()| to.flush()),
    }
}

fn receive<T: DeserializeOwned>(from: impl Read) -> Option<T> {
    rmp_serde::from_read(from).inspect_err(|error| tracing::debug!(%error, "the pipe ended")).ok()
}
