//! Small pieces of wording that messages share.

use std::fmt::Write;

/// A number with up to 14 significant digits, as Lua prints it.
pub fn number(value: f64) -> String {
    if value.is_nan() {
        return "nan".into();
    }
    let rounded: f64 = format!("{value:.13e}").parse().unwrap_or(value);
    if rounded != 0.0 && !(1e-5..1e15).contains(&rounded.abs()) {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

/// A Lua string literal on one line.
pub fn lua_string(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            _ if character.is_ascii_control() => _ = write!(literal, "\\{:03}", character as u32),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

/// The runs of letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// `1 mod`, `2 mods`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The start of a text that may be of any length.
pub fn excerpt(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The candidate that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const CLOSE_ENOUGH: f64 = 0.55;
    let name = excerpt(name, 64).to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let spelling = strsim::normalized_damerau_levenshtein(&name, &candidate);
        // A right name with a word missing or added is a likelier slip than its edit distance says.
        let contained =
            name.len().min(candidate.len()) >= 4 && (candidate.contains(&name) || name.contains(&candidate));
        if contained { spelling.max(CLOSE_ENOUGH + spelling / 4.0) } else { spelling }
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(likeness, _)| *likeness >= CLOSE_ENOUGH)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .map(|(_, candidate)| candidate)
}

/// Whether `name` is surely `known` mistyped. Real names differ in a first letter or a digit, as VSlider and Node3D do.
pub fn is_slip(name: &str, known: &str) -> bool {
    let (name, known) = (name.to_lowercase(), known.to_lowercase());
    name.len().abs_diff(known.len()) <= 1
        && name.chars().next() == known.chars().next()
        && name.matches(char::is_numeric).eq(known.matches(char::is_numeric))
        && strsim::damerau_levenshtein(&name, &known) <= 1
}

/// The end of a message about an unknown name: the nearest valid one, or else what there is.
pub fn choices<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 20;
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(nearest) = nearest(name, candidates.iter().copied()) {
        return format!("did you mean `{nearest}`?");
    }
    match candidates.len() {
        0 => "there are none".into(),
        1..=MOST_LISTED => format!("choose from: {}", candidates.join(", ")),
        all => {
            format!("choose from: {} and {} more", candidates[..MOST_LISTED].join(", "), all - MOST_LISTED)
        }
    }
}

/// `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// As [`listed`], with a count in place of the items past `most`.
pub fn some_listed(items: &[String], most: usize) -> String {
    match items.split_at_checked(most) {
        Some((named, rest @ [_, _, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => listed(items),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_lose_binary_noise() {
        assert_eq!([0.1 + 0.2, 2.0, 1e300, f64::INFINITY].map(number), ["0.3", "2", "1e300", "inf"]);
    }

    #[test]
    fn nearest_takes_slips_and_leaves_strangers() {
        let names = ["daily_rate", "floor_num", "name"];
        assert_eq!(nearest("dialy_rate", names), Some("daily_rate"));
        assert_eq!(nearest("floor", names), Some("floor_num"));
        assert_eq!(nearest("bandwidth", names), None);
    }
}
