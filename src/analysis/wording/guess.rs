//! The name that a wrong one was meant to be. An author trusts a guess, so a doubtful one is left out.

use crate::base::text::excerpt;

/// Words that say how a value is reached, and not which.
const ACCESSORS: [&str; 4] = ["get", "is", "has", "set"];
/// How many first letters two words must share to pass for the same one, as `storage` and `sto` do.
const SAME_STEM: usize = 3;

/// The one candidate that `name` is most like, if any is like it enough.
pub fn guess<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let shortened = excerpt(name, 64);
    let wrong = Name::new(&shortened);
    let others = candidates.into_iter().filter(|candidate| *candidate != name);
    let mut ranked: Vec<_> = others.filter_map(|it| Some((wrong.distance(&Name::new(it))?, it))).collect();
    ranked.sort_unstable();
    ranked.dedup();
    match ranked[..] {
        [(best, _), (next, _), ..] if best == next => None,
        _ => ranked.first().map(|(_, candidate)| *candidate),
    }
}

/// A name's letters in lower case, so that `onUserSpawned` and `on_user_spawned` are alike.
pub fn letters(name: &str) -> String {
    name.chars().filter(|letter| *letter != '_').map(|letter| letter.to_ascii_lowercase()).collect()
}

struct Name<'a> {
    letters: String,
    words: Vec<&'a str>,
}

impl<'a> Name<'a> {
    fn new(name: &'a str) -> Self {
        Self { letters: letters(name), words: name.split('_').filter(|word| !word.is_empty()).collect() }
    }

    /// Lower is more alike. `None` for a name that isn't alike at all.
    fn distance(&self, right: &Self) -> Option<usize> {
        let length = self.letters.len().min(right.letters.len());
        let most_slips = match length {
            0..3 => 0,
            3..9 => 1,
            _ => 2,
        };
        let (extra, lacking) = (self.words_not_in(right), right.words_not_in(self));
        if self.letters.len().abs_diff(right.letters.len()) <= most_slips {
            let slips = strsim::osa_distance(&self.letters, &right.letters);
            // Two slips turn one short word into another, as `ram` into `mem`, or `max` into `min`.
            let swaps_a_word = matches!((&extra[..], &lacking[..]), ([a], [b]) if a.len().min(b.len()) <= 3);
            if slips <= most_slips && !(slips == 2 && swaps_a_word) {
                return Some(slips);
            }
        }
        let shared = self.words.len() - extra.len();
        let is_accessor = |word: &&str| ACCESSORS.contains(word);
        match (&extra[..], &lacking[..]) {
            _ if shared == 0 => None,
            ([], []) => Some(3),
            ([a], [b]) if is_accessor(a) && is_accessor(b) => Some(4),
            ([word], []) | ([], [word]) if is_accessor(word) => Some(5),
            ([a], [b])
                if a.len().min(b.len()) >= SAME_STEM
                    && a.as_bytes()[..SAME_STEM] == b.as_bytes()[..SAME_STEM] =>
            {
                Some(6)
            }
            ([_], []) | ([], [_]) if shared >= 2 => Some(7),
            ([], [_]) if right.words.starts_with(&self.words) => Some(8),
            _ => None,
        }
    }

    fn words_not_in(&self, other: &Self) -> Vec<&'a str> {
        self.words.iter().copied().filter(|word| !other.words.contains(word)).collect()
    }
}
