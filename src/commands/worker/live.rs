//! A live world in a worker. When its Lua gets stuck or its process dies, another takes its place.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Failure, Process, Replier, Replies, Service};
use crate::base::error::refuse;
use crate::base::threads::locked;
use crate::commands::live::{Answer, Hold, Plan, Request, Update, Watched};
use crate::host::driver::Scenario;
use crate::host::{Monitor, Saves, Wake};
use crate::{Event, Finding, Result};

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// Always the first.
    Start(Box<Plan>),
    Request(Request),
    Interrupt,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Update(Update),
    /// The mods are loaded, or this says why not.
    Started(Result<(), String>),
    /// A request was taken up, so it mustn't be sent again if the worker then ends.
    Began,
    Answer(Answer),
    Stuck(Box<Finding>),
}

/// The running worker, and how many came before it. `None` once the world is dropped.
type Current = Arc<Mutex<Option<(Arc<Process<Live>>, u32)>>>;

/// What the caller may be waiting for.
enum Heard {
    Started(Result<(), String>),
    Began,
    Answer(Answer),
    Ended,
}

/// The handle on a live world, which ends when this is dropped.
pub struct Live {
    current: Current,
    /// Each with its worker's number.
    heard: Mutex<Receiver<(u32, Heard)>>,
}

impl Live {
    /// Returns once the mods are loaded. `on_update` is called from a thread of its own.
    pub fn start(plan: Plan, on_update: impl FnMut(Update) + Send + 'static) -> Result<Self> {
        let ((sender, heard), (process, replies)) = (mpsc::channel(), start_worker(&plan)?);
        let current = Arc::new(Mutex::new(Some((process, 0))));
        let live = Self { current: current.clone(), heard: Mutex::new(heard) };
        std::thread::spawn(move || relay(plan, replies, &current, &sender, on_update));
        let started = locked(&live.heard).iter().find_map(|heard| match heard {
            (_, Heard::Started(result)) => Some(result),
            _ => None,
        });
        if let Some(Err(problem)) = started {
            refuse!("{problem}");
        }
        Ok(live)
    }

    /// Waits for the answer. It is [`Answer::Lost`] if the request cost the world.
    pub fn ask(&self, request: &Request) -> Answer {
        let heard = locked(&self.heard);
        let (mut asked, mut began) = (self.send(&Order::Request(request.clone())), false);
        loop {
            match heard.recv() {
                Ok((number, _)) if Some(number) != asked => {}
                Ok((_, Heard::Answer(answer))) => return answer,
                Ok((_, Heard::Started(_))) => {}
                Ok((_, Heard::Began)) => began = true,
                Ok((_, Heard::Ended)) if !began => asked = self.send(&Order::Request(request.clone())),
                Ok((_, Heard::Ended)) | Err(_) => return Answer::Lost,
            }
        }
    }

    /// Stops the line that is running, and keeps the world. It may be called while another thread waits in `ask`.
    pub fn interrupt(&self) {
        self.send(&Order::Interrupt);
    }

    /// Returns the number of the worker that got it.
    fn send(&self, order: &Order) -> Option<u32> {
        let (process, number) = locked(&self.current).clone()?;
        process.send(order);
        Some(number)
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        locked(&self.current).take().inspect(|(process, _)| _ = process.kill());
    }
}

fn start_worker(plan: &Plan) -> Result<(Arc<Process<Live>>, Replies<Live>)> {
    let (process, replies) = Process::start()?;
    process.send(&Order::Start(Box::new(plan.clone())));
    Ok((Arc::new(process), replies))
}

