//! What `config` prints.

use serde_json::json;

use super::style::{FAINT, STRONG, paint, safe, safe_lines};
use super::{Report, out};
use crate::commands::configure::{Edited, Key, Response, Settings};
use crate::package::block::Setting;
use crate::{Severity, Value};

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

pub fn edited(Response { mod_id, edits, without_default, findings }: &Response, report: Report) {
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
    findings.iter().filter(|it| it.severity == Severity::Warning).for_each(|finding| report.finding(finding));
}
