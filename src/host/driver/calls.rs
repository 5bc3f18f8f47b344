//! The functions of the `game` table: each checks its arguments and hands them to the host.

use std::rc::Rc;

use super::arguments::{Arguments, named, whole_number};
use super::signatures::check_count;
use crate::base::error::refuse;
use crate::base::text::{choices, excerpt};
use crate::game::api::Hook;
use crate::host::actions::live;
use crate::host::bridge::{Sandbox, Stub, StubTarget};
use crate::host::relaunch::Loading;
use crate::host::{Player, Restart};
use crate::package::settings::Override;
use crate::world::Variant;
use crate::world::{Control, World};
use crate::{Error, Finding, Function, Game, Host, Result, Value};

type Call = fn(&Host, Arguments) -> Result<Vec<Value>>;

const GAME: &[(&str, Call)] = &[
    ("create", |host, given| one(host.create(given.text(0)?, &given.properties(1)?)?)),
    ("find", |host, given| one(host.find(given.text(0)?))),
    ("free", |host, given| none(host.free(given.object(0)?)?)),
    ("emit", |host, given| none(host.emit(given.object(0)?, given.text(1)?, given.from(2))?)),
    ("press", |host, given| {
        let [echoes, frames] = given.options(1, ["echoes", "frames"])?;
        none(host.hold_for(given.text(0)?, echoes, frames)?)
    }),
    ("type", |host, given| none(host.type_text(given.text(0)?)?)),
    ("clipboard", |host, given| one(host.clipboard(given.optional(0, "a string", Value::as_str)?))),
    ("input", input),
    ("spawn_rack", |host, given| one(host.spawn_rack(&given.properties(0)?)?)),
    ("mount", |host, given| {
        none(host.mount(given.object(0)?, given.optional(1, "a rack", Value::as_object)?)?)
    }),
    ("plug", |host, given| one(host.plug(given.object(0)?, given.object(1)?)?)),
    ("hover", |host, given| none(host.hover(given.optional(0, "a game object", Value::as_object)?)?)),
    ("add_to_cart", |host, given| {
        let quantity = given.optional(1, "a whole number from 1", |it| it.as_i64().filter(|it| *it > 0))?;
        let variant = given.optional(2, "a colour's name", Value::as_str)?;
        one(host.add_to_cart(given.object(0)?, quantity.unwrap_or(1), variant.unwrap_or_default())?)
    }),
    ("command", |host, given| none(host.command(given.text(0)?, given.from(1))?)),
    ("click", |host, given| match given.at(0).as_object() {
        Some(button) => none(host.use_control(button, "BaseButton", |world, id| {
            world.click(id);
            Ok(())
        })?),
        None => none(host.click(given.expect(0, "a button or its text", Value::as_str)?)?),
    }),
    ("controls", |host, _| one(Control::outline(&host.with_world(World::controls)))),
    ("control", |host, given| {
        let places = (0..given.0.len().max(1))
            .map(|at| given.expect(at, "a place from 1", |it| whole_number(it)?.checked_sub(1)));
        one(host.control_at(&places.collect::<Result<Vec<_>>>()?)?)
    }),
    ("choose", |host, given| {
        let index = given.expect(1, "an item's index", Value::as_i64)?;
        none(host.use_control(given.object(0)?, "Control", |world, id| world.choose(id, index))?)
    }),
    ("fill", |host, given| {
        let text = given.text(1)?;
        none(host.use_control(given.object(0)?, "Control", |world, id| world.fill(id, text))?)
    }),
    ("tick", tick),
    ("end_day", |host, given| none(host.end_days(given.count(0, "a whole number of days")?.unwrap_or(1))?)),
    ("new_world", |host, given| none(host.new_world(given.options(0, ["frames"])?[0])?)),
    ("to_menu", |host, _| none(host.to_menu()?)),
    ("relaunch", |host, given| {
        let [ready_first, spawns_again] = given.options(0, ["ready_first", "spawns_again"])?.map(|it| it > 0);
        none(host.inner.relaunch(Loading { ready_first, spawns_again })?)
    }),
    ("build_floor", |host, given| {
        one(host.build_floor(given.optional(0, "a floor's name", Value::as_str)?)?)
    }),
    ("play_days", play_days),
    ("serve", |host, given| {
        let share =
            given.expect(1, "a share from 0 to 1", |it| it.as_f64().filter(|it| (0.0..=1.0).contains(it)))?;
        none(host.inner.step(|world| world.serve(live(world, given.object(0)?)?, share))?)
    }),
    ("fail", |host, given| none(host.inner.step(|world| world.fail(live(world, given.object(0)?)?))?)),
    ("outage", outage),
    ("save", |host, given| one(host.inner.exchange_save(Hook::SAVE_EXPORT, &given.table(0))?)),
    ("load", |host, given| one(host.inner.exchange_save(Hook::SAVE_IMPORT, &given.table(0))?)),
    ("reload", |host, _| host.reload().map(|_| Vec::new())),
    ("restart", restart),
    ("stub", stub),
    ("calls", calls),
    ("why", why),
    ("logs", |host, _| one(host.logs().into_iter().map(Value::from).collect::<Vec<_>>())),
    ("findings", |host, _| one(host.findings().iter().map(finding).collect::<Vec<_>>())),
    ("notifications", |host, _| {
        let world = host.inner.shared.world.borrow();
        one(world.screen.notifications.items().iter().map(|text| world.export(text)).collect::<Vec<_>>())
    }),
];

