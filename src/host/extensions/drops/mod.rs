//! `towerhost.drops`: party rewards, after EWP Player Reward for Valheim's Expand World Prefabs.

mod field;
mod rules;
mod template;

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use field::{Creature, Field, REWARDS};
use rules::Rule;
use towerhost::mlua::{self, Lua, Table};
use towerhost::{Context, Extension, Finding, Function, ModFile, Value};

use super::arguments::{Arguments, ORDINAL, as_number, define};

const HOOK: &str = "on_creature_destroyed";
/// What a mod registers is outside its memory limit, so it has a limit of its own.
const MOST_FUNCTIONS: usize = 1_000;

#[derive(Clone, Default)]
pub struct Drops {
    /// Copied on write: rules read it while they call mods' functions, which may change it.
    field: Rc<RefCell<Rc<Field>>>,
    /// Each mod's rules, in load order.
    rules: Rc<RefCell<Vec<ModRules>>>,
    ignores_rule_files: bool,
}

type ModRules = (Context, Rc<[Rule]>);

/// A prefab, and the size of its stack.
pub type Stack = (String, i64);

#[cfg(feature = "cli")]
type Preview = (Vec<Vec<Stack>>, Vec<Finding>);

/// For tabulating one rule file, whatever the mods hold.
#[cfg(feature = "cli")]
impl Drops {
    pub fn without_rule_files() -> Self {
        Self { ignores_rule_files: true, ..Self::default() }
    }

    /// What a creature drops at each of `cases`, a level and a number of players beside it; and the rules' notes.
    pub fn preview(
        &self,
        name: &str,
        text: &str,
        prefab: &str,
        cases: &[(i64, usize)],
    ) -> Result<Preview, Box<Finding>> {
        let mut field = Field::clone(&self.field.borrow());
        let (rules, mut notes) = rules::parse(name, text, &field)?;
        let dropped = cases.iter().map(|&(level, players)| {
            field.players = vec![[0.0; 3]; players];
            let creature = Creature { prefab: prefab.into(), level, position: [0.0; 3] };
            field.creatures = vec![Some(creature.clone())];
            rules::run(&rules, &creature, &field, &mut notes)
        });
        Ok((dropped.collect::<Result<_, _>>()?, notes))
    }
}

fn position(given: &Arguments, options: &Value) -> mlua::Result<[f64; 3]> {
    let position = options.field("position");
    let parts = match position {
        Value::Nil => return Ok([0.0; 3]),
        Value::Map(_) => ["x", "y", "z"].iter().map(|axis| position.field(axis).as_f64()).collect(),
        _ => position.items().iter().map(Value::as_f64).collect::<Option<Vec<_>>>(),
    };
    let finite = parts
        .and_then(|parts| <[f64; 3]>::try_from(parts).ok())
        .filter(|parts| parts.iter().all(|part| part.is_finite()));
    finite.map_or_else(|| given.refuse(0, "position", "three finite numbers, as in {0, 0, 0}"), Ok)
}

fn position_value(position: [f64; 3]) -> Value {
    Value::List(position.map(Value::from).into())
}

