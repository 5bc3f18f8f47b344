//! `towerhost.contests`: payout factors for rat fights, after the Obenseuer Modding Framework.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use towerhost::mlua::{self, Lua, Table};
use towerhost::{Code, Context, Extension, Finding, Function, Severity, Value};

use super::arguments::{Arguments, ORDINAL, as_number, define};
use super::rewards::payouts::{Arena, Round, Scene, Set};

const PAYOUT_CONFLICT: Code = Code::new("payout-conflict", Severity::Warning);
/// What a mod leaves here is outside its memory limit, so it has a limit of its own.
const MOST_ENTRIES: usize = 200;

#[derive(Clone, Default)]
pub struct Contests(Rc<Shared>);

#[derive(Default)]
struct Shared {
    scene: RefCell<Scene>,
    /// Counts scenes, so that an arena kept from an earlier one is known for what it is.
    scene_number: Cell<u64>,
    /// Set while a save is loading, when factors can be set but no round can start.
    loading: Cell<bool>,
    started: RefCell<Vec<Function>>,
    finished: RefCell<Vec<Function>>,
}

type Handlers = fn(&Shared) -> &RefCell<Vec<Function>>;

fn contest(arena: &Arena) -> Value {
    Value::record([
        ("Id", arena.id.as_str().into()),
        ("Kind", "RatFight".into()),
        ("Name", arena.name.as_str().into()),
    ])
}

fn notify(context: &Context, handlers: &RefCell<Vec<Function>>, event: Value) {
    let (handlers, event) = (handlers.borrow().clone(), [event]);
    handlers.iter().for_each(|handler| drop(context.call(handler, &event)));
}

impl Contests {
    fn set_payout_factor(&self, context: &Context, given: &Arguments) -> mlua::Result<bool> {
        let (Ok(mod_id), Ok(arena), Some(factor)) =
            (given.text(0, "mod_id"), given.text(1, "arena_id"), as_number(given.raw(2)))
        else {
            return Ok(false);
        };
        if self.0.scene.borrow().factor_count() > MOST_ENTRIES {
            return given.refuse(0, "mod_id", &format!("one of at most {MOST_ENTRIES} that hold factors"));
        }
        let Set::Done(others) = self.0.scene.borrow_mut().set_factor(&mod_id, &arena, factor) else {
            return Ok(false);
        };
        for other in others {
            let message = format!(
                "{mod_id} and {other} both set a payout factor on the arena {arena}; only the newest counts"
            );
            let finding = Finding::new(PAYOUT_CONFLICT, message).about(format!("{mod_id} {other} {arena}"));
            context.report(
                finding.help("factors don't stack; enable one of the two, or give each its own arenas"),
            );
        }
        Ok(true)
    }

    /// The script's view of an arena. Its fields are read when they are asked for.
    fn arena(&self, lua: &Lua, context: &Context, id: String, name: &str) -> mlua::Result<Table> {
        let arena = Rc::new(ArenaHandle {
            shared: self.0.clone(),
            scene_number: self.0.scene_number.get(),
            id,
            context: context.clone(),
        });
        let (table, metatable) =
            (lua.create_table_from([("Id", arena.id.as_str()), ("Name", name)])?, lua.create_table()?);
        type Call<R> = fn(&ArenaHandle, &Arguments) -> R;
        let calls: [(_, _, Call<_>); 5] = [
            (&table, "start", ArenaHandle::start),
            (&table, "finish", ArenaHandle::finish),
            (&table, "collect", |arena, _| Ok(arena.scene()?.collect(&arena.id).into())),
            (&metatable, "__index", ArenaHandle::field),
            (&metatable, "__newindex", |_, _| {
                Err(mlua::Error::runtime("an arena changes only through start, finish and collect"))
            }),
        ];
        for (table, name, call) in calls {
            let arena = arena.clone();
            define(lua, table, name, move |given| call(&arena, given))?;
        }
        table.set_metatable(Some(metatable))?;
        Ok(table)
    }
}

struct ArenaHandle {
    shared: Rc<Shared>,
    scene_number: u64,
    id: String,
    context: Context,
}

