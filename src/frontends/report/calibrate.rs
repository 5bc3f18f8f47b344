//! What `calibrate` prints.

use std::path::Path;

use serde_json::json;

use super::{Report, Tally, out, table};
use crate::base::escape::safe;
use crate::base::text::count;
use crate::commands::calibrate::Response;

pub fn probe_written(folder: &Path, report: Report) {
    let steps = [
        format!("Wrote the probe to {}. It only reads, and changes no save.", folder.display()),
        "1. Put that folder in the game's mods folder, and enable it as the only mod.".into(),
        "2. Start a new game with the default options. For the last few facts, play three days at top speed."
            .into(),
        "3. Press F11, wait a second, and quit.".into(),
        "4. Run `towerhost calibrate LOG` on the game's log: logs/godot.log, beside the mods folder.".into(),
    ];
    steps.iter().for_each(|step| report.notice(step));
    if report.is_json() {
        Tally::default().print_summary(serde_json::Value::Null);
    }
}

/// For people it is Markdown with the table in a code block, which reads well here and in a bug report.
pub fn comparison(
    Response { logged_version, simulated, facts, missing, assumptions }: &Response,
    report: Report,
) {
    let different = facts.iter().filter(|fact| fact.same == Some(false)).count();
    if report.is_json() {
        for fact in facts {
            out::json(
                &json!({"type": "fact", "name": fact.name, "game": fact.game, "host": fact.host, "same": fact.same}),
            );
        }
        return Tally::default().print_summary(json!({
            "facts": facts.len(), "different": different, "missing": missing, "assume": Vec::from_iter(assumptions.iter().map(ToString::to_string)),
            "logged_version": logged_version, "simulated": simulated.version(),
        }));
    }
    let mut sorted: Vec<_> = facts.iter().collect();
    sorted.sort_by_key(|fact| (fact.same.is_none(), fact.same));
    let row = |fact: &&crate::commands::calibrate::Fact| {
        let (host, verdict) = (
            fact.host.as_deref().unwrap_or("(none)"),
            fact.same.map_or("yours", |same| if same { "same" } else { "DIFFERS" }),
        );
        [verdict, &fact.name, &fact.game, host].map(Into::into).into()
    };
    out::line("```");
    out::line(format!(
        "towerhost {}, simulating game {simulated}; the log is of game {}\n",
        env!("CARGO_PKG_VERSION"),
        safe(logged_version.as_deref().unwrap_or("(not stated)"))
    ));
    table::print(&["", "fact", "game", "towerhost"], &sorted.iter().map(row).collect::<Vec<_>>());
    out::line("```");
    out::line(match different {
        0 => format!("{} compared, and none differs.", count(facts.len(), "fact")),
        _ => format!(
            "{} compared, {different} different. Please paste this into a bug report.",
            count(facts.len(), "fact")
        ),
    });
    if !assumptions.is_empty() {
        let flags: String = assumptions.iter().map(|it| format!(" --assume {it}")).collect();
        out::line(format!("To simulate with your game's numbers in place of our guesses, add:{flags}"));
    }
    if !missing.is_empty() {
        out::line(format!(
            "Not in the log: {}. Some need a new game, three days of play, or F11.",
            missing.join(", ")
        ));
    }
}