/// What `lua/driver.lua` builds `game.mod` from. Each takes the mod's id first.
const MOD: &[(&str, Call)] = &[
    ("id", |host, given| one(sandbox(host, given)?.state().mod_id.as_deref())),
    ("call", |host, given| {
        let (sandbox, name) = (sandbox(host, given)?, given.text(1)?);
        let Some(function) = sandbox.global_function(name) else {
            let names = sandbox.global_function_names("");
            let hint = crate::base::text::nearest(name, names.iter().map(String::as_str))
                .map_or("a local function can't be reached; put it in a module".into(), |near| {
                    format!("did you mean `{near}`?")
                });
            refuse!("the mod has no global function `{name}`; {hint}");
        };
        in_mod(host, &function, given.from(2))
    }),
    ("require", |host, given| in_mod(host, &sandbox(host, given)?.module_functions()[0], given.from(1))),
    ("call_on_module", |host, given| {
        in_mod(host, &sandbox(host, given)?.module_functions()[1], given.from(1))
    }),
];

/// [`GAME`] and [`MOD`] as tables of functions, which `lua/driver.lua` takes as its arguments.
pub fn tables(host: &Host) -> [Value; 2] {
    [(GAME, true), (MOD, false)].map(|(calls, is_named)| {
        Value::record(calls.iter().map(|&(name, call)| {
            let inner = Rc::downgrade(&host.inner);
            let function = Function::new(move |arguments| {
                let Some(inner) = inner.upgrade() else { refuse!("the host is gone") };
                let counted = if is_named { check_count(name, arguments) } else { Ok(()) };
                counted.and_then(|()| call(&Host { inner }, Arguments(arguments))).map_err(
                    |error| match error {
                        Error::Request(message) if is_named => {
                            Error::Request(format!("game.{name}: {message}"))
                        }
                        other => other,
                    },
                )
            });
            (name, Value::Function(function))
        }))
    })
}

#[allow(clippy::unnecessary_wraps, reason = "it ends a call in the table")]
fn one(value: impl Into<Value>) -> Result<Vec<Value>> {
    Ok(vec![value.into()])
}

#[allow(clippy::unnecessary_wraps, reason = "it ends a call in the table")]
fn none((): ()) -> Result<Vec<Value>> {
    Ok(Vec::new())
}

