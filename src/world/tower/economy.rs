//! Cash: transactions, the payments and bills at a day's end, debt, and the totals of what came in and went out.

use std::collections::BTreeMap;

use crate::base::text::excerpt;
use crate::game::api::Type;
use crate::world::behaviours::Behaviours;
use crate::world::network::Guess;
use crate::world::{Id, Variant, World};
use crate::{Code, Finding};

const STARTING_CASH: i64 = 10_000;
/// `CreditTransaction.Category`.
const INCOME: i64 = 1;
const CAPEX: i64 = 2;
const OPEX: i64 = 3;
const LOAN: i64 = 5;
/// A mod could give each transaction a text of its own.
const MOST_ITEMS: usize = 50;

/// What a transaction is for.
pub enum Item {
    Users,
    /// With the merchant's name.
    Devices(Variant),
    LinkSetup,
    LinkFees,
    Power,
    Administration,
    /// A call of `modify_player_cash`, with its text and category.
    Other(Variant, i64),
}

/// Totals since the game began.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ledger {
    /// The days that have ended. Unlike `n_days`, no mod can write it.
    pub days: u64,
    /// Loans and their repayment are in neither.
    pub income: i128,
    pub spent: i128,
    /// The parts of `income` and `spent` that mods moved themselves.
    pub paid_by_mods: i128,
    pub taken_by_mods: i128,
    /// How often the balance has wrapped around the range of a 64-bit int.
    pub overflows: u64,
}

impl Ledger {
    pub fn since(self, earlier: Self) -> Self {
        Self {
            days: self.days - earlier.days,
            income: self.income - earlier.income,
            spent: self.spent - earlier.spent,
            paid_by_mods: self.paid_by_mods - earlier.paid_by_mods,
            taken_by_mods: self.taken_by_mods - earlier.taken_by_mods,
            overflows: self.overflows - earlier.overflows,
        }
    }
}

#[derive(Default)]
pub struct Accounts {
    ledger: Ledger,
    /// Each item's total, which is negative for a cost.
    items: BTreeMap<String, i128>,
    /// The balance after the last entry in the ledger.
    entered_balance: Option<i64>,
    is_lost: bool,
}

impl Accounts {
    fn enter(&mut self, amount: i128, item: &str, by_mod: bool) {
        let (total, by_mods) = match amount {
            0 => return,
            1.. => (&mut self.ledger.income, &mut self.ledger.paid_by_mods),
            _ => (&mut self.ledger.spent, &mut self.ledger.taken_by_mods),
        };
        *total += amount.abs();
        *by_mods += if by_mod { amount.abs() } else { 0 };
        let has_room = !by_mod || self.items.len() < MOST_ITEMS;
        match self.items.get_mut(item) {
            Some(total) => *total += amount,
            None => {
                *self
                    .items
                    .entry(if has_room { item } else { "other transactions" }.to_owned())
                    .or_default() += amount
            }
        }
    }
}

/// An amount times a factor, rounded. The bound keeps a ledger's sums inside an i128.
pub fn scaled(amount: i128, factor: f64) -> i128 {
    if factor == 1.0 { amount } else { (amount as f64 * factor).round().clamp(-1e24, 1e24) as i128 }
}

impl World {
    pub fn cash(&mut self) -> i64 {
        self.get(self.game_node(), "player_cash_balance").int()
    }

    /// The totals, without what mods have just written straight to the balance.
    pub fn accounts(&self) -> &Ledger {
        &self.tower.accounts.ledger
    }

    pub fn ledger(&mut self) -> Ledger {
        self.enter_direct_writes();
        self.tower.accounts.ledger
    }

    pub fn ledger_items(&mut self) -> &BTreeMap<String, i128> {
        self.enter_direct_writes();
        &self.tower.accounts.items
    }

    pub fn is_lost(&self) -> bool {
        self.tower.accounts.is_lost
    }

    /// Enters what mods' writes to `player_cash_balance` have added or taken.
    fn enter_direct_writes(&mut self) {
        let Some(cash) = self.get_stored(self.game_node(), "player_cash_balance") else { return };
        let (cash, accounts) = (cash.int(), &mut self.tower.accounts);
        let entered = accounts.entered_balance.replace(cash).unwrap_or(STARTING_CASH);
        accounts.enter(i128::from(cash) - i128::from(entered), "writes to player_cash_balance", true);
    }

    /// Keeps a balance that a scenario sets out of the ledger: it is neither earned nor spent.
    pub(super) fn note_set_balance(&mut self, balance: i64) {
        self.enter_direct_writes();
        self.tower.accounts.entered_balance = Some(balance);
    }

