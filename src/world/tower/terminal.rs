//! The netshell: its field with history and hints, and its output. Of its commands only `echo` and `clear` answer.

use crate::base::text::excerpt;
use crate::game::api::keys::Chord;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

/// Taken from the names of the game's TerminalRoutine classes.
const COMMANDS: &str = "alias always botconf clear cron dhcp dns dstat echo firewall god haconf lstdbg man middlebox \
    net notify pcap ping power program proxyconf quit rip route scan sftp stp trace try vlan vmconf watch";
/// The field takes these keys before the mods can see them.
const KEPT_KEYS: [&str; 5] = ["enter", "tab", "up", "down", "ctrl+v"];
const MOST_HISTORY: usize = 10;
/// Godot's `KIND_PLAIN_TEXT`.
const PLAIN_TEXT: i64 = 9;

/// The words that the open hints offer, and the index of the chosen one.
const HINTS: &str = "towerhost/hints";
const CHOSEN_HINT: &str = "towerhost/chosen_hint";
/// How many lines back in the history the field's text is from.
const RECALLED: &str = "towerhost/recalled";

impl World {
    /// The terminal's field, if it has the focus and keeps this key to itself.
    pub fn terminal_taking(&self, chord: &Chord) -> Option<Id> {
        self.focus_owner()
            .filter(|id| self.is_a(*id, "TerminalInput") && KEPT_KEYS.contains(&&*chord.command()))
    }

    pub fn press_in_terminal(&mut self, field: Id, chord: &Chord) {
        match chord.command().as_str() {
            "enter" => self.submit_line(field),
            "tab" => self.accept_hint(field),
            "up" => self.recall(field, 1),
            "down" => self.recall(field, -1),
            _ => {
                self.paste_into(field);
                self.caret_to_end(field);
            }
        }
    }

    fn caret_to_end(&mut self, id: Id) {
        let field = self.field(id);
        self.save_caret(id, field.line_at(field.caret).end, 0..0);
    }

    fn submit_line(&mut self, field: Id) {
        let line = self.get(field, "text");
        self.set(field, "text", "");
        self.set_loose(field, RECALLED, Variant::Nil);
        if let Variant::Array(history) = self.get(field, "command_history")
            && !line.text().trim().is_empty()
        {
            history.edit(|lines| {
                lines.push(line.clone());
                lines.drain(..lines.len().saturating_sub(MOST_HISTORY));
            });
        }
        if let Some(display) = self.parent(field).and_then(|shell| self.child_named(shell, "TextDisplay")) {
            self.show_plain(display, &format!("> {}\n", line.text()));
            self.run_line(line.text(), display);
        }
    }

    /// `None` for a command of the game's that gives no answer here, and otherwise whether the line was good.
    fn run_line(&mut self, line: &str, display: Id) -> Option<bool> {
        let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match command {
            "" => {}
            "echo" => self.show_plain(display, &format!("{}\n", rest.trim())),
            "clear" => self.show_nothing(display),
            _ if COMMANDS.split(' ').any(|known| known == command) => return None,
            _ => {
                self.show_plain(display, &format!("unknown command: {command}\n"));
                return Some(false);
            }
        }
        Some(true)
    }

    /// Goes a line back in the history, or forward. Past the newest, the field is empty.
    fn recall(&mut self, field: Id, steps: i64) {
        let history = self.get(field, "command_history").items();
        let before = self.loose(field, RECALLED).map_or(0, |back| back.int());
        let back = (before + steps).clamp(0, history.len() as i64);
        if back != before {
            self.set_loose(field, RECALLED, back.into());
            self.set(field, "text", history.get(history.len() - back as usize).map_or("", Variant::text));
            self.caret_to_end(field);
        }
    }

    fn word_before_caret(&mut self, id: Id) -> String {
        let field = self.field(id);
        let start =
            field.text[..field.caret].iter().rposition(|it| it.is_whitespace()).map_or(0, |at| at + 1);
        field.string(start..field.caret)
    }

    /// Offers the commands, and the world's own candidates, that go on from the word before the caret.
    pub fn open_hints(&mut self, field: Id) {
        if !self.is_a(field, "TerminalInput") {
            return;
        }
        let (word, own) = (
            self.word_before_caret(field),
            self.get(self.game_node(), "auto_complete_candidate_list").items(),
        );
        self.work += 100 + own.len();
        let candidates = COMMANDS.split(' ').chain(own.iter().map(Variant::text));
        let hints = candidates.filter(|candidate| !word.is_empty() && candidate.starts_with(&word));
        self.set_loose(field, HINTS, Variant::array(None, hints));
        self.set_loose(field, CHOSEN_HINT, Variant::Nil);
    }

