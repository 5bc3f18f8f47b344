//! The items of OptionButton, ItemList and PopupMenu.

use std::rc::Rc;

use crate::base::error::refuse;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Array, Id, Variant, World};

/// The items lie in one Array, a row of [`WIDTH`] cells each, so that they count against the mod's memory.
const ITEMS: &str = "towerhost/items";
const WIDTH: usize = 5;

#[derive(Clone, Copy)]
enum Cell {
    Text,
    ItemId,
    Metadata,
    Disabled,
    /// An ItemList's alone.
    Selected,
}

impl Cell {
    /// What a getter gives for an index that has no item.
    fn missing(self) -> Variant {
        match self {
            Self::Text => "".into(),
            Self::ItemId => 0.into(),
            Self::Metadata => Variant::Nil,
            Self::Disabled | Self::Selected => false.into(),
        }
    }
}

impl World {
    fn items(&mut self, list: Id) -> Rc<Array> {
        if let Some(Variant::Array(items)) = self.loose(list, ITEMS) {
            return items;
        }
        let items = Rc::new(Array::new(None, Vec::new()));
        self.set_loose(list, ITEMS, Variant::Array(items.clone()));
        items
    }

    pub(super) fn item_texts(&self, list: Id) -> impl Iterator<Item = String> {
        self.loose(list, ITEMS)
            .unwrap_or_default()
            .items()
            .into_iter()
            .step_by(WIDTH)
            .map(|text| text.text().to_owned())
    }

    /// Does what a player does in picking an item, counted from 0.
    pub fn choose(&mut self, list: Id, index: i64) -> crate::Result<()> {
        let Some(row) = self.loose(list, ITEMS).and_then(|_| self.row(list, index)) else {
            refuse!("{} has no item {index}; items count from 0", self.handle(list))
        };
        if self.cell(list, index, Cell::Disabled) != Some(true.into())
            && !self.get(list, "disabled").is_true()
        {
            self.select_option(list, index);
            self.deselect_all(list);
            self.set_cell(list, row, Cell::Selected, true.into());
            self.emit(list, "item_selected", &[index.into()]);
        }
        Ok(())
    }

    fn item_count(&mut self, list: Id) -> usize {
        self.items(list).items().len() / WIDTH
    }

    fn row(&mut self, list: Id, index: i64) -> Option<usize> {
        usize::try_from(index).ok().filter(|row| *row < self.item_count(list))
    }

    fn cell(&mut self, list: Id, index: i64, cell: Cell) -> Option<Variant> {
        self.row(list, index).map(|row| self.items(list).items()[row * WIDTH + cell as usize].clone())
    }

    /// The row that a method's first argument names. The mod is told if there is none.
    fn given_row(&mut self, list: Id, method: &str, arguments: Arguments) -> Option<usize> {
        let row = self.row(list, arguments.at(0).int());
        if row.is_none() && self.is_mod_made(list) {
            self.refuse_call(method, "there is no item at that index", "items count from 0");
        }
        row
    }

    fn set_cell(&mut self, list: Id, row: usize, cell: Cell, value: Variant) {
        self.items(list).edit(|cells| cells[row * WIDTH + cell as usize] = value);
    }

    /// An id of -1 stands for the item's index.
    fn add_item(&mut self, list: Id, text: &str, id: i64) -> usize {
        let row = self.item_count(list);
        let id = if id == -1 { row as i64 } else { id };
        self.items(list)
            .edit(|cells| cells.extend([text.into(), id.into(), Variant::Nil, false.into(), false.into()]));
        row
    }

    fn find_row(&mut self, list: Id, cell: Cell, wanted: &Variant) -> Option<usize> {
        self.work += self.item_count(list);
        self.items(list).items().chunks(WIDTH).position(|row| row[cell as usize] == *wanted)
    }

    /// An OptionButton shows the text of its selected item.
    fn select_option(&mut self, list: Id, index: i64) {
        if self.is_a(list, "OptionButton") {
            let text = self.cell(list, index, Cell::Text);
            self.init(list, "selected", if text.is_some() { index } else { -1 });
            self.init(list, "text", text.unwrap_or_else(|| "".into()));
        }
    }

    fn selected_cell(&mut self, list: Id, cell: Cell) -> Option<Variant> {
        let selected = self.get(list, "selected").int();
        self.cell(list, selected, cell)
    }

    fn deselect_all(&mut self, list: Id) {
        self.work += self.item_count(list);
        self.items(list).edit(|cells| {
            cells.chunks_mut(WIDTH).for_each(|row| row[Cell::Selected as usize] = false.into())
        });
    }
}

