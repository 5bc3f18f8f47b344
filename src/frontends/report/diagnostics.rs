//! A finding as rustc would print it, and as a GitHub annotation.

use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::style::{self, safe, safe_lines};
use crate::{Finding, Severity};

/// What to underline in the line as it is shown: the finding's span, or else the whole line.
fn underline(finding: &Finding, line: &str) -> Range<usize> {
    let shown_before = |column: u32| {
        let end =
            line.char_indices().nth((column as usize).saturating_sub(1)).map_or(line.len(), |(at, _)| at);
        safe(&line[..end]).len()
    };
    let (indent, end) =
        (safe(&line[..line.len() - line.trim_start().len()]).len(), safe(line.trim_end()).len());
    let start = finding.column.map_or(indent, shown_before);
    start
        ..finding.end_column.filter(|_| finding.end_line == finding.line).map_or(end, shown_before).max(start)
}

pub fn render(finding: &Finding) -> String {
    render_as(finding, Some(finding.code.name()))
}

/// What failed a test. The code of a failed assertion would say nothing.
pub fn render_failure(finding: &Finding) -> String {
    render_as(
        finding,
        Some(finding.code.name())
            .filter(|_| finding.mod_id.is_some() || finding.code != crate::Code::LUA_ERROR),
    )
}

fn render_as(finding: &Finding, code: Option<&'static str>) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let path = finding
        .path
        .as_deref()
        .map(style::path)
        .or(finding.file.as_deref().map(|file| safe(file).into_owned()));
    let owner = finding
        .mod_id
        .as_deref()
        .filter(|_| path.is_none())
        .map(|id| format!("{}: ", safe(id)))
        .unwrap_or_default();
    // A later line mustn't pass for a command to a CI runner.
    let message = safe_lines("", &finding.message).replace("\n::", "\n| ::");
    let mut group = Group::with_title(
        code.into_iter().fold(level.primary_title(owner + &message), |title, code| title.id(code)),
    );
    match (path, finding.line, finding.source_line.as_deref()) {
        (Some(path), Some(line), Some(source)) if !source.trim().is_empty() => {
            let underline = AnnotationKind::Primary.span(underline(finding, source));
            group = group.element(
                Snippet::source(safe(source)).line_start(line as usize).path(path).annotation(underline),
            );
        }
        (Some(path), Some(line), _) => group = group.element(Origin::path(path).line(line as usize)),
        (Some(path), None, _) => group = group.element(Origin::path(path)),
        (None, ..) => {}
    }
    let frames = (finding.frames.len() > 1)
        .then(|| format!("called through\n{}", safe_lines("  ", &finding.frames.join("\n"))));
    let hook = finding
        .hook
        .as_deref()
        .filter(|hook| frames.is_none() && finding.mod_id.is_some() && !finding.message.contains(hook));
    let hook = hook.filter(|_| !finding.frames.is_empty()).map(|hook| format!("in {}", safe(hook)));
    let scenario = finding
        .scenario
        .as_deref()
        .map(|lua| format!("to reproduce it, run this scenario\n{}", safe_lines("  ", lua)));
    const MOST_RELATED: usize = 4;
    let unshown = (finding.related.len() > MOST_RELATED).then(|| "--full explains each of them".to_owned());
    let related = finding.related.iter().take(MOST_RELATED).map(|place| {
        let owner = place.mod_id.as_ref().filter(|_| place.mod_id != finding.mod_id);
        let owner = owner.map(|id| format!(" of {id}")).unwrap_or_default();
        safe(&format!("{}:{}{owner}: {}", place.file, place.line, place.message)).into_owned()
    });
    let games = (!finding.games.is_empty()).then(|| format!("in game {}", safe(&finding.games.join(", "))));
    let notes = related
        .chain(unshown)
        .chain(games)
        .chain(frames)
        .chain(hook)
        .chain(scenario)
        .map(|note| Level::NOTE.message(note));
    let help = finding.help.as_deref().map(|help| Level::HELP.message(safe(help)));
    Renderer::styled().render(&[group.elements(notes.chain(help))])
}

/// A workflow command, which GitHub shows beside the line.
pub fn annotation(finding: &Finding, title: &str) -> String {
    let data = |text: &str| safe_lines("", text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let level =
        if finding.severity == Severity::Note { "notice".into() } else { finding.severity.to_string() };
    let file = finding
        .path
        .as_deref()
        .map(|path| format!("file={},", property(&style::path(&in_workspace(path)).replace('\\', "/"))));
    let line = finding.line.map(|line| format!("line={line},"));
    let message = [Some(&finding.message), finding.help.as_ref()]
        .into_iter()
        .flatten()
        .cloned()
        .collect::<Vec<_>>()
        .join("\n");
    format!(
        "::{level} {}{}title={}::{}",
        file.unwrap_or_default(),
        line.unwrap_or_default(),
        property(title),
        data(&message)
    )
}

/// GitHub finds a file by its path in the repository, wherever the command was started.
fn in_workspace(path: &Path) -> PathBuf {
    let relative = || {
        let workspace = PathBuf::from(std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        // A file in a zip has no path of its own on disk.
        let (on_disk, real) = path.ancestors().find_map(|it| Some((it, it.canonicalize().ok()?)))?;
        let inside = real.strip_prefix(workspace).ok()?.components();
        Some(inside.chain(path.strip_prefix(on_disk).ok()?.components()).collect())
    };
    relative().unwrap_or_else(|| path.to_owned())
}
