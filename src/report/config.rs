//! What `config` prints.

use serde_json::json;

use super::style::{FAINT, STRONG, paint, safe, safe_lines};
use super::{Report, out};
use crate::package::Package;
use crate::package::block::Setting;
use crate::{Result, Value};

fn value(setting: &Setting) -> Value {
    match setting {
        Setting::Bool(value) => (*value).into(),
        Setting::Number(number) => Value::number(*number),
        Setting::Text(text) | Setting::Other(text) => text.as_str().into(),
    }
}

fn shown(setting: &Setting) -> String {
    safe(&if let Setting::Text(text) = setting { crate::text::lua_string(text) } else { setting.to_string() })
        .into_owned()
}

pub fn parameters(package: &Package, report: Report) -> Result<()> {
    let block = package.block()?;
    if !report.is_json() {
        let remark = if package.keys().is_empty() { ": its block has no keys" } else { "" };
        out::line(paint(STRONG, safe(&package.id)) + remark);
    }
    for key in package.keys() {
        let (current, parameter) = (block.entry(&key).map(|entry| &entry.value), package.parameter(&key));
        let default = parameter.and_then(|parameter| parameter.default.as_ref());
        if report.is_json() {
            out::json(&json!({
                "type": "parameter", "mod": package.id, "name": key, "value": current.map(value), "default": default.map(value),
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
            paint(STRONG, &key),
            current.map_or("(not in the block)".into(), shown)
        ));
        if let Some(parameter) = parameter.filter(|parameter| !parameter.description.is_empty()) {
            out::line(paint(FAINT, safe_lines("      ", &parameter.description)));
        }
    }
    Ok(())
}

/// One key's value before and after an edit.
pub fn edited(package: &Package, key: &str, from: Option<&Setting>, to: &Setting, report: Report) {
    if report.is_json() {
        out::json(
            &json!({"type": "setting", "mod": package.id, "name": key, "from": from.map(value), "to": value(to)}),
        );
    } else {
        out::line(format!(
            "{}: {} to {}",
            paint(STRONG, safe(key)),
            from.map_or("(not in the block)".into(), shown),
            shown(to)
        ));
    }
}
