//! The three reward systems as pure maths and rules. Nothing here knows Lua or the host.

pub mod floors;
pub mod party;
pub mod payouts;
