//! Merchants, their listings, and what the simulated player buys from them.

use super::furnishing::Properties;
use crate::base::random::Stream;
use crate::game::api::Hook;
use crate::game::content::{self, Listing, Product};
use crate::world::behaviours::Behaviours;
use crate::world::{Effect, Id, Variant, World};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const USUAL_STOCK: i64 = 2;

#[derive(Default)]
pub struct Market {
    /// Each product's first values, by its scene. The operator buys the same few again and again.
    pub(super) furnishings: FxHashMap<&'static str, Rc<Properties>>,
    /// The listings that were made from the content, in the order of their ids.
    offers: Vec<Offer>,
    /// The player's choices have their own stream, so that they are the same with and without mods.
    choices: Option<Stream>,
}

/// A listing, with the rows that it was made from.
#[derive(Clone, Copy)]
struct Offer {
    node: Id,
    merchant: &'static content::Merchant,
    listing: &'static Listing,
    shop: Id,
}

impl World {
    /// Opens a shop, without firing the hook.
    pub fn add_merchant(&mut self) -> Id {
        let world = self.game_node();
        self.get(world, "device_merchants");
        let merchant = self.create("DeviceMerchant");
        self.attach(world, merchant);
        self.append_if_stored(world, self.class(world).field("device_merchants"), merchant);
        merchant
    }

    /// Queues the hook of each merchant that a game starts with.
    pub(super) fn open_market(&mut self) {
        if self.announces_merchants {
            let merchants = self.get(self.game_node(), "device_merchants").items();
            self.effects.extend(merchants.into_iter().map(|it| Effect::Hook(Hook::MERCHANT_SPAWNED, it)));
        }
    }

    fn make_merchant(&mut self, world: Id, real: &'static content::Merchant) -> Id {
        // Godot allows no dot in a node's name.
        let merchant = self.create_child(world, "DeviceMerchant", &real.name.replace('.', ""));
        self.furnish_from(merchant, &real.row);
        let listings = real.listings.iter().map(|listing| {
            let node = self.create_child(merchant, "DeviceListing", listing.title());
            self.init(node, "listing_title", listing.title());
            for name in ["listed_on_day", "delisted_on_day", "warranty_period"] {
                listing.row.number(name).into_iter().for_each(|number| self.init(node, name, number as i64));
            }
            self.tower.market.offers.push(Offer { node, merchant: real, listing, shop: merchant });
            node
        });
        let listings = Variant::array(Some("DeviceListing"), listings);
        self.init(merchant, "listings", listings);
        merchant
    }

    fn offer_at(&self, node: Id) -> Option<Offer> {
        let offers = &self.tower.market.offers;
        offers.binary_search_by_key(&node, |offer| offer.node).ok().map(|index| offers[index])
    }

