//! Key names such as `shift+m`, and Godot's codes for them.

use crate::Result;
use crate::base::error::refuse;
use crate::base::text::choices;

const SPECIAL: i64 = 1 << 22;
const F1: i64 = SPECIAL + 28;

const NAMED: &[(&str, i64)] = &[
    ("space", 32),
    ("plus", 43),
    ("comma", 44),
    ("minus", 45),
    ("period", 46),
    ("escape", SPECIAL + 1),
    ("esc", SPECIAL + 1),
    ("tab", SPECIAL + 2),
    ("backspace", SPECIAL + 4),
    ("enter", SPECIAL + 5),
    ("insert", SPECIAL + 7),
    ("delete", SPECIAL + 8),
    ("pause", SPECIAL + 9),
    ("home", SPECIAL + 13),
    ("end", SPECIAL + 14),
    ("left", SPECIAL + 15),
    ("up", SPECIAL + 16),
    ("right", SPECIAL + 17),
    ("down", SPECIAL + 18),
    ("pageup", SPECIAL + 19),
    ("pagedown", SPECIAL + 20),
    ("shift", SPECIAL + 21),
    ("ctrl", SPECIAL + 22),
    ("meta", SPECIAL + 23),
    ("alt", SPECIAL + 24),
];

/// Each modifier's name, its property on the event, and its bit in a key code.
pub const MODIFIERS: [(&str, &str, i64); 4] = [
    ("ctrl", "ctrl_pressed", 1 << 28),
    ("shift", "shift_pressed", 1 << 25),
    ("alt", "alt_pressed", 1 << 26),
    ("meta", "meta_pressed", 1 << 27),
];

pub struct Chord {
    pub code: i64,
    /// The properties of the modifiers that are held.
    pub held: Vec<&'static str>,
    /// The character that it stands for, on a US keyboard.
    pub typed: Option<char>,
}

/// The keys of a US keyboard that aren't letters, and what each types with Shift.
const UNSHIFTED: &str = "`1234567890-=[]\\;',./";
const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";
const SHIFT: &str = "shift_pressed";

/// Godot's names for the keys from `!` to `/`, `:` to `@`, `[` to the backtick, and `{` to `~`.
const PUNCTUATION: &str = "Exclam QuoteDbl NumberSign Dollar Percent Ampersand Apostrophe ParenLeft ParenRight Asterisk \
    Plus Comma Minus Period Slash Colon Semicolon Less Equal Greater Question At BracketLeft BackSlash BracketRight \
    AsciiCircum UnderScore QuoteLeft BraceLeft Bar BraceRight AsciiTilde";

impl Chord {
    /// The keys that type a character. A line break is Enter.
    pub fn typing(character: char) -> Result<Self> {
        let unshifted = SHIFTED.chars().zip(UNSHIFTED.chars()).find(|(shifted, _)| *shifted == character);
        let key =
            unshifted.map_or_else(|| character.to_uppercase().next().unwrap_or(character), |(_, key)| key);
        let held = if unshifted.is_some() || character.is_uppercase() { vec![SHIFT] } else { Vec::new() };
        match character {
            '\n' => parse("enter"),
            '\t' => parse("tab"),
            _ if character.is_control() => refuse!("no key types {character:?}"),
            _ => Ok(Self { code: u32::from(key).into(), held, typed: Some(character) }),
        }
    }

    /// The keys of its modifiers, which send events of their own. Each has the modifiers before it held.
    pub fn modifier_keys(&self) -> impl DoubleEndedIterator<Item = Self> {
        self.held.iter().enumerate().filter_map(move |(index, held)| {
            let (name, ..) = MODIFIERS.iter().find(|(_, property, _)| property == held)?;
            let (_, code) = NAMED.iter().find(|(known, code)| known == name && *code != self.code)?;
            Some(Self { code: *code, held: self.held[..index].to_vec(), typed: None })
        })
    }

    /// Whether a modifier other than Shift is held, so that the key types nothing.
    pub fn is_shortcut(&self) -> bool {
        self.held.iter().any(|modifier| *modifier != SHIFT)
    }