impl ArenaHandle {
    fn scene(&self) -> mlua::Result<std::cell::RefMut<'_, Scene>> {
        match self.shared.scene_number.get() == self.scene_number {
            true => Ok(self.shared.scene.borrow_mut()),
            false => Err(mlua::Error::runtime(format!("the arena {} is from an earlier scene", self.id))),
        }
    }

    fn contest(&self) -> mlua::Result<Value> {
        Ok(self.scene()?.arena(&self.id).map(|arena| contest(arena)).into())
    }

    fn field(&self, given: &Arguments) -> mlua::Result<Value> {
        let round = self.scene()?.arena(&self.id).map(|arena| arena.round).unwrap_or_default();
        Ok(match (given.text(1, "the key")?.as_str(), round) {
            ("state", Round::Betting) => "betting".into(),
            ("state", Round::Fighting(_)) => "fighting".into(),
            ("state", Round::Collect(_)) => "collect".into(),
            ("win_amount", Round::Collect(win)) => win.into(),
            ("win_amount", _) => 0.into(),
            (other, _) => {
                return Err(mlua::Error::runtime(format!(
                    "an arena has state and win_amount, and no `{other}`"
                )));
            }
        })
    }

    fn start(&self, given: &Arguments) -> mlua::Result<Value> {
        let options = given.options(&["stake", "rats"])?;
        let (stake, rats) =
            (given.option(&options, "stake", None, ORDINAL)?, given.option(&options, "rats", None, ORDINAL)?);
        if self.shared.loading.get() {
            return Err(mlua::Error::runtime(
                "no round starts while a save is loading; call game.contests.finish_loading()",
            ));
        }
        if !self.scene()?.start(&self.id, stake as i64, rats as i64) {
            return Err(mlua::Error::runtime(
                "a round starts only while the arena is betting; finish and collect the last one",
            ));
        }
        notify(&self.context, &self.shared.started, self.contest()?);
        Ok(Value::Nil)
    }

    fn finish(&self, given: &Arguments) -> mlua::Result<Value> {
        let options = given.options(&["won", "winner"])?;
        let Value::Bool(won) = *options.field("won") else { return given.refuse(0, "won", "true or false") };
        if !self.scene()?.finish(&self.id, won) {
            return Err(mlua::Error::runtime("no fight is under way in this arena; start one first"));
        }
        let winner =
            options.field("winner").as_str().unwrap_or(if won { "Player's rat" } else { "Rival rat" });
        let result = Value::record([
            ("Contest", self.contest()?),
            ("PlayerWon", won.into()),
            ("Winner", winner.into()),
        ]);
        notify(&self.context, &self.shared.finished, result);
        Ok(Value::Nil)
    }
}

impl Extension for Contests {
    fn name(&self) -> &'static str {
        "contests"
    }

    fn module(&self, lua: &Lua, context: &Context) -> mlua::Result<Table> {
        let (module, this, context) = (lua.create_table()?, self.clone(), context.clone());
        define(lua, &module, "SetPayoutFactor", move |given| this.set_payout_factor(&context, given))?;
        let shared = self.0.clone();
        define(lua, &module, "Clear", move |given| {
            Ok(given.text(0, "mod_id").is_ok_and(|id| shared.scene.borrow_mut().clear(&id)))
        })?;
        let shared = self.0.clone();
        define(lua, &module, "Active", move |_| {
            let arenas = &shared.scene.borrow().arenas;
            Ok(Value::List(
                arenas
                    .iter()
                    .filter(|arena| matches!(arena.round, Round::Fighting(_)))
                    .map(contest)
                    .collect(),
            ))
        })?;
        let events: [(_, Handlers); 2] =
            [("Started", |shared| &shared.started), ("Finished", |shared| &shared.finished)];
        for (name, handlers) in events {
            let shared = self.0.clone();
            define(lua, &module, name, move |given| {
                let (handler, mut handlers) = (given.function(0, "handler")?, handlers(&shared).borrow_mut());
                handlers.retain(Function::is_alive);
                if handlers.len() >= MOST_ENTRIES {
                    return given.refuse(0, "handler", &format!("one of at most {MOST_ENTRIES}"));
                }
                handlers.push(handler);
                Ok(())
            })?;
        }
        Ok(module)
    }

    fn driver(&self, lua: &Lua, context: &Context) -> mlua::Result<Option<Table>> {
        let (calls, this, context) = (lua.create_table()?, self.clone(), context.clone());
        define(lua, &calls, "arena", move |given| {
            let id = given.text(0, "id")?;
            let name = if given.count() > 1 { given.text(1, "name")? } else { id.clone() };
            if !this.0.scene.borrow_mut().add_arena(&id, &name) {
                return given.refuse(0, "id", "one that no arena in this scene has");
            }
            this.arena(given.lua, &context, id, &name)
        })?;
        let shared = self.0.clone();
        define(lua, &calls, "stats", move |_| {
            let statistics = shared.scene.borrow().statistics;
            Ok(Value::record([
                ("won", statistics.won.into()),
                ("staked", statistics.staked.into()),
                ("losses", statistics.lost.into()),
            ]))
        })?;
        let shared = self.0.clone();
        define(lua, &calls, "load_scene", move |given| {
            let options = given.options(&["payout_factors", "loading"])?;
            shared.scene.borrow_mut().load();
            shared.scene.borrow_mut().factors_unavailable =
                *options.field("payout_factors") == Value::Bool(false);
            shared.loading.set(*options.field("loading") == Value::Bool(true));
            shared.scene_number.set(shared.scene_number.get() + 1);
            Ok(())
        })?;
        let shared = self.0.clone();
        define(lua, &calls, "finish_loading", move |_| Ok(shared.loading.replace(false)))?;
        Ok(Some(calls))
    }

    fn reset(&self) {
        self.0.scene.take();
        self.0.started.take();
        self.0.finished.take();
        self.0.loading.set(false);
        self.0.scene_number.set(self.0.scene_number.get() + 1);
    }
}
