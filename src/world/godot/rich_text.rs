//! RichTextLabel. What it shows is apart from its `text`: appending and clearing leave that property alone.

use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

/// The pieces of text that are shown, once they differ from `text`.
const SHOWN: &str = "towerhost/shown";

/// The BBCode tags that format text. Godot shows any other word in brackets as it is.
const TAGS: &str = "b i u s code p center left right fill indent url hint img font font_size dropcap lang color bgcolor \
    fgcolor outline_size outline_color opentype_features otf table cell ul ol pulse wave tornado shake fade rainbow";

fn without_bbcode(source: &str) -> String {
    let mut pieces = source.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once(']').unwrap_or_default();
        match tag.trim_start_matches('/').split(['=', ' ']).next().unwrap_or_default() {
            "lb" => plain.extend(["[", rest]),
            "rb" => plain.extend(["]", rest]),
            "br" => plain.extend(["\n", rest]),
            name if TAGS.split(' ').any(|known| known == name) => plain += rest,
            _ => plain.extend(["[", piece]),
        }
    }
    plain
}

impl World {
    pub fn parsed_text(&mut self, label: Id) -> String {
        let parsed = match (self.loose(label, SHOWN), self.get(label, "text")) {
            (Some(pieces), _) => pieces.items().iter().map(Variant::text).collect(),
            (None, text) if self.get(label, "bbcode_enabled").is_true() => without_bbcode(text.text()),
            (None, text) => text.text().to_owned(),
        };
        self.work += parsed.len() / 8;
        parsed
    }

    pub fn show_plain(&mut self, label: Id, text: &str) {
        let pieces =
            self.loose(label, SHOWN).unwrap_or_else(|| Variant::array(None, [self.parsed_text(label)]));
        if let Variant::Array(pieces) = &pieces {
            pieces.edit(|pieces| pieces.push(text.into()));
        }
        self.work += text.len() / 8;
        self.set_loose(label, SHOWN, pieces);
    }

    pub fn show_bbcode(&mut self, label: Id, source: &str) {
        self.work += source.len();
        self.show_plain(label, &without_bbcode(source));
    }

    pub fn show_nothing(&mut self, label: Id) {
        self.set_loose(label, SHOWN, Variant::array(None, [""]));
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("RichTextLabel")
        .on_write("text", |world, this, text| {
            world.set_loose(this, SHOWN, Variant::Nil);
            world.init(this, "text", text);
        })
        .method("get_parsed_text", |world, this, _| world.parsed_text(this))
        .method("clear", |world, this, _| world.show_nothing(this))
        .method("newline", |world, this, _| world.show_plain(this, "\n"))
        .method("add_text", |world, this, arguments| world.show_plain(this, arguments.text(0)))
        .method("append_text", |world, this, arguments| world.show_bbcode(this, arguments.text(0)))
        .method("parse_bbcode", |world, this, arguments| {
            world.show_nothing(this);
            world.show_bbcode(this, arguments.text(0));
        });
}