fn remove_item(world: &mut World, this: Id, arguments: Arguments) {
    let Some(row) = world.given_row(this, "remove_item", arguments) else { return };
    world.work += world.item_count(this) - row;
    world.items(this).edit(|cells| drop(cells.drain(row * WIDTH..(row + 1) * WIDTH)));
    if world.get(this, "selected") == row.into() {
        world.select_option(this, -1);
    }
}

fn register_cell(
    behaviours: &mut Behaviours,
    class: &'static str,
    getter: &'static str,
    setter: &'static str,
    cell: Cell,
) {
    behaviours
        .class(class)
        .method(getter, move |world, this, arguments| {
            world.cell(this, arguments.at(0).int(), cell).unwrap_or_else(|| cell.missing())
        })
        .method(setter, move |world, this, arguments| {
            // Unlike the getters, the setters count a negative index from the end.
            let index = arguments.at(0).int();
            let index = if index < 0 { index + world.item_count(this) as i64 } else { index };
            let Some(row) = world.given_row(this, setter, Arguments(&[index.into()])) else { return };
            world.set_cell(this, row, cell, arguments.value(1));
            if world.get(this, "selected") == row.into() {
                world.select_option(this, row as i64);
            }
        });
}

pub fn register(behaviours: &mut Behaviours) {
    for class in ["OptionButton", "ItemList", "PopupMenu"] {
        register_cell(behaviours, class, "get_item_text", "set_item_text", Cell::Text);
        register_cell(behaviours, class, "get_item_metadata", "set_item_metadata", Cell::Metadata);
        register_cell(behaviours, class, "is_item_disabled", "set_item_disabled", Cell::Disabled);
        behaviours
            .class(class)
            .derived("item_count", World::item_count)
            .on_write("item_count", |world, _, _| world.note_unmodelled("setting item_count"))
            .method("remove_item", remove_item)
            .method("clear", |world, this, _| {
                world.set_loose(this, ITEMS, Variant::Nil);
                world.select_option(this, -1);
            });
    }
    for class in ["OptionButton", "PopupMenu"] {
        register_cell(behaviours, class, "get_item_id", "set_item_id", Cell::ItemId);
        behaviours
            .class(class)
            .method("get_item_index", |world, this, arguments| {
                world.find_row(this, Cell::ItemId, arguments.at(0)).map_or(-1, |row| row as i64)
            })
            .method("add_item", |world, this, arguments| {
                let had_choice = world
                    .items(this)
                    .items()
                    .chunks(WIDTH)
                    .any(|row| !row[Cell::Disabled as usize].is_true());
                let row = world.add_item(this, arguments.text(0), arguments.int(1, -1));
                if !had_choice {
                    world.select_option(this, row as i64);
                }
            });
    }
    behaviours
        .class("OptionButton")
        .on_write("selected", |world, this, index| match index.int() {
            index if index == -1 || world.row(this, index).is_some() => world.select_option(this, index),
            _ => world.refuse_write(
                "selected",
                "there is no item at that index",
                "add the items first; they count from 0",
            ),
        })
        .setter("select", "selected")
        .method("get_selected_id", |world, this, _| {
            world.selected_cell(this, Cell::ItemId).unwrap_or(Variant::Int(-1))
        })
        .method("get_selected_metadata", |world, this, _| world.selected_cell(this, Cell::Metadata));
    behaviours
        .class("ItemList")
        .method("add_item", |world, this, arguments| {
            if !arguments.flag(2, true) {
                world.note_unmodelled("items that can't be selected");
            }
            world.add_item(this, arguments.text(0), -1)
        })
        .method("select", |world, this, arguments| {
            let Some(row) = world.given_row(this, "select", arguments) else { return };
            if world.cell(this, row as i64, Cell::Disabled) == Some(true.into()) {
                return;
            }
            if arguments.flag(1, true) || !world.get(this, "select_mode").is_true() {
                world.deselect_all(this);
            }
            world.set_cell(this, row, Cell::Selected, true.into());
        })
        .method("deselect_all", |world, this, _| world.deselect_all(this))
        .method("is_selected", |world, this, arguments| {
            world.cell(this, arguments.at(0).int(), Cell::Selected) == Some(true.into())
        })
        .method("is_anything_selected", |world, this, _| {
            world.find_row(this, Cell::Selected, &true.into()).is_some()
        });
}
