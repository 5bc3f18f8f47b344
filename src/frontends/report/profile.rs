//! What `--profile` prints.

use serde_json::json;

use super::{Report, out, table};
use crate::host::bridge::Profile;

pub fn print(profile: &Profile, report: Report) {
    let mut hooks: Vec<_> = profile.iter().collect();
    hooks.sort_by_key(|(_, measured)| std::cmp::Reverse(measured.instructions + measured.bridge_calls * 100));
    let mut rows = Vec::new();
    for ((mod_id, hook), measured) in hooks {
        let milliseconds = measured.time.as_secs_f64() * 1e3;
        if report.is_json() {
            out::json(&json!({
                "type": "profile", "mod": mod_id, "hook": hook, "calls": measured.calls, "milliseconds": milliseconds,
                "instructions": measured.instructions, "bridge_calls": measured.bridge_calls, "heap_growth": measured.heap_growth,
                "budget_share": measured.budget_share,
            }));
        }
        let counts = [measured.instructions, measured.bridge_calls].map(|number| number.to_string());
        let heap = format!("{:.1}", measured.heap_growth as f64 / 1024.0);
        rows.push(
            [mod_id.clone(), hook.clone(), measured.calls.to_string(), format!("{milliseconds:.2}")]
                .into_iter()
                .chain(counts)
                .chain([heap, percent(measured.budget_share)])
                .collect(),
        );
    }
    if !report.is_json() {
        out::line("Profile, heaviest first. Time includes the counting, and heap growth includes garbage.");
        table::print(
            &[
                "mod",
                "hook",
                "calls",
                "time (ms)",
                "instructions",
                "bridge calls",
                "heap growth (KB)",
                "game's limit",
            ],
            &rows,
        );
        out::line(
            "The game abandons a call at 100% of its limit. That is the worst call's estimate, if the game's sandbox keeps its default.\n",
        );
    }
}

fn percent(share: f64) -> String {
    if share < 0.001 { "<0.1%".into() } else { format!("{:.1}%", share * 100.0) }
}
