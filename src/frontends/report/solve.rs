//! What `--solve` prints.

use serde_json::json;

use super::style::{STRONG, WARNING, paint, safe};
use super::{Report, Tally, out};
use crate::Value;
use crate::base::text::number;
use crate::commands::solve::Goal;
use crate::commands::solve::{Response, Target, has_failed};

pub fn print(target: &Target, solved: &Response, report: Report) {
    if report.is_json() {
        let figure = |number: f64| number.is_finite().then(|| Value::number(number));
        solved.uncounted.iter().for_each(|it| out::json(&super::simulate::uncounted_record(it)));
        return out::json(&json!({
            "type": "solved", "mod": solved.mod_id, "name": solved.name, "value": figure(solved.value),
            "got": figure(solved.got), "wanted": figure(solved.wanted), "reached": solved.reached, "estimate": solved.is_estimate,
        }));
    }
    let (got, wanted, place) = match target {
        Target::Rate { grid, .. } => (
            number(solved.got),
            format!("a daily rate of {}", number(solved.wanted)),
            format!("on floor {} from a base of {}", grid.floors[0], grid.bases[0]),
        ),
        Target::Played(request, goal) => {
            let figure = |value: f64| match goal {
                Goal::Income => format!("x{value:.2} the income with no mods"),
                Goal::Profit => format!("a profit of {}", number(value)),
                Goal::Cash => format!("a balance of {}", number(value)),
                Goal::Survival => format!("{:.0}% of the towers alive", value * 100.0),
            };
            (figure(solved.got), figure(solved.wanted), format!("on day {}", request.days))
        }
    };
    let (name, (lowest, highest)) = (safe(&solved.name), solved.tried);
    let setting = paint(STRONG, format!("{name} = {}", number(solved.value)));
    let range = format!("{name} from {} to {}", number(lowest), number(highest));
    out::line(match target {
        Target::Rate { .. } if solved.reached && solved.is_estimate => format!(
            "{setting} gives a daily rate of about {got} {place}; that is an estimate, the median of a random rate"
        ),
        Target::Rate { .. } if solved.reached => format!("{setting} gives a daily rate of {got} {place}"),
        Target::Played(..) if solved.reached => format!("{setting} gives {got} {place}"),
        _ if solved.got.is_nan() => {
            format!("{} the mod gives no number {place}", paint(WARNING, "Not solved:"))
        }
        _ if has_failed(&solved.findings) => {
            format!("{} {setting} gives {got} {place}, but the mod has errors", paint(WARNING, "Not solved:"))
        }
        _ if !solved.has_effect => format!(
            "{} each of the {} values of {range} that were tried gives {got} {place}",
            paint(WARNING, "Not solved:"),
            solved.tries
        ),
        _ => format!(
            "{} found no {range} that gives {wanted} {place}\nThe nearest is {setting}, which gives {got}",
            paint(WARNING, "Not solved:")
        ),
    });
    if !solved.reached && !solved.uncounted.is_empty() {
        let members: Vec<String> = solved.uncounted.iter().map(ToString::to_string).collect();
        out::line(format!(
            "Not counted, since no figure depends on it: {}",
            crate::base::text::some_listed(&members, 12)
        ));
    }
}

pub fn finish(tally: &Tally, report: Report) {
    if report.is_json() {
        tally.findings.iter().for_each(|finding| report.finding(finding));
        tally.print_summary(serde_json::Value::Null);
    } else {
        tally.print_below_result(report);
    }
}