    /// Its name as a text field takes it, such as `ctrl+v`. Shift makes no difference there.
    pub fn command(&self) -> String {
        let held =
            MODIFIERS.iter().filter(|(_, property, _)| *property != SHIFT && self.held.contains(property));
        held.map(|(name, ..)| format!("{name}+")).chain([godot_name(self.code).to_lowercase()]).collect()
    }
}

/// One spelling for each chord, such as `Shift+M`.
impl std::fmt::Display for Chord {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut held = MODIFIERS.iter().filter(|(_, property, _)| self.held.contains(property));
        held.try_for_each(|(name, ..)| write!(f, "{}+", capitalised(name)))?;
        f.write_str(&godot_name(self.code))
    }
}

pub fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

/// A key's name as `as_text` gives it.
pub fn godot_name(code: i64) -> String {
    let character = u32::try_from(code).ok().and_then(char::from_u32);
    let mut punctuation = ('!'..='~').filter(char::is_ascii_punctuation).zip(PUNCTUATION.split(' '));
    let named = NAMED.iter().find(|(_, known)| *known == code).map(|(name, _)| *name);
    match (punctuation.find(|(key, _)| Some(*key) == character), named) {
        (Some((_, name)), _) => name.into(),
        (_, Some("pageup")) => "PageUp".into(),
        (_, Some("pagedown")) => "PageDown".into(),
        (_, Some(name)) => capitalised(name),
        _ if (F1..F1 + 35).contains(&code) => format!("F{}", code - F1 + 1),
        _ => character.filter(|_| code != 0).map_or("(Unset)".into(), String::from),
    }
}

/// Every key's name and code.
pub fn all() -> impl Iterator<Item = (String, i64)> {
    let printable = ('!'..='~').filter(|key| !key.is_ascii_uppercase());
    printable
        .map(|key| (key.to_string(), key.to_ascii_uppercase() as i64))
        .chain((0..12).map(|index| (format!("f{}", index + 1), F1 + index)))
        .chain(NAMED.iter().map(|(name, code)| ((*name).to_owned(), *code)))
}

pub fn parse(text: &str) -> Result<Chord> {
    let lower = text.to_lowercase().replace(' ', "");
    let (mut rest, mut held) = (lower.as_str(), Vec::new());
    while let Some((modifier, tail)) = rest.split_once('+').filter(|(modifier, _)| !modifier.is_empty()) {
        let Some((_, property, _)) = MODIFIERS.iter().find(|(name, ..)| *name == modifier) else {
            refuse!(
                "unknown modifier `{modifier}` in `{text}`; {}",
                choices(modifier, MODIFIERS.map(|m| m.0))
            );
        };
        held.push(*property);
        rest = tail;
    }
    let code = match rest.as_bytes() {
        [key] if key.is_ascii_graphic() => Some(i64::from(key.to_ascii_uppercase())),
        _ => all().find(|(name, _)| name == rest).map(|(_, code)| code),
    };
    let Some(code) = code else {
        let named = choices(rest, NAMED.iter().map(|(name, _)| *name));
        refuse!("unknown key `{rest}`; a key is one character, f1 to f12 or a name: {named}");
    };
    let typed = u8::try_from(code).ok().map(char::from).map(|key| match held.contains(&SHIFT) {
        true => {
            UNSHIFTED.chars().zip(SHIFTED.chars()).find(|(plain, _)| *plain == key).map_or(key, |(_, it)| it)
        }
        false => key.to_ascii_lowercase(),
    });
    Ok(Chord { code, held, typed })
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn names_give_godots_codes() {
        let codes = ["Shift+M", "shift+.", "f4", "ctrl++", "escape"].map(|name| parse(name).unwrap().code);
        assert_eq!(codes, [77, 46, 4_194_335, 43, 4_194_305]);
        assert_eq!(parse("ctrl + shift + a").unwrap().held, ["ctrl_pressed", "shift_pressed"]);
    }
}
