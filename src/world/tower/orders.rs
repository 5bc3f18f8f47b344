//! The shop's cart, and orders from a merchant.

use rustc_hash::FxHashMap;

use super::economy::Item;
use crate::Result;
use crate::base::error::refuse;
use crate::game::api::Hook;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Effect, Id, Variant, World};

const COLOR_VARIANTS: i64 = 1;
/// A mod can write any `stock`, and each unit is a device to build.
const MOST_UNITS: i64 = 10_000;

/// A DeviceCheckout, as it was read.
struct Line {
    listing: Id,
    quantity: i64,
    subtotal: i64,
}

impl World {
    /// The shop's screen, which exists once the player has opened it.
    fn open_shop(&mut self) -> Id {
        let screen = self.holder("mobile_os_cvl");
        self.child_named(screen, "Dmarketv2").unwrap_or_else(|| {
            let shop = self.create_control(screen, "Dmarketv2", "Dmarketv2");
            for (property, name) in [("lstctn", "Listings"), ("chkoctl", "Checkout")] {
                let part = self.create_control(shop, "VBoxContainer", name);
                self.init(shop, property, part);
            }
            shop
        })
    }

    /// Does what a player does in the shop, and gives the cart's new DeviceCheckout.
    pub fn add_to_cart(&mut self, listing: Id, quantity: i64, variant: &str) -> Result<Id> {
        if !self.is_a(listing, "DeviceListing") {
            refuse!("{} isn't a listing; take one from a merchant's `listings`", self.handle(listing));
        }
        let (line, price) = (self.create("DeviceCheckout"), self.get(listing, "price").int());
        let subtotal = price.saturating_mul(quantity);
        self.init(line, "listing", listing);
        self.init(line, "quantity", quantity);
        self.init(line, "subtotal", subtotal);
        self.init(line, "varsel", variant);

        let shop = self.open_shop();
        let [listings, checkout] = ["lstctn", "chkoctl"].map(|part| self.linked(shop, part).unwrap_or(shop));
        let item =
            self.create_control(listings, "V2CartItem", &format!("V2CartItem{}", self.instance_id(line)));
        let merchant = self.get(listing, "merchant");
        self.init(item, "checkout_item_ref", line);
        self.init(item, "listing_ref", listing);
        self.init(item, "listing_merchant_ref", merchant);

        let rows = self.child_named(checkout, "CartItems");
        let rows = rows.unwrap_or_else(|| self.create_control(checkout, "VBoxContainer", "CartItems"));
        let row = self.create_control(rows, "HBoxContainer", &format!("Row{}", self.instance_id(line)));
        let title = self.get(listing, "listing_title").text().to_owned();
        let texts =
            [title, variant.to_owned(), quantity.to_string(), format!("${price}"), format!("${subtotal}")];
        for (name, text) in
            ["Name", "Variant", "QtyContainer", "UnitPrice", "Subtotal"].into_iter().zip(texts)
        {
            let label = self.create_control(row, "Label", name);
            self.init(label, "text", text);
        }
        Ok(line)
    }

    /// `None` unless it is a DeviceCheckout for something that the merchant has on sale.
    fn read_line(&mut self, merchant: Id, line: &Variant) -> Option<Line> {
        let line = line.object().filter(|line| self.is_a(*line, "DeviceCheckout"))?;
        let listing = self.get_stored(line, "listing")?.object()?;
        let [quantity, subtotal] = ["quantity", "subtotal"].map(|name| self.get(line, name).int());
        let listings = self.get(merchant, "listings").items();
        self.work += listings.len();
        let is_sold = listings.contains(&listing.into()) && !self.is_freed(listing);
        (is_sold && quantity > 0 && self.get(listing, "available").is_true()).then_some(Line {
            listing,
            quantity,
            subtotal,
        })
    }

    /// Whether there is stock for all the lines, several of which may name one listing.
    fn is_in_stock(&mut self, lines: &[Line]) -> bool {
        let mut wanted = FxHashMap::<Id, i64>::default();
        lines.iter().all(|line| {
            let units = wanted.entry(line.listing).or_default();
            *units = units.saturating_add(line.quantity);
            *units <= self.get(line.listing, "stock").int()
        })
    }

    /// Charges for the lines, takes them from the stock, and delivers them.
    fn fill_order(&mut self, merchant: Id, lines: &[Line], floor: i64) {
        let (total, name) = (
            lines.iter().map(|line| i128::from(line.subtotal)).sum::<i128>(),
            self.get(merchant, "display_name"),
        );
        self.transact(self.game_node(), -total, Item::Devices(name));
        for line in lines {
            let stock = self.get(line.listing, "stock").int();
            self.set(line.listing, "stock", stock - line.quantity);
            (0..line.quantity).for_each(|_| self.deliver_unit(merchant, line.listing, floor));
        }
    }

    /// The simulated player's order of one unit that is in stock.
    pub(in crate::world) fn order_one(&mut self, listing: Id, floor: i64) {
        let line = Line { listing, quantity: 1, subtotal: self.get(listing, "price").int() };
        self.fill_order(self.parent(listing).unwrap_or(listing), &[line], floor);
    }

    /// A cable or a part arrives as nothing, since it is no device.
    fn deliver_unit(&mut self, merchant: Id, listing: Id, floor: i64) {
        let warranty = self.get(listing, "warranty_period").int();
        let device = match self.real_listing(listing).map(|real| real.product) {
            Some(None) => return,
            Some(Some(product)) => self.deliver(product, floor, warranty),
            None => {
                let device = self.add_device(floor);
                for (property, source) in [("product_name", "listing_title"), ("price", "price")] {
                    let value = self.get(listing, source);
                    self.init(device, property, value);
                }
                self.init(device, "sale_warranty", warranty);
                self.init(device, "warranty_period_remaining", warranty);
                self.effects.push(Effect::Hook(Hook::DEVICE_SPAWNED, device.into()));
                device
            }
        };
        let source = self.get(merchant, "display_name");
        self.init(device, "obtained_from", source);
        if self.has_listeners() {
            self.announce_entry(device);
        }
    }
}

/// The floor is an index into the world's `locations`. An order is taken whole or not at all.
fn submit_order(world: &mut World, this: Id, arguments: Arguments) -> bool {
    let lines: Option<Vec<Line>> =
        arguments.at(0).items().iter().map(|line| world.read_line(this, line)).collect();
    let locations = world.get(world.game_node(), "locations").items();
    let location = usize::try_from(arguments.int(1, 0)).ok().and_then(|index| locations.get(index)?.object());
    let (Some(lines), Some(location)) = (lines.filter(|lines| !lines.is_empty()), location) else {
        return false;
    };
    let sum = |part: fn(&Line) -> i64| lines.iter().map(part).fold(0, i64::saturating_add);
    let total = sum(|line| line.subtotal);
    if !world.is_in_stock(&lines) || total > world.cash() {
        return false;
    }
    if sum(|line| line.quantity) > MOST_UNITS {
        world.note_unmodelled(&format!("an order of more than {MOST_UNITS} units"));
        return false;
    }
    let floor = world.get(location, "floor_num").int();
    world.fill_order(this, &lines, floor);
    true
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours.class("DeviceMerchant").method("submit_order", submit_order);
    behaviours.class("DeviceListing").derived("allowed_variant", |world, this| {
        let is_cable =
            world.real_listing(this).is_some_and(|real| real.row.text("device_scn").contains("/cables/"));
        if is_cable { COLOR_VARIANTS } else { 0 }
    });
}
