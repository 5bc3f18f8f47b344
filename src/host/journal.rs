//! Where a host's events go: to the listener, and into the bounded log and findings that scripts can ask for.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::finding::Identity;
use crate::{Code, Event, Finding};

/// The log keeps between one and two of these pages.
const LOG_PAGE: usize = 1 << 20;
/// A mod that computes member names could make findings without end.
const MOST_OF_A_KIND: usize = 500;

pub type Listener = Box<dyn FnMut(&Event)>;

#[derive(Default)]
pub struct Journal {
    listener: RefCell<Option<Listener>>,
    log: RefCell<[LogPage; 2]>,
    findings: RefCell<Findings>,
    /// How many prints and changes there have been.
    pub activity: Cell<u64>,
}

#[derive(Default)]
struct LogPage {
    text: Vec<u8>,
    ends: Vec<usize>,
}

#[derive(Default)]
struct Findings {
    list: Vec<Finding>,
    seen: FxHashSet<Identity>,
    kinds: FxHashMap<(Option<String>, Code), usize>,
}

impl Journal {
    pub fn new(listener: Option<Listener>) -> Self {
        Self { listener: RefCell::new(listener), ..Self::default() }
    }

    pub fn emit(&self, event: &Event) {
        // A listener that calls back into the host doesn't hear what that call causes.
        if let Ok(mut listener) = self.listener.try_borrow_mut()
            && let Some(listener) = listener.as_mut()
        {
            listener(event);
        }
    }

    pub fn keep_line(&self, text: &[u8]) {
        self.activity.set(self.activity.get() + 1);
        let [older, newer] = &mut *self.log.borrow_mut();
        if newer.text.len() + newer.ends.len() > LOG_PAGE {
            std::mem::swap(older, newer);
            newer.text.clear();
            newer.ends.clear();
        }
        newer.text.extend_from_slice(text);
        newer.ends.push(newer.text.len());
    }

    pub fn forget_errors(&self) {
        let Findings { list, seen, kinds } = &mut *self.findings.borrow_mut();
        for error in list.extract_if(.., |it| it.severity == crate::Severity::Error) {
            seen.remove(&error.identity());
            kinds.remove(&(error.mod_id, error.code));
        }
    }

    /// The latest lines that the mods printed.
    pub fn logs(&self) -> Vec<String> {
        let lines = |page: &LogPage| {
            let starts = std::iter::once(&0).chain(&page.ends);
            starts
                .zip(&page.ends)
                .map(|(start, end)| String::from_utf8_lossy(&page.text[*start..*end]).into_owned())
                .collect::<Vec<_>>()
        };
        self.log.borrow().iter().flat_map(lines).collect()
    }

    /// Keeps a finding. False if it is a repeat.
    pub fn keep(&self, finding: &Finding) -> bool {
        let findings = &mut *self.findings.borrow_mut();
        let of_its_kind = findings.kinds.entry((finding.mod_id.clone(), finding.code)).or_default();
        let is_new = *of_its_kind < MOST_OF_A_KIND && findings.seen.insert(finding.identity());
        if is_new {
            *of_its_kind += 1;
            findings.list.push(finding.clone());
        }
        is_new
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.findings.borrow().list.clone()
    }

    /// Forgets the findings of one mod, or with `None` of scripts, so that they are reported again if they recur.
    pub fn forget(&self, mod_id: Option<&str>) {
        let findings = &mut *self.findings.borrow_mut();
        findings.list.retain(|finding| finding.mod_id.as_deref() != mod_id);
        findings.seen.retain(|identity| identity.mod_id.as_deref() != mod_id);
        findings.kinds.retain(|(owner, _), _| owner.as_deref() != mod_id);
    }

    pub fn clear(&self) {
        self.log.take();
        self.findings.take();
    }
}