fn tick(host: &Host, given: Arguments) -> Result<Vec<Value>> {
    let frames = given.count(0, "a whole number of frames")?;
    none(host.tick(frames.unwrap_or(1), given.optional(1, "a number of seconds", Value::as_f64)?)?)
}

/// Gives a list with each day's figures.
fn play_days(host: &Host, given: Arguments) -> Result<Vec<Value>> {
    let whole = |value: &Value| u32::try_from(value.as_i64()?).ok();
    let (days, mut player) =
        (given.optional(0, "a whole number of days", whole)?.unwrap_or(1), Player::DEFAULT);
    for (name, value) in given.properties(1)? {
        let option = match name {
            "floor_every" => &mut player.floor_every,
            "buys" => &mut player.buys,
            "frames" => player.frames.insert(0),
            _ => refuse!("unknown option `{name}`; {}", choices(name, ["buys", "floor_every", "frames"])),
        };
        let Some(number) = whole(&value) else {
            refuse!("`{name}` can't be {}", excerpt(&value.to_string(), 60))
        };
        *option = number;
    }
    player.check(days)?;
    let played = (0..days).map(|_| {
        let cost = &host.inner.shared.pending_cost;
        let (before, day) = (cost.get(), player.play_day(host, || Ok(()))?);
        // A day's frames have a limit of their own, so the script pays for only a part of them.
        cost.set(before + cost.get().saturating_sub(before) / 20);
        let figures = [
            ("floors", day.floors as f64),
            ("users", day.users as f64),
            ("income", day.money.income as f64),
            ("spent", day.money.spent as f64),
            ("cash", day.cash as f64),
            ("profit", (day.money.income - day.money.spent) as f64),
            ("service", day.service),
            ("load", day.traffic.load),
            ("breaches", day.traffic.breaches.into()),
            ("alive", u8::from(day.is_alive).into()),
        ];
        Ok(Value::record(figures.map(|(name, figure)| (name, Value::number(figure)))))
    });
    one(played.collect::<Result<Vec<_>>>()?)
}

/// Takes a floor or its number.
fn outage(host: &Host, given: Arguments) -> Result<Vec<Value>> {
    let number = |floor: &Value| {
        floor.as_object().map_or(floor.as_i64(), |it| host.get(it, "floor_num").ok()?.as_i64())
    };
    let floor = given.expect(0, "a floor or its number", number)?;
    let seconds = given.expect(1, "a number of seconds above 0", |it| it.as_f64().filter(|it| *it > 0.0))?;
    none(host.inner.step(|world| {
        if world.numbered_floors().iter().all(|(number, _)| *number != floor) {
            refuse!("floor {floor} isn't built");
        }
        world.cut_power(floor, seconds);
        Ok(())
    })?)
}

/// Takes an event, or a table of an event's `class` and properties.
fn input(host: &Host, given: Arguments) -> Result<Vec<Value>> {
    let event = match given.at(0).field("class").as_str() {
        Some(class) => {
            let mut properties = given.properties(0)?;
            properties.retain(|(name, _)| *name != "class");
            host.create(class, &properties)?
        }
        None => given.expect(
            0,
            "an event, or a table such as {class = \"InputEventMouseMotion\"}",
            Value::as_object,
        )?,
    };
    none(host.input(event)?)
}