    pub fn close_hints(&mut self, field: Id) {
        self.set_loose(field, HINTS, Variant::Nil);
    }

    fn hints(&self, field: Id) -> Vec<Variant> {
        self.loose(field, HINTS).unwrap_or_default().items()
    }

    fn chosen_hint(&self, field: Id) -> Option<usize> {
        (!self.hints(field).is_empty())
            .then(|| self.loose(field, CHOSEN_HINT).map_or(0, |it| it.int() as usize))
    }

    fn accept_hint(&mut self, field: Id) {
        let Some(hint) = self.chosen_hint(field).map(|index| self.hints(field).swap_remove(index)) else {
            return;
        };
        let typed = self.word_before_caret(field);
        self.enter_text(field, hint.text().strip_prefix(&typed).unwrap_or_default());
        self.close_hints(field);
    }

    fn edit_candidates(&mut self, id: Id, candidate: Variant, keep: bool) {
        if let Variant::Array(candidates) = self.get(id, "auto_complete_candidate_list") {
            self.work += candidates.items().len();
            candidates.edit(|all| {
                all.retain(|known| *known != candidate);
                all.extend(keep.then_some(candidate));
            });
        }
    }
}

fn exec_command(world: &mut World, _: Id, arguments: Arguments) -> bool {
    let line = arguments.text(0);
    let Some(display) = arguments.at(1).object().filter(|display| world.is_a(*display, "RichTextLabel"))
    else {
        world.refuse_call(
            "exec_command",
            "it has nowhere to print",
            "give the shell's TextDisplay as the second argument",
        );
        return false;
    };
    world.work += line.len() / 8;
    world.run_line(line, display).unwrap_or_else(|| {
        let command = line.split_whitespace().next().unwrap_or_default();
        world.note_unmodelled(&format!("the terminal's command `{}`", excerpt(command, 40)));
        true
    })
}

fn describe_hint(hint: Variant) -> Variant {
    Variant::record([("kind", PLAIN_TEXT.into()), ("display_text", hint.clone()), ("insert_text", hint)])
}

fn register_display(behaviours: &mut Behaviours) {
    let lines = ["print_line", "print_success", "print_warn", "print_error", "print_highlight"];
    for (method, end) in lines.map(|method| (method, "\n")).into_iter().chain([("put_s", "")]) {
        behaviours.class("TerminalOutputDisplay").method(method, move |world, this, arguments| {
            let text = arguments.0.first().map(|value| world.text_of(value)).unwrap_or_default();
            world.show_bbcode(this, &(text + end));
        });
    }
    behaviours
        .class("TerminalOutputDisplay")
        .method("clear_display", |world, this, _| world.show_nothing(this));
}

pub fn register(behaviours: &mut Behaviours) {
    register_display(behaviours);
    behaviours
        .class("MobileOSLayer")
        .before_walk(|world, this| _ = world.create_control(this, "NetShell", "NetShell"));
    behaviours.class("TerminalShell").parts("input", |world, this| {
        world.create_control(this, "TerminalOutputDisplay", "TextDisplay");
        world.create_control(this, "TerminalInput", "TextInput")
    });
    behaviours.class("NetShell").starts_as("prompt_char", ">").method("exec_command", exec_command);
    behaviours
        .class("TerminalInput")
        .simulates("command_history")
        .method("caret_to_end", |world, this, _| world.caret_to_end(this))
        .method("paste_string", |world, this, arguments| {
            world.enter_text(this, arguments.text(0));
            world.caret_to_end(this);
        });
    behaviours
        .class("GameWorld")
        .method("add_autocomplete_candidate", |world, this, arguments| {
            world.edit_candidates(this, arguments.value(0), true)
        })
        .method("remove_autocomplete_candidate", |world, this, arguments| {
            world.edit_candidates(this, arguments.value(0), false)
        });
    behaviours
        .class("CodeEdit")
        .method("get_code_completion_options", |world, this, _| {
            Variant::array(Some("Dictionary"), world.hints(this).into_iter().map(describe_hint))
        })
        .method("get_code_completion_selected_index", |world, this, _| {
            world.chosen_hint(this).map_or(-1, |it| it as i64)
        })
        .method("set_code_completion_selected_index", |world, this, arguments| {
            if (0..world.hints(this).len() as i64).contains(&arguments.at(0).int()) {
                world.set_loose(this, CHOSEN_HINT, arguments.value(0));
            }
        })
        .method("confirm_code_completion", |world, this, _| world.accept_hint(this))
        .method("cancel_code_completion", |world, this, _| world.close_hints(this));
}
