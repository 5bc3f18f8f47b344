//! What `config` prints.

use serde_json::json;

use super::style::{FAINT, STRONG, paint, safe, safe_lines};
use super::{Report, out};
use crate::base::text::listed;
use crate::commands::configure::{Edited, Key, Response, Settings};
use crate::commands::declare::Job;
use crate::package::block::Setting;
use crate::{Severity, Value};
use std::path::PathBuf;

fn value(setting: &Setting) -> Value {
    match setting {
        Setting::Bool(value) => (*value).into(),
        Setting::Number(number) => Value::number(*number),
        Setting::Text(text) | Setting::Other(text) => text.as_str().into(),
    }
}

fn shown(setting: &Setting) -> String {
    safe(&if let Setting::Text(text) = setting {
        crate::base::text::lua_string(text)
    } else {
        setting.to_string()
    })
    .into_owned()
}

pub fn parameters(Settings { mod_id, keys }: &Settings, report: Report) {
    if !report.is_json() {
        let remark = if keys.is_empty() { ": its block has no keys" } else { "" };
        out::line(paint(STRONG, safe(mod_id)) + remark);
    }
    for Key { name: key, value: current, parameter } in keys {
        let (current, parameter) = (current.as_ref(), parameter.as_ref());
        let default = parameter.and_then(|parameter| parameter.default.as_ref());
        if report.is_json() {
            out::json(&json!({
                "type": "parameter", "mod": mod_id, "name": key, "value": current.map(value), "default": default.map(value),
                "min": parameter.and_then(|it| it.min), "max": parameter.and_then(|it| it.max),
                "options": parameter.map(|it| &it.options), "description": parameter.map(|it| &it.description),
            }));
            continue;
        }
        let facts = [
            default.map(|default| format!("default {}", shown(default))),
            parameter.and_then(|it| Some(safe(&it.allowed()?).into_owned())),
        ];
        let facts = if parameter.is_some() {
            facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
        } else {
            "not in metadata.yaml".into()
        };
        out::line(format!(
            "  {} = {}  ({facts})",
            paint(STRONG, key),
            current.map_or("(not in the block)".into(), shown)
        ));
        if let Some(parameter) = parameter.filter(|parameter| !parameter.description.is_empty()) {
            out::line(paint(FAINT, safe_lines("      ", &parameter.description)));
        }
    }
}

pub fn edited(
    Response { mod_id, edits, without_default, left_default, findings }: &Response,
    paths: &[PathBuf],
    report: Report,
) {
    for Edited { key, from, to } in edits {
        if report.is_json() {
            let from = from.as_ref().map(value);
            out::json(&json!({"type": "setting", "mod": mod_id, "name": key, "from": from, "to": value(to)}));
        } else {
            let from = from.as_ref().map_or("(not in the block)".into(), shown);
            out::line(format!("{}: {from} to {}", paint(STRONG, safe(key)), shown(to)));
        }
    }
    if !without_default.is_empty() {
        report.notice(&format!(
            "Left as they are, since metadata.yaml gives no default: {}.",
            without_default.join(", ")
        ));
    } else if edits.is_empty() {
        report.notice("The block has those values already.");
    }
    if !left_default.is_empty() {
        let path = if let [path] = paths { path.display().to_string() } else { mod_id.clone() };
        let path = if path.contains(' ') { format!("\"{path}\"") } else { path };
        report.notice(&format!("To keep it, run `towerhost config {} --as-default`; until then `--reset` undoes it, and `check` warns.", safe(&path)));
    }
    findings.iter().filter(|it| it.severity == Severity::Warning).for_each(|finding| report.finding(finding));
}

pub fn declared(written: &[(String, Vec<String>)], job: Job, report: Report) {
    let (done, nothing) = match job {
        Job::AddMissing => ("added a parameter for", "every plain key of the block has a parameter"),
        Job::SetDefaults => ("set the Default of", "the defaults are the block's values"),
    };
    for (mod_id, keys) in written {
        let outcome = if keys.is_empty() {
            format!("{nothing} already")
        } else {
            format!("{done} {} in metadata.yaml", listed(keys))
        };
        report.notice(&safe(&format!("{mod_id}: {outcome}.")));
    }
}
