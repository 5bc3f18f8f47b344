//! Lua source as a small tree with its locals resolved, and the facts about globals that findings rest on.

mod globals;
mod lower;
mod purity;
mod tree;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, TokenType};

pub use globals::Globals;
pub use lower::string_value;
pub use purity::only_prints;
pub use tree::*;

/// LuaJIT's own limit on nested blocks and brackets.
const DEEPEST_NESTING: usize = 200;
/// LuaJIT takes a run of operators, indexes and calls of any length, but each link is a level of the tree.
const LONGEST_CHAIN: usize = 2000;
const PARSER_STACK: usize = 256 << 20;

pub struct Syntax {
    pub chunk: Function,
    pub globals: Globals,
    pub long_writes: Vec<LongWrite>,
}

/// An assignment to a member that takes several lines: its name, and the lines from there to the end.
pub type LongWrite = (String, std::ops::RangeInclusive<u32>);

/// Why a source can't be analysed.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub line: u32,
    pub reason: String,
}

pub fn parse(source: &str) -> Result<Syntax, Refusal> {
    on_deep_stack(|| {
        refuse_deep_source(source)?;
        let ast =
            full_moon::parse_fallible(source, LuaVersion::luajit()).into_result().map_err(|errors| {
                Refusal {
                    line: errors.first().map_or(1, |error| error.range().0.line() as u32),
                    reason: errors
                        .first()
                        .map(|error| error.error_message().into_owned())
                        .unwrap_or_default(),
                }
            })?;
        let (chunk, long_writes) = lower::chunk(&ast);
        Ok(Syntax { globals: Globals::of(&chunk), chunk, long_writes })
    })
}

/// Runs recursive work on a tree with a stack of its own, whatever thread asks.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(PARSER_STACK).spawn_scoped(scope, work);
        worker
            .expect("the system can start a thread")
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn refuse_deep_source(source: &str) -> Result<(), Refusal> {
    let mut lexer = Lexer::new_lazy(source, LuaVersion::luajit());
    // The links so far in each open bracket.
    let mut chains = vec![0];
    let (mut blocks, mut after_operand) = (0_usize, false);
    while let Some(LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = lexer.process_next() {
        let symbol = match token.token_type() {
            TokenType::Symbol { symbol } => Some(*symbol),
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
        if chains.iter().sum::<usize>() > 2 * LONGEST_CHAIN {
            return refuse(format!("one expression chains more than {LONGEST_CHAIN} operations"));
        }
    }
    Ok(())
}
