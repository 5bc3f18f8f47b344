//! Running the worker process, and starting another when it gets stuck.

use std::io::BufReader;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::protocol::{self, Hold, Request, Response};
use crate::report::out;
use crate::{Error, Result};

/// The worker's input, and how many workers there have been before it.
type Input = Arc<Mutex<(Option<ChildStdin>, u32)>>;

/// A response, or `None` when that worker has ended; with the worker's number.
type Answer = (u32, Option<Response>);

#[derive(Clone)]
pub struct Worker {
    input: Input,
    answers: Arc<Mutex<Receiver<Answer>>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// This same command again. It ends when its input closes, so it can't outlive the supervisor.
fn spawn(holds: &[Hold]) -> Result<Child> {
    let program = std::env::current_exe().map_err(Error::io("towerhost"))?;
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    arguments.insert(1, format!("--worker={}", serde_json::to_string(holds).unwrap_or_default()).into());
    Command::new(&program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(Error::io(program))
}

impl Worker {
    /// Returns once the mods are loaded. If they can't be, the process ends with the worker's status.
    pub fn start(print: impl FnMut(String) + Send + 'static) -> Result<Self> {
        let (sender, answers) = mpsc::channel();
        let mut child = spawn(&[])?;
        let input = Arc::new(Mutex::new((child.stdin.take(), 0)));
        let worker = Self { input: input.clone(), answers: Arc::new(Mutex::new(answers)) };
        std::thread::spawn(move || relay(child, &input, &sender, print));
        worker.ask(&Request::Run { source: String::new(), more_may_follow: false });
        Ok(worker)
    }

    /// Sends a request that has no answer. Returns the number of the worker that got it.
    pub fn tell(&self, request: &Request) -> u32 {
        let (input, number) = &mut *locked(&self.input);
        input.iter_mut().for_each(|input| protocol::send(input, request));
        *number
    }

    pub fn ask(&self, request: &Request) -> Response {
        let answers = locked(&self.answers);
        let (mut asked, mut began) = (self.tell(request), false);
        loop {
            match answers.recv() {
                Ok((number, _)) if number != asked => {}
                Ok((_, Some(Response::Began))) => began = true,
                Ok((_, Some(response))) => return response,
                Ok((_, None)) if !began => asked = self.tell(request),
                Ok((_, None)) | Err(_) => return Response::Done,
            }
        }
    }
}

fn relay(mut child: Child, input: &Input, answers: &Sender<Answer>, mut print: impl FnMut(String)) {
    let mut holds = Vec::new();
    for number in 0.. {
        let mut may_restart = false;
        for response in
            child.stdout.take().into_iter().flat_map(|output| protocol::receive(BufReader::new(output)))
        {
            match response {
                Response::Output(text) => print(text),
                Response::Stuck(hold) => {
                    may_restart = true;
                    holds.extend(hold);
                }
                response => _ = answers.send((number, Some(response))),
            }
        }
        let status = child.wait().ok().and_then(|status| status.code());
        match may_restart.then(|| spawn(&holds)) {
            Some(Ok(next)) => child = next,
            Some(Err(error)) => {
                out::problem(&error.to_string());
                out::exit(2)
            }
            // Ctrl-C reaches both processes, and may end the worker first.
            None => out::exit(status.map_or(0, |code| u8::try_from(code).unwrap_or(0))),
        }
        *locked(input) = (child.stdin.take(), number + 1);
        _ = answers.send((number, None));
    }
}