impl Drops {
    fn field_mut(&self) -> RefMut<'_, Field> {
        RefMut::map(self.field.borrow_mut(), Rc::make_mut)
    }

    fn place_creature(&self, given: &Arguments) -> mlua::Result<Value> {
        let options = given.options(&["prefab", "level", "position"])?;
        let Some(prefab) = options.field("prefab").as_str() else {
            return given.refuse(0, "prefab", "a string");
        };
        let level = given.option(&options, "level", Some(1.0), ORDINAL)? as i64;
        let creature = Creature { prefab: prefab.into(), level, position: position(given, &options)? };
        let mut field = self.field_mut();
        field.creatures.push(Some(creature.clone()));
        Ok(creature.to_value(field.first_id + field.creatures.len() as i64 - 1))
    }

    fn destroy(&self, context: &Context, given: &Arguments) -> mlua::Result<Value> {
        let field = Rc::clone(&self.field.borrow());
        let id = given.value(0)?.field("id").as_i64().unwrap_or(-1);
        let index = usize::try_from(id.saturating_sub(field.first_id)).unwrap_or(usize::MAX);
        let Some(creature) = field.creatures.get(index).cloned().flatten() else {
            return given.refuse(
                0,
                "creature",
                "one from game.drops.creature that is still alive in this world",
            );
        };
        let (mut dropped, all_rules) = (Vec::new(), self.rules.borrow().clone());
        for (owner, rules) in all_rules {
            let mut findings = Vec::new();
            dropped.extend(
                rules::run(&rules, &creature, &field, &mut findings)
                    .map_err(|finding| findings.push(*finding))
                    .unwrap_or_default(),
            );
            findings.into_iter().for_each(|finding| owner.report(finding));
        }
        drop(field);
        self.field_mut().creatures.get_mut(index).map(Option::take);
        let stack =
            |(prefab, stack): Stack| Value::record([("prefab", prefab.into()), ("stack", stack.into())]);
        let dropped = Value::List(dropped.into_iter().map(stack).collect());
        context.fire(HOOK, &[creature.to_value(id), dropped.clone()]);
        Ok(dropped)
    }

    fn register(&self, given: &Arguments) -> mlua::Result<()> {
        let (name, function) = (given.text(0, "name")?.to_lowercase(), given.function(1, "fn")?);
        if !(1..=64).contains(&name.len())
            || !name.chars().all(|letter| letter.is_ascii_alphanumeric())
            || template::is_built_in(&name)
        {
            return given.refuse(0, "name", "1 to 64 letters and digits, and not a built-in name");
        }
        let functions = &mut self.field_mut().functions;
        functions.retain(|(_, known)| Function::is_alive(known));
        if functions.len() >= MOST_FUNCTIONS {
            return given.refuse(0, "name", &format!("one of at most {MOST_FUNCTIONS}"));
        }
        functions.push((name, function));
        Ok(())
    }
}

impl Extension for Drops {
    fn name(&self) -> &'static str {
        "drops"
    }

    fn module(&self, lua: &Lua, _: &Context) -> mlua::Result<Table> {
        let (module, this) = (lua.create_table()?, self.clone());
        define(lua, &module, "register", move |given| this.register(given))?;
        for name in REWARDS {
            let field = self.field.clone();
            define(lua, &module, name, move |given| {
                let numbers: Vec<_> = (0..given.count()).map(|index| as_number(given.raw(index))).collect();
                field.borrow().reward(name, &numbers).map_err(mlua::Error::runtime)
            })?;
        }
        Ok(module)
    }

    fn driver(&self, lua: &Lua, context: &Context) -> mlua::Result<Option<Table>> {
        let (calls, this) = (lua.create_table()?, self.clone());
        define(lua, &calls, "player", move |given| {
            let position = position(given, &given.options(&["position"])?)?;
            this.field_mut().players.push(position);
            Ok(Value::record([("position", position_value(position))]))
        })?;
        let this = self.clone();
        define(lua, &calls, "creature", move |given| this.place_creature(given))?;
        let (this, context) = (self.clone(), context.clone());
        define(lua, &calls, "destroy", move |given| this.destroy(&context, given))?;
        Ok(Some(calls))
    }

    fn hooks(&self) -> &[&str] {
        &[HOOK]
    }

    fn reads(&self, file_name: &str) -> bool {
        let name = file_name.to_lowercase();
        !self.ignores_rule_files
            && name.starts_with("expand_prefabs")
            && [".yaml", ".yml", ".yaml.txt"].iter().any(|ending| name.ends_with(ending))
    }

    fn load(&self, context: &Context, files: &[ModFile]) -> Result<(), Box<Finding>> {
        let mut all = Vec::new();
        for file in files {
            if file.name.to_lowercase().rsplit('.').next() != Some("yaml") {
                let finding = Finding::new(rules::BAD_RULE, format!("nothing reads {}", file.name));
                context.report(finding.at(&file.name, 1).help("give a rule file the ending .yaml"));
                continue;
            }
            let (rules, notes) = rules::parse(&file.name, &file.text, &self.field.borrow())?;
            notes.into_iter().for_each(|note| context.report(note));
            all.extend(rules);
        }
        let mut rules = self.rules.borrow_mut();
        match rules.iter_mut().find(|(owner, _)| owner.mod_id() == context.mod_id()) {
            Some(known) => *known = (context.clone(), all.into()),
            None => rules.push((context.clone(), all.into())),
        }
        Ok(())
    }

    fn unload(&self, mod_id: &str) {
        self.rules.borrow_mut().retain(|(owner, _)| owner.mod_id() != Some(mod_id));
    }

    fn reset(&self) {
        self.rules.take();
        self.field.replace_with(|old| {
            Rc::new(Field { first_id: old.first_id + old.creatures.len() as i64, ..Field::default() })
        });
    }
}