    /// The row of the tables that a listing was made from, if it is a real one.
    pub fn real_listing(&self, node: Id) -> Option<&'static Listing> {
        self.offer_at(node).map(|offer| offer.listing)
    }

    fn is_on_sale(&self, offer: Offer, day: i64) -> bool {
        let stored = |name: &str| self.get_stored(offer.node, name);
        let is_listed = || {
            stored("listed_on_day").is_none_or(|first| first.int() <= day)
                && stored("delisted_on_day").is_none_or(|end| day < end.int())
        };
        !self.is_freed(offer.node) && stored("available").map_or_else(is_listed, Variant::is_true)
    }

    /// The table's price, moved by any change to the merchant's multiplier and constant.
    fn listing_price(&self, node: Id) -> i64 {
        let Some(Offer { merchant, listing, shop, .. }) = self.offer_at(node) else {
            return 0;
        };
        let [multiplier, constant] =
            [("price_multiplier", 1.0), ("price_add_constant", 0.0)].map(|(name, neutral)| {
                let first = merchant.row.number(name).unwrap_or(neutral);
                (first, self.get_stored(shop, name).map_or(first, Variant::float))
            });
        ((listing.price as f64 - constant.0) * (multiplier.1 / multiplier.0) + constant.1) as i64
    }

    /// Puts a real device on a floor, as it comes from a shop, and queues its hook.
    pub fn deliver(&mut self, product: &'static Product, floor: i64, warranty_days: i64) -> Id {
        let (device, multiplier) =
            (self.add_device(floor), self.play_option("device_warranty_period_multiplier").float());
        let warranty_days = (warranty_days as f64 * multiplier).round() as i64;
        self.furnish_as(device, product);
        self.init(device, "sale_warranty", warranty_days);
        self.init(device, "warranty_period_remaining", warranty_days);
        self.effects.push(Effect::Hook(Hook::DEVICE_SPAWNED, device.into()));
        device
    }

    /// The listings of those products that are on sale today and in stock, each with its product and price.
    pub(in crate::world) fn on_sale(
        &mut self,
        is_wanted: impl Fn(&Product) -> bool,
    ) -> Vec<(Id, &'static Product, i64)> {
        self.get(self.game_node(), "device_merchants");
        let (day, mut found) = (self.days_passed(), Vec::new());
        for index in 0..self.tower.market.offers.len() {
            let offer = self.tower.market.offers[index];
            let Some(product) =
                offer.listing.product.filter(|it| is_wanted(it) && self.is_on_sale(offer, day))
            else {
                continue;
            };
            if self.get_stored(offer.node, "stock").map_or_else(|| self.max_stock(offer.node), Variant::int)
                > 0
            {
                let price = self
                    .get_stored(offer.node, "price")
                    .map_or_else(|| self.listing_price(offer.node), Variant::int);
                found.push((offer.node, product, price));
            }
        }
        found
    }

    fn max_stock(&self, listing: Id) -> i64 {
        let own = self.get_stored(listing, "max_stock_override").map(Variant::int).filter(|most| *most > 0);
        let shops = || self.get_stored(self.parent(listing)?, "entry_max_stocks").map(Variant::int);
        own.or_else(shops).unwrap_or(USUAL_STOCK)
    }

    /// Orders one of the devices that the player can pay for, drawn at random, for the top floor.
    pub fn buy_any_device(&mut self) {
        let (cash, seed, mut offers) = (self.cash(), self.seed, self.on_sale(|_| true));
        offers.retain(|(.., price)| *price <= cash);
        let choices = self.tower.market.choices.get_or_insert_with(|| Stream::new(seed, "/purchases", 0));
        if let Some((listing, ..)) = offers.get(choices.below(offers.len())) {
            let floor = self.top_floor().unwrap_or(0);
            self.order_one(*listing, floor);
        }
    }

    fn restock(&mut self, listing: Id, units: i64) {
        let stock =
            self.get(listing, "stock").int().saturating_add(units).min(self.get(listing, "max_stock").int());
        self.set(listing, "stock", stock);
    }

    /// A listing whose stock nobody has changed is full already.
    pub(super) fn restock_overnight(&mut self) {
        let nodes = self.tower.market.offers.iter().map(|offer| offer.node);
        let seen: Vec<Id> = nodes.filter(|it| self.get_stored(*it, "stock").is_some()).collect();
        for listing in seen {
            let full = self.get(listing, "max_stock").int().max(self.get(listing, "stock").int());
            if full == self.max_stock(listing) {
                self.forget(listing, "stock")
            } else {
                self.init(listing, "stock", full)
            }
        }
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours.class("GameWorld").parts("device_merchants", |world, this| {
        let merchants: Vec<Id> = world.content.merchants().map(|it| world.make_merchant(this, it)).collect();
        Variant::array(Some("DeviceMerchant"), merchants)
    });
    behaviours.class("Merchant").derived("display_name", World::name);
    behaviours
        .class("DeviceMerchant")
        .simulates("listings")
        .starts_as("price_multiplier", 1.0)
        .starts_as("warranty_multiplier", 1.0)
        .starts_as("entry_max_stocks", USUAL_STOCK)
        .method("restock", |world, this, _| {
            for listing in world.get(this, "listings").items().iter().filter_map(Variant::object) {
                world.restock(listing, i64::MAX);
            }
        });
    behaviours
        .class("DeviceListing")
        .derived("available", |world, this| {
            let day = world.days_passed();
            world.offer_at(this).is_none_or(|offer| world.is_on_sale(offer, day))
        })
        .derived("price", |world, this| world.listing_price(this))
        .derived("stock", |world, this| world.max_stock(this))
        .starts_as("warranty_period", 7)
        .starts_as("max_stock_override", 0)
        .derived("max_stock", |world, this| world.max_stock(this))
        .method("restock", |world, this, arguments| world.restock(this, arguments.at(0).int()));
}