/// Passes on what each worker says, and starts the next when one ends.
fn relay(
    mut plan: Plan,
    mut replies: Replies<Live>,
    current: &Current,
    heard: &Sender<(u32, Heard)>,
    mut on_update: impl FnMut(Update),
) {
    let mut has_ever_started = false;
    for number in 0.. {
        let (mut started, mut stuck) = (None, None);
        let tell = |what| _ = heard.send((number, what));
        for reply in replies {
            match reply {
                Reply::Update(update) => on_update(update),
                Reply::Stuck(finding) => {
                    stuck = Some(finding);
                    break;
                }
                Reply::Started(Err(problem)) => started = Some(Err(problem)),
                Reply::Started(Ok(())) => {
                    (started, has_ever_started) = (Some(Ok(())), true);
                    tell(Heard::Started(Ok(())));
                }
                Reply::Began => tell(Heard::Began),
                Reply::Answer(answer) => tell(Heard::Answer(answer)),
            }
        }
        let Some((process, _)) = locked(current).clone() else { return };
        let death = Failure::Died(process.kill()).to_string();
        // A worker that died while it loaded would die again.
        let may_go_on = match (stuck, started) {
            (Some(finding), _) => {
                hold(*finding, &mut plan, &mut on_update);
                Ok(())
            }
            (None, Some(Ok(()))) => {
                on_update(Update::Notice(format!("{death}; starting over with a fresh world")));
                Ok(())
            }
            (None, started) => started.unwrap_or(Err(death)),
        };
        match may_go_on.and_then(|()| start_worker(&plan).map_err(|error| error.to_string())) {
            Ok((process, next)) => {
                locked(current).iter_mut().for_each(|current| *current = (process.clone(), number + 1));
                replies = next;
                tell(Heard::Ended);
            }
            Err(problem) if has_ever_started => return on_update(Update::Ended(problem)),
            Err(problem) => return tell(Heard::Started(Err(problem))),
        }
    }
}

/// Reports stuck code, and keeps it out of the next world.
fn hold(finding: Finding, plan: &mut Plan, on_update: &mut impl FnMut(Update)) {
    let is_console = finding.mod_id.is_none() && finding.hook.as_deref() != Some(Scenario::LABEL);
    let held = finding.mod_id.as_deref().unwrap_or(Scenario::LABEL);
    let waiting = if is_console { String::new() } else { format!("; {held} stays out until its next save") };
    // A save made while the code was stuck counts as the next one.
    let since = SystemTime::now().checked_sub(plan.setup.limits.time).unwrap_or(SystemTime::UNIX_EPOCH);
    plan.holds.extend((!is_console).then(|| Hold { mod_id: finding.mod_id.clone(), since }));
    on_update(Update::Event(Box::new(Event::Finding(finding))));
    on_update(Update::Notice(format!("starting over with a fresh world{waiting}")));
}

enum Work {
    Request(Request),
    Wake(Wake),
}

impl Service for Live {
    const NAME: &str = "live";
    type Request = Order;
    type Reply = Reply;

    fn serve(orders: Receiver<Order>, replier: Replier<Reply>) {
        if let Ok(Order::Start(plan)) = orders.recv()
            && let Err(error) = keep_world(*plan, orders, replier)
        {
            replier.send(&Reply::Started(Err(error.to_string())));
        }
    }
}

/// Takes requests and saves, one at a time.
fn keep_world(plan: Plan, orders: Receiver<Order>, replier: Replier<Reply>) -> Result<()> {
    let (sender, work) = mpsc::channel();
    let wakes = sender.clone();
    // Watching begins before reading, so that no save falls between the two.
    let mut saves = Saves::start(plan.poll, move |wake| wakes.send(Work::Wake(wake)).is_ok())?;
    saves.follow(plan.paths.iter().cloned().chain(plan.scenario_path()));
    let monitor =
        Monitor::on_stuck(move |stuck| replier.send(&Reply::Stuck(Box::new(stuck.finding.clone()))));
    let mut watched =
        Watched::start(plan, monitor.clone(), move |update| replier.send(&Reply::Update(update)))?;
    replier.send(&Reply::Started(Ok(())));
    // An interrupt that comes after its request was answered mustn't stop the next piece of work.
    let unanswered = Arc::new(Mutex::new(0));
    let (waiting, interrupter) = (unanswered.clone(), monitor.clone());
    std::thread::spawn(move || {
        for order in orders {
            let mut waiting = locked(&waiting);
            match order {
                Order::Request(request) => *waiting += u32::from(sender.send(Work::Request(request)).is_ok()),
                Order::Interrupt if *waiting > 0 => interrupter.interrupt(),
                Order::Interrupt | Order::Start(_) => {}
            }
        }
    });
    loop {
        saves.follow(watched.watched_paths());
        match work.recv() {
            Ok(Work::Wake(wake)) => watched.take_saves(wake),
            Ok(Work::Request(request)) => {
                replier.send(&Reply::Began);
                let answer = watched.answer(request);
                *locked(&unanswered) -= 1;
                monitor.take_interrupt();
                replier.send(&Reply::Answer(answer));
            }
            Err(_) => return Ok(()),
        }
    }
}