fn restart(host: &Host, given: Arguments) -> Result<Vec<Value>> {
    let mut restart = Restart::default();
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.as_f64().map_or(value.to_string(), |it| it.to_string()), Into::into)
    };
    for (name, value) in given.properties(0)? {
        match name {
            "game" => restart.game = Some(Game::named(&text(&value))?),
            "world" => restart.world = Some(text(&value).parse()?),
            "seed" if let Some(seed) = value.as_i64().and_then(|seed| u64::try_from(seed).ok()) => {
                restart.seed = Some(seed)
            }
            "config" if let Some(config) = named(&value) => {
                for (key, value) in config {
                    // A table under a mod's id is that mod's own configuration.
                    match named(&value) {
                        Some(own) => restart.overrides.extend(
                            own.iter()
                                .map(|(own, value)| Override::new(&format!("{key}.{own}"), text(value))),
                        ),
                        None => restart.overrides.push(Override::new(key, text(&value))),
                    }
                }
            }
            "assume" if let Some(guesses) = named(&value) => {
                let pinned = guesses.iter().map(|(name, value)| format!("{name}={}", text(value)).parse());
                restart.assumptions = pinned.collect::<Result<_>>()?;
            }
            "seed" | "config" | "assume" => refuse!("`{name}` can't be {}", excerpt(&value.to_string(), 60)),
            _ => refuse!(
                "unknown option `{name}`; {}",
                choices(name, ["assume", "config", "game", "seed", "world"])
            ),
        }
    }
    none(host.inner.restart(&restart)?)
}

fn stub(host: &Host, given: Arguments) -> Result<Vec<Value>> {
    let world = host.inner.shared.world.borrow();
    let (target, class) = match given.at(0) {
        Value::String(name) => {
            world.expect_class(name).map(|class| (StubTarget::Class(class.name), class))?
        }
        _ => given
            .object(0)
            .and_then(|object| world.live(object.id, object.epoch))
            .map(|id| (StubTarget::Object(id), world.class(id)))?,
    };
    let method = class.expect_method(given.text(1)?)?.name;
    let function = given.expect(2, "a function", |value| {
        if let Value::Function(function) = value { Some(function.clone()) } else { None }
    })?;
    host.inner.shared.stubs.borrow_mut().push(Stub { target, method, function });
    none(())
}

fn calls(host: &Host, given: Arguments) -> Result<Vec<Value>> {
    let (world, object) = (host.inner.shared.world.borrow(), given.object(0)?);
    let id = world.known(object.id, object.epoch)?;
    let calls = world.recorded(id, world.class(id).expect_method(given.text(1)?)?.name);
    let lists = calls.into_iter().map(|arguments| Variant::array(None, arguments));
    one(world.export_whole(&Variant::array(None, lists))?)
}

fn why(host: &Host, given: Arguments) -> Result<Vec<Value>> {
    let write = |change: crate::Change| {
        Value::record([
            ("mod", change.mod_id.into()),
            ("file", change.file.into()),
            ("line", change.line.into()),
            ("hook", change.hook.into()),
            ("from", change.from),
            ("to", change.to),
        ])
    };
    one(host.writes(given.object(0)?, given.text(1)?)?.into_iter().map(write).collect::<Vec<_>>())
}

fn finding(finding: &Finding) -> Value {
    Value::record([
        ("code", finding.code.name().into()),
        ("severity", finding.severity.to_string().into()),
        ("mod", finding.mod_id.clone().into()),
        ("file", finding.file.clone().into()),
        ("line", finding.line.into()),
        ("message", finding.message.as_str().into()),
        ("help", finding.help.clone().into()),
    ])
}

/// The mod that the first argument names. Nil means the last in load order, which under `test` is the spec's own.
fn sandbox(host: &Host, given: Arguments) -> Result<Rc<Sandbox>> {
    let (mods, name) = (host.inner.mods(), given.optional(0, "a mod's id", Value::as_str)?);
    match mods.iter().rfind(|running| name.is_none_or(|name| running.package.is_called(name))) {
        Some(running) => Ok(running.sandbox.clone()),
        None => {
            let name = name.unwrap_or_default();
            refuse!(
                "no mod `{name}` is loaded; {}",
                choices(name, mods.iter().map(|running| running.package.id.as_str()))
            )
        }
    }
}

fn in_mod(host: &Host, function: &Function, arguments: &[Value]) -> Result<Vec<Value>> {
    let results = function.call(arguments);
    host.inner.finish();
    results
}
