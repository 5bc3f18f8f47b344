//! The values of string and number literals.

use full_moon::tokenizer::{StringLiteralQuoteType, Token, TokenType};

/// What a string literal means; `None` for any other token.
pub fn string_value(token: &Token) -> Option<String> {
    let TokenType::StringLiteral { literal, quote_type, .. } = token.token_type() else { return None };
    if *quote_type == StringLiteralQuoteType::Brackets {
        return Some(literal.trim_start_matches(['\r', '\n']).to_owned());
    }
    let (mut bytes, mut rest) = (Vec::new(), literal.as_bytes());
    while let Some((&byte, tail)) = rest.split_first() {
        let number = |digits: &[u8], radix| u8::from_str_radix(std::str::from_utf8(digits).ok()?, radix).ok();
        let digits = tail.iter().take(3).take_while(|digit| digit.is_ascii_digit()).count();
        let (value, used) = match (byte, tail) {
            (b'\\', _) if digits > 0 => (number(&tail[..digits], 10)?, digits),
            (b'\\', [b'x', high, low, ..]) => (number(&[*high, *low], 16)?, 3),
            (b'\\', [escape, ..]) => (
                b"abfnrtv"
                    .iter()
                    .position(|known| known == escape)
                    .map_or(*escape, |at| b"\x07\x08\x0c\n\r\t\x0b"[at]),
                1,
            ),
            _ => (byte, 0),
        };
        bytes.push(value);
        rest = &tail[used..];
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// NaN for the rare forms that no analysis needs, such as `0x1p4` and `1LL`.
pub fn number_value(text: &str) -> f64 {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).map_or(f64::NAN, |number| number as f64),
        None => text.parse().unwrap_or(f64::NAN),
    }
}