    /// The balance wraps, as a Godot int does, and the ledger keeps the true amount.
    pub(in crate::world) fn transact(&mut self, this: Id, amount: i128, item: Item) {
        let (name, details, category) = match item {
            Item::Users => ("users".into(), "Daily user payments".into(), INCOME),
            Item::Devices(merchant) => ("devices".into(), merchant, CAPEX),
            Item::LinkSetup => ("links".into(), "Link setup".into(), CAPEX),
            Item::LinkFees => ("links".into(), "Link fees".into(), OPEX),
            Item::Power => ("power".into(), "Power fees".into(), OPEX),
            Item::Administration => ("administration".into(), "Admin expenses".into(), OPEX),
            Item::Other(details, category) => (excerpt(details.text(), 60), details, category),
        };
        self.enter_direct_writes();
        let exact = i128::from(self.get(this, "player_cash_balance").int()) + amount;
        self.set(this, "player_cash_balance", exact as i64);
        if Some(this) == self.roots.game_world {
            let accounts = &mut self.tower.accounts;
            accounts.entered_balance = Some(exact as i64);
            accounts.enter(if category == LOAN { 0 } else { amount }, &name, self.actor.is_some());
            accounts.ledger.overflows += u64::from(i64::try_from(exact).is_err());
        }
        let transaction = self.create("CreditTransaction");
        let (amount, date) = (amount as i64, self.get(this, "n_days"));
        for (name, value) in
            [("amount", amount.into()), ("details", details), ("category", category.into()), ("date", date)]
        {
            self.init(transaction, name, value);
        }
        if let Variant::Array(transactions) = self.get(this, "player_transactions") {
            transactions.edit(|items| items.push(transaction.into()));
        }
    }

    /// The totals that a played day starts from. The first day also counts what came before it.
    pub fn open_day(&mut self) -> Ledger {
        Some(self.ledger()).filter(|ledger| ledger.days > 0).unwrap_or_default()
    }

    pub(in crate::world) fn play_option(&mut self, name: &str) -> Variant {
        self.get_through(self.game_node(), "play_options", name).unwrap_or_default()
    }

    pub(in crate::world) fn fee_multiplier(&mut self) -> f64 {
        self.play_option("user_fee_payment_multiplier").number().unwrap_or(1.0)
    }

    /// What a user pays for a day of full service.
    pub fn full_payment(&mut self, user: Id) -> i128 {
        scaled(self.get(user, "daily_rate").int().into(), self.fee_multiplier())
    }

    /// A day's payments, bills, restocking and proposals. It runs before `n_days` moves on.
    pub(super) fn close_day(&mut self) {
        if !self.is_lost() {
            let (users, in_full, _) = self.daily_income();
            if users > 0 {
                let paid = in_full - self.unpaid_today();
                self.transact(self.game_node(), paid, Item::Users);
            }
            self.pay_bills();
            self.count_debt();
        }
        self.tower.accounts.ledger.days += 1;
        self.end_network_day();
        self.restock_overnight();
        self.propose_overnight();
    }

    /// A tower that was built by hand has no bills, but for expenses that someone has set.
    fn pay_bills(&mut self) {
        let (world, costs) = (self.game_node(), self.running_costs());
        let (link_fees, watts) = costs.unwrap_or_default();
        let are_set = self
            .linked(world, "play_options")
            .is_some_and(|it| self.get_stored(it, "daily_admin_expenses").is_some());
        let expenses =
            if costs.is_some() || are_set { self.play_option("daily_admin_expenses").float() } else { 0.0 };
        let price = if self.play_option("waive_power_fee").is_true() {
            0.0
        } else {
            self.guesses.get(Guess::PowerPrice)
        };
        for (item, cost, multiplier) in [
            (Item::LinkFees, link_fees, "link_fee_mult"),
            (Item::Power, watts * price, "power_fee_mult"),
            (Item::Administration, expenses, "admin_fee_mult"),
        ] {
            let amount = scaled(-1, cost * self.get(world, multiplier).float());
            if amount != 0 {
                self.transact(world, amount, item);
            }
        }
    }

    fn count_debt(&mut self) {
        let world = self.game_node();
        let days = if self.cash() < 0 { self.get(world, "days_in_debt").int().saturating_add(1) } else { 0 };
        self.init(world, "days_in_debt", days);
        self.tower.accounts.is_lost |=
            self.has_network() && days > self.play_option("max_days_in_debt").int().max(0);
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .simulates("day_opening_balance player_transactions")
        .starts_as("player_cash_balance", STARTING_CASH)
        .starts_as("day_opening_balance", STARTING_CASH)
        .starts_as("admin_fee_mult", 1.0)
        .starts_as("power_fee_mult", 1.0)
        .starts_as("link_fee_mult", 1.0)
        .starts_as("network_fee_mult", 1.0)
        .derived("player_transaction_count", |world, this| match world.get(this, "player_transactions") {
            Variant::Array(transactions) => transactions.items().len(),
            _ => 0,
        })
        .method("trigger_game_over", |world, _, _| world.tower.accounts.is_lost = true)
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
            world.transact(this, amount.int().into(), Item::Other(details, arguments.at(2).int()));
        });
    behaviours
        .class("PlayOptions")
        .starts_as("starting_cash", STARTING_CASH)
        .starts_as("user_fee_payment_multiplier", 1.0)
        .starts_as("device_warranty_period_multiplier", 1.0)
        .starts_as("admin_fee_scaling_multiplier", 1.0)
        .starts_as("floor_build_period_multiplier", 1.0)
        .derived("daily_admin_expenses", |world, _| world.guesses.get(Guess::AdminExpenses).round() as i64)
        .derived("max_days_in_debt", |world, _| world.guesses.get(Guess::DebtDays).round() as i64);
}
