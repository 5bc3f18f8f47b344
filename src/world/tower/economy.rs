//! Cash: transactions, the payments at a day's end, and the totals of what came in and went out.

use crate::game::api::Type;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};
use crate::{Code, Finding};

const STARTING_CASH: i64 = 10_000;
const INCOME: i64 = 1;
const OPEX: i64 = 3;

/// Totals since the game began.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ledger {
    /// The days that have ended. Unlike `n_days`, no mod can write it.
    pub days: u64,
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

    fn enter(&mut self, amount: i128, by_mod: bool) {
        let (total, by_mods) = match amount {
            0.. => (&mut self.income, &mut self.paid_by_mods),
            _ => (&mut self.spent, &mut self.taken_by_mods),
        };
        *total += amount.abs();
        *by_mods += if by_mod { amount.abs() } else { 0 };
    }
}

#[derive(Default)]
pub struct Accounts {
    ledger: Ledger,
    /// The balance after the last entry in the ledger.
    entered_balance: Option<i64>,
}

impl World {
    pub fn cash(&mut self) -> i64 {
        self.get(self.game_node(), "player_cash_balance").int()
    }

    pub fn ledger(&mut self) -> Ledger {
        self.enter_direct_writes();
        self.tower.accounts.ledger
    }

    /// Enters what writes to `player_cash_balance` have added or taken. Only a mod's write is a mod's payment.
    fn enter_direct_writes(&mut self) {
        let Some(world) = self.roots.game_world.filter(|world| !self.is_freed(*world)) else { return };
        let Some(cash) = self.get_stored(world, "player_cash_balance") else {
            return;
        };
        let (cash, accounts) = (cash.int(), &mut self.tower.accounts);
        let entered = accounts.entered_balance.replace(cash).unwrap_or(STARTING_CASH);
        accounts.ledger.enter(i128::from(cash) - i128::from(entered), true);
    }

    /// Keeps a balance that a scenario sets out of the ledger: it is neither earned nor spent.
    pub(super) fn note_set_balance(&mut self, balance: i64) {
        self.enter_direct_writes();
        self.tower.accounts.entered_balance = Some(balance);
    }

    pub(super) fn transact(&mut self, this: Id, amount: i64, details: Variant, category: i64) {
        self.transact_wide(this, amount.into(), details, category);
    }

    /// The balance wraps, as a Godot int does, and the ledger keeps the true amount.
    fn transact_wide(&mut self, this: Id, amount: i128, details: Variant, category: i64) {
        self.enter_direct_writes();
        let exact = i128::from(self.get(this, "player_cash_balance").int()) + amount;
        self.set(this, "player_cash_balance", exact as i64);
        if Some(this) == self.roots.game_world {
            let accounts = &mut self.tower.accounts;
            accounts.entered_balance = Some(exact as i64);
            accounts.ledger.enter(amount, self.actor.is_some());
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

    /// The totals that a played day starts from. What came before the first day counts as its own.
    pub fn open_day(&mut self) -> Ledger {
        Some(self.ledger()).filter(|ledger| ledger.days > 0).unwrap_or_default()
    }

    /// The seconds of frames that a day takes at the present time scale.
    pub fn day_seconds(&mut self) -> f64 {
        let world = self.game_node();
        let period =
            self.get_through(world, "daycycle_controller", "day_period").map_or(0.0, |it| it.float());
        let seconds = period.max(1.0) / self.get(world, "time_mult").float();
        if seconds.is_finite() && seconds > 0.0 { seconds } else { period.max(1.0) }
    }

    /// A play option that someone has set. The others have values that change nothing.
    fn play_option(&self, name: &str) -> Option<&Variant> {
        let stored = |id: Id, name: &str| self.get_stored(id, name);
        let options = stored(self.game_node(), "play_options")?.object()?;
        stored(options, name)
    }

    /// What users with these daily rates pay.
    pub fn fees(&self, rates: i128) -> i128 {
        match self.play_option("user_fee_payment_multiplier").map(Variant::float) {
            None | Some(1.0) => rates,
            // The bound keeps a ledger's sums inside an i128.
            Some(multiplier) => (rates as f64 * multiplier).round().clamp(-1e30, 1e30) as i128,
        }
    }

    /// What a user pays for a day of full service.
    pub fn full_payment(&mut self, user: Id) -> i128 {
        let rate = self.get(user, "daily_rate").int();
        self.fees(rate.into())
    }

    /// A day's payments, restocking and proposals. It runs before `n_days` moves on.
    pub(super) fn close_day(&mut self) {
        let (world, (users, rates, _)) = (self.game_node(), self.daily_income());
        if users > 0 {
            self.transact_wide(world, self.fees(rates), "Daily user payments".into(), INCOME);
        }
        if let Some(expenses) =
            self.play_option("daily_admin_expenses").map(Variant::int).filter(|it| *it != 0)
        {
            self.transact_wide(world, -i128::from(expenses), "Admin expenses".into(), OPEX);
        }
        self.tower.accounts.ledger.days += 1;
        self.restock_overnight();
        self.propose_overnight();
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .simulates("player_cash_balance day_opening_balance player_transactions")
        .starts_as("player_cash_balance", STARTING_CASH)
        .starts_as("day_opening_balance", STARTING_CASH)
        .derived("player_transaction_count", |world, this| match world.get(this, "player_transactions") {
            Variant::Array(transactions) => transactions.items().len(),
            _ => 0,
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
        .simulates("user_fee_payment_multiplier daily_admin_expenses")
        .starts_as("starting_cash", STARTING_CASH)
        .starts_as("user_fee_payment_multiplier", 1.0);
}
