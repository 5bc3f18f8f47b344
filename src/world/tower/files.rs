//! `ModFileSystem`: a mod may read its own folder and nothing else.

use crate::analysis::wording;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};
use crate::{Code, Error, Finding};

const READ: i64 = 1;
const OK: i64 = 0;
const NOT_FOUND: i64 = 7;
const NO_PERMISSION: i64 = 10;

fn leaves_folder(path: &str) -> bool {
    let mut depth = 0;
    path.contains(':')
        || path.split(['/', '\\']).any(|part| {
            depth += match part {
                ".." => -1,
                "" | "." => 0,
                _ => 1,
            };
            depth < 0
        })
}

impl World {
    fn open(&mut self, this: Id, path: &str, mode: i64) -> Result<Id, i64> {
        let shown = crate::base::text::excerpt(path, 80);
        let extra = self.extra(this).filter(|extra| self.actor.is_none() || extra.reader == self.actor);
        let inside = path.strip_prefix("mod://").filter(|name| !leaves_folder(name));
        let (message, help) = match (extra.and_then(|extra| extra.files.clone()), inside) {
            _ if mode != READ => (
                format!("`{shown}` isn't opened: the game logs \"writing of files is not allowed!\""),
                "a mod can only read files, with mode 1; print what you want to keep",
            ),
            (Some(files), Some(name)) => {
                self.work += 20_000;
                let file = files.optional(name).unwrap_or_else(|error| {
                    if let Error::Io { cause, .. } = error
                        && cause.kind() == std::io::ErrorKind::FileTooLarge
                    {
                        let message = format!("`{shown}` isn't opened: {cause}");
                        let help = "this is towerhost's limit; test with fewer or smaller files";
                        self.report(Finding::new(Code::LIMIT_EXCEEDED, message).help(help).about("open"));
                    }
                    None
                });
                let file = file.ok_or(NOT_FOUND)?;
                wording::modules::wrong_case(&shown, name, &file)
                    .into_iter()
                    .for_each(|finding| self.report(finding));
                let access = self.create("ModFileAccess");
                self.extra_mut(access).open_file = Some((file, 0));
                return Ok(access);
            }
            _ if path.starts_with("mods://") => {
                self.unmodelled("the mods:// scheme", Variant::Nil);
                return Err(NOT_FOUND);
            }
            _ => (
                format!("`{shown}` is outside the mod's folder, so it isn't opened"),
                "name the mod's own files as mod://data/file.txt",
            ),
        };
        self.report(Finding::new(Code::BANNED_ACCESS, message).help(help).about("open"));
        Err(NO_PERMISSION)
    }

    /// Reads from the file's position and moves it on. `read` returns its result and the number of bytes that it used.
    fn read_file<T: Default>(&mut self, this: Id, read: impl FnOnce(&[u8]) -> (T, usize)) -> T {
        let Some((file, position)) = &mut self.extra_mut(this).open_file else { return T::default() };
        let (result, used) = read(file.bytes.get(*position..).unwrap_or_default());
        *position += used;
        self.work += used / 8;
        result
    }
}

fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode_with_bom_removal(bytes).0.into_owned()
}

/// Reads a little-endian number of `N` bytes.
fn number<const N: usize, T: Default>(convert: fn([u8; N]) -> T) -> impl Fn(&mut World, Id, Arguments) -> T {
    move |world, this, _| {
        world.read_file(this, |rest| (rest.first_chunk().copied().map(convert).unwrap_or_default(), N))
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("ModFileSystem")
        .method("get_open_error", |world, this, _| world.get(this, "last_open_error"))
        .method("open", |world, this, arguments| {
            let opened = world.open(this, arguments.text(0), arguments.at(1).int());
            world.init(this, "last_open_error", opened.err().unwrap_or(OK));
            opened.ok()
        });
    let open_file = |world: &World, this| world.extra(this)?.open_file.clone();
    behaviours
        .class("ModFileAccess")
        .method("is_open", move |world, this, _| open_file(world, this).is_some())
        .method("close", |world, this, _| world.extra_mut(this).open_file = None)
        .method("get_length", move |world, this, _| {
            open_file(world, this).map_or(0, |(file, _)| file.bytes.len())
        })
        .method("get_position", move |world, this, _| {
            open_file(world, this).map_or(0, |(file, at)| at.min(file.bytes.len()))
        })
        // As in Godot, it turns true only after a read has run past the end.
        .method("eof_reached", move |world, this, _| {
            open_file(world, this).is_none_or(|(file, at)| at > file.bytes.len())
        })
        .method("get_as_text", move |world, this, arguments| {
            let text = open_file(world, this).map(|(file, _)| decode(&file.bytes)).unwrap_or_default();
            world.work += text.len() / 8;
            if arguments.flag(0, false) { text.replace('\r', "") } else { text }
        })
        .method("get_line", |world, this, _| {
            world.read_file(this, |rest| {
                let length = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                (decode(&rest[..length]).replace('\r', ""), length + 1)
            })
        })
        .method("get_8", number(|bytes| i64::from(u8::from_le_bytes(bytes))))
        .method("get_16", number(|bytes| i64::from(u16::from_le_bytes(bytes))))
        .method("get_32", number(|bytes| i64::from(u32::from_le_bytes(bytes))))
        .method("get_64", number(i64::from_le_bytes))
        .method("get_float", number(|bytes| f64::from(f32::from_le_bytes(bytes))))
        .method("get_double", number(f64::from_le_bytes));
}
