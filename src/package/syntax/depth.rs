//! Keeps recursion on a tree within the stack, whatever thread does it.

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, Token, TokenType};

use super::Refusal;

/// LuaJIT's own limit on nested blocks and brackets.
const DEEPEST_NESTING: usize = 200;
/// LuaJIT takes a run of operators, indexes and calls of any length, but each link is a level of the tree.
const LONGEST_CHAIN: usize = 2000;

/// Generous bounds on the stack that full_moon takes. Its frames are far larger without optimisation.
const STACK_FOR_LEVEL: usize = if cfg!(debug_assertions) { 256 << 10 } else { 64 << 10 };
const STACK_FOR_LINK: usize = STACK_FOR_LEVEL / 8;

/// Runs one level of a recursion on our own tree, on a new stretch of stack if little is left.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, work)
}

/// The stack that parsing `source` can take. `comment` is shown each line comment on the way.
pub(super) fn stack_to_parse(source: &str, mut comment: impl FnMut(&Token)) -> Result<usize, Refusal> {
    let mut lexer = Lexer::new_lazy(source, LuaVersion::luajit());
    // The links so far in each open bracket.
    let mut chains = vec![0];
    let (mut blocks, mut after_operand, mut most) = (0_usize, false, 0);
    while let Some(LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = lexer.process_next() {
        let symbol = match token.token_type() {
            TokenType::Symbol { symbol } => Some(*symbol),
            TokenType::SingleLineComment { .. } => {
                comment(&token);
                continue;
            }
            kind if kind.is_trivia() => continue,
            _ => None,
        };
        let closes = matches!(symbol, Some(Symbol::RightParen | Symbol::RightBracket | Symbol::RightBrace));
        if closes && chains.len() > 1 {
            chains.pop();
        }
        let starts_statement = after_operand && matches!(token.token_type(), TokenType::Identifier { .. });
        let separates =
            matches!(symbol, Some(Symbol::Comma | Symbol::Semicolon | Symbol::Equal | Symbol::Then));
        let links = chains.last_mut().expect("the outermost chain stays");
        *links = if starts_statement || separates || symbol == Some(Symbol::End) { 0 } else { *links + 1 };
        if matches!(symbol, Some(Symbol::LeftParen | Symbol::LeftBracket | Symbol::LeftBrace)) {
            chains.push(0);
        }
        after_operand = closes || symbol.is_none();
        match symbol {
            Some(Symbol::If | Symbol::Do | Symbol::Function | Symbol::Repeat) => blocks += 1,
            Some(Symbol::End | Symbol::Until) => blocks = blocks.saturating_sub(1),
            _ => {}
        }
        let refuse = |reason| Err(Refusal { line: token.start_position().line() as u32, reason });
        if blocks.max(chains.len()) > DEEPEST_NESTING {
            return refuse(format!("it nests deeper than {DEEPEST_NESTING} levels"));
        }
        // A link is an operator and its operand.
        let links = chains.iter().sum::<usize>();
        if links > 2 * LONGEST_CHAIN {
            return refuse(format!("one expression chains more than {LONGEST_CHAIN} operations"));
        }
        most = most.max((blocks + chains.len()) * STACK_FOR_LEVEL + links * STACK_FOR_LINK);
    }
    Ok(most + 2 * STACK_FOR_LEVEL)
}
