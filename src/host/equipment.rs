//! What a player does with the tower's things: racks, cables, the mouse and the shop.

use super::Host;
use super::actions::live;
use crate::{Object, Result, Value};

impl Host {
    pub(crate) fn spawn_rack(&self, properties: &[(&str, Value)]) -> Result<Object> {
        self.inner.step(|world| {
            let rack = world.add_rack();
            let set = |(name, value): &(&str, Value)| {
                world.write_from_script(rack, world.class(rack).expect_field(name)?, value)
            };
            properties.iter().try_for_each(set).inspect_err(|_| world.discard(rack))?;
            world.announce_entry(rack);
            Ok(world.handle(rack))
        })
    }

    pub(crate) fn mount(&self, device: Object, rack: Option<Object>) -> Result<()> {
        self.inner
            .step(|world| world.mount(live(world, device)?, rack.map(|it| live(world, it)).transpose()?))
    }

    pub(crate) fn plug(&self, a: Object, b: Object) -> Result<Object> {
        self.inner.step(|world| world.run_cable(live(world, a)?, live(world, b)?).map(|it| world.handle(it)))
    }

    pub(crate) fn hover(&self, node: Option<Object>) -> Result<()> {
        self.inner.step(|world| world.hover(node.map(|it| live(world, it)).transpose()?))
    }

    pub(crate) fn add_to_cart(&self, listing: Object, quantity: i64, variant: &str) -> Result<Object> {
        self.inner.step(|world| {
            world.add_to_cart(live(world, listing)?, quantity, variant).map(|it| world.handle(it))
        })
    }

    /// Gives the text on the system's clipboard, after putting `text` there if there is one.
    pub(crate) fn clipboard(&self, text: Option<&str>) -> String {
        let clipboard = &mut self.inner.shared.world.borrow_mut().keyboard.clipboard;
        text.into_iter().for_each(|text| *clipboard = text.into());
        clipboard.text().to_owned()
    }
}
