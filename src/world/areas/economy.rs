//! Cash, transactions, merchants and their listings.

use crate::api::Type;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};
use crate::{Code, Finding};

const STARTING_CASH: i64 = 10_000;
const INCOME: i64 = 1;

/// Made-up merchants, each with its listings' titles and prices.
const MERCHANTS: [(&str, [(&str, i64); 2]); 2] = [
    ("Network Depot", [("8-port switch", 200), ("Edge router", 450)]),
    ("Server Supply", [("Rack server", 900), ("Battery backup", 300)]),
];

impl World {
    fn transact(&mut self, this: Id, amount: i64, details: Variant, category: i64) {
        let balance = self.get(this, "player_cash_balance").int();
        self.set(this, "player_cash_balance", balance.wrapping_add(amount));
        let transaction = self.create("CreditTransaction");
        let date = self.get(this, "n_days");
        for (name, value) in
            [("amount", amount.into()), ("details", details), ("category", category.into()), ("date", date)]
        {
            self.init(transaction, name, value);
        }
        if let Variant::Array(transactions) = self.get(this, "player_transactions") {
            transactions.edit(|items| items.push(transaction.into()));
        }
    }

    pub(super) fn collect_daily_rates(&mut self) {
        let (users, income, _) = self.daily_income();
        if users > 0 {
            self.transact(self.game_node(), income as i64, "Daily user payments".into(), INCOME);
        }
    }

    /// Opens a shop, without firing the hook.
    pub fn add_merchant(&mut self) -> Id {
        let world = self.game_node();
        self.get(world, "device_merchants");
        let merchant = self.create("DeviceMerchant");
        self.attach(world, merchant);
        self.append_if_stored(world, self.class(world).field("device_merchants"), merchant);
        merchant
    }

    fn starting_merchant(&mut self, world: Id, (name, goods): (&str, [(&str, i64); 2])) -> Id {
        let merchant = self.create_child(world, "DeviceMerchant", name);
        let listings = goods.map(|(title, price)| {
            let listing = self.create_child(merchant, "DeviceListing", title);
            self.init(listing, "listing_title", title);
            self.init(listing, "price", price);
            listing
        });
        self.init(merchant, "listings", Variant::array(Some("DeviceListing"), listings));
        merchant
    }

    fn restock(&mut self, listing: Id, units: i64) {
        let stock =
            self.get(listing, "stock").int().saturating_add(units).min(self.get(listing, "max_stock").int());
        self.set(listing, "stock", stock);
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .starts_as("player_cash_balance", STARTING_CASH)
        .starts_as("day_opening_balance", STARTING_CASH)
        .derived("player_transaction_count", |world, this| match world.get(this, "player_transactions") {
            Variant::Array(transactions) => transactions.items().len(),
            _ => 0,
        })
        .parts("device_merchants", |world, this| {
            Variant::array(
                Some("DeviceMerchant"),
                MERCHANTS.map(|merchant| world.starting_merchant(this, merchant)),
            )
        })
        .method("modify_player_cash", |world, this, arguments| {
            if arguments.at(0).number().is_none() {
                let message = format!(
                    "`modify_player_cash` can't add {} to the balance",
                    world.type_name(arguments.at(0))
                );
                return world.report(
                    Finding::new(Code::BAD_CALL, message)
                        .help("give the amount first, as a number")
                        .about("modify_player_cash"),
                );
            }
            world.check_number(arguments.at(0), Type::Int, || "amount of modify_player_cash".into());
            let (amount, details) =
                (world.force(arguments.value(0), Type::Int), world.force(arguments.value(1), Type::String));
            world.transact(this, amount.int(), details, arguments.at(2).int());
        });
    behaviours
        .class("PlayOptions")
        .starts_as("starting_cash", STARTING_CASH)
        .starts_as("user_fee_payment_multiplier", 1.0);
    behaviours.class("Merchant").derived("display_name", World::name);
    behaviours
        .class("DeviceMerchant")
        .starts_as("price_multiplier", 1.0)
        .starts_as("warranty_multiplier", 1.0)
        .starts_as("entry_max_stocks", 5)
        .method("restock", |world, this, _| {
            for listing in world.get(this, "listings").items().iter().filter_map(Variant::object) {
                world.restock(listing, i64::MAX);
            }
        });
    behaviours
        .class("DeviceListing")
        .starts_as("available", true)
        .starts_as("stock", 2)
        .starts_as("warranty_period", 7)
        .derived("max_stock", |world, this| match world.get(this, "max_stock_override").int() {
            ..=0 => world.get_through(this, "merchant", "entry_max_stocks").map_or(0, |most| most.int()),
            most => most,
        })
        .method("restock", |world, this, arguments| world.restock(this, arguments.at(0).int()));
}
