//! Seeded random operations on everything that the world simulates. None may crash the host.
//!
//! The classes and members come from the world's source, so a new behaviour is covered as soon as it is written.
//! `TOWERHOST_OPERATIONS=1000000 cargo test --release generated -- --nocapture` runs more of them.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use towerhost::{Event, Game, Host, Limits};

use crate::support::{Scratch, project};

const OPERATIONS_IN_A_MOD: usize = 200;

const NUMBERS: &str = "0 0 1 1 2 3 -1 -2 0.5 7 100 1e6 2^31 -2^31 2^63 -2^63 1e300 0/0 1/0 -1/0 true false";
const STRINGS: &str = r"'' 'x' 'n' '*' '/root' '..' '.' 'a/b' 'position:x' '\255' '\195\169\n\195\169' '[b]x[/b' ('ab\n'):rep(300)";
const OTHERS: &str = "nil {} array dict vec kept kept t[1].position t[1].get_instance_id";
const ARRAY_METHODS: &str = "append insert erase resize fill slice sort find rfind duplicate append_array assign pop_at remove_at \
    bsearch sort_custom map filter reduce reverse shuffle max has get set merge keys values get_or_add clear";

/// What a player does between two of the mod's turns.
const PLAYS: &[&str] = &[
    "game.tick(2, 0.7)",
    "game.end_day()",
    "game.press('a') game.press('enter') game.press('backspace', {echoes = 2}) game.press('tab')",
    "game.type('ab\u{e9}\\n')",
    "game.find('TerminalInput').grab_focus() game.type('help\\n')",
    "game.hover(one())",
    "game.free(one())",
    "game.plug(game.find('DeviceUnit'), game.spawn_device{product = 'Blade5'})",
    "game.mount(game.find('DeviceUnit'), game.spawn_rack{})",
    "game.add_to_cart(game.find('DeviceListing'), 2)",
    "game.spawn_user{floor = 3} game.load(game.save())",
    "game.build_floor()",
];

struct Member {
    name: String,
    /// `None` for a property.
    parameters: Option<Vec<String>>,
    ty: String,
}

/// One file of the world's source: the classes that it gives behaviours, and the names in its strings.
struct Area {
    classes: Vec<String>,
    words: Vec<String>,
}

struct Vocabulary {
    areas: Vec<Area>,
    bases: BTreeMap<String, String>,
    /// Those that some area names, by the class that declares them.
    members: BTreeMap<String, Vec<Member>>,
}

fn texts_in(folder: &str) -> Vec<String> {
    let paths: BTreeSet<_> = project(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

impl Vocabulary {
    fn read() -> Self {
        let area = |source: &String| {
            let is_name =
                |word: &&str| !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || it == '_');
            let classes = source.split(".class(\"").skip(1).filter_map(|rest| rest.split('"').next());
            let words = source.split('"').filter(is_name);
            Area { classes: classes.map(Into::into).collect(), words: words.map(Into::into).collect() }
        };
        let sources = [texts_in("src/world/tower"), texts_in("src/world/godot")].concat();
        let areas: Vec<Area> = sources.iter().map(area).filter(|area| !area.classes.is_empty()).collect();
        let named: BTreeSet<&str> = areas.iter().flat_map(|area| &area.words).map(String::as_str).collect();
        let (mut bases, mut members) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for row in texts_in("src/game/api/data").iter().flat_map(|table| table.lines()) {
            let (class, name, parameters, ty) =
                match row.trim_start_matches("+\t").split('\t').collect::<Vec<_>>()[..] {
                    ["class", class, base, _] if class != base => {
                        bases.insert(class.to_owned(), base.to_owned());
                        continue;
                    }
                    ["field", class, name, ty] => (class, name, None, ty),
                    ["method", class, name, parameters, ty] => (class, name, Some(parameters), ty),
                    _ => continue,
                };
            let types = |list: &str| {
                list.split(',').filter_map(|it| Some(it.split_once(':')?.1.to_owned())).collect()
            };
            let member = Member { name: name.into(), parameters: parameters.map(types), ty: ty.into() };
            members.entry(class.to_owned()).or_default().extend(named.contains(name).then_some(member));
        }
        Self { areas, bases, members }
    }
}

/// Writes one mod, whose objects are `t[1]`, `t[2]` and so on.
struct Writer<'a> {
    vocabulary: &'a Vocabulary,
    random: ChaCha8Rng,
    classes: Vec<&'a str>,
    words: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    fn new(vocabulary: &'a Vocabulary, seed: u64) -> Self {
        let mut writer =
            Self { vocabulary, random: ChaCha8Rng::seed_from_u64(seed), classes: vec![], words: vec![] };
        // Each area gets its turn, beside two others.
        let areas = &vocabulary.areas;
        for area in [&areas[seed as usize % areas.len()], writer.pick(areas), writer.pick(areas)] {
            (0..3).for_each(|_| {
                let class = writer.pick(&area.classes);
                writer.classes.push(class);
            });
            writer.words.extend(area.words.iter().map(String::as_str));
        }
        writer
    }

    fn below(&mut self, end: usize) -> usize {
        self.random.next_u32() as usize % end
    }

    fn pick<'list, T>(&mut self, list: &'list [T]) -> &'list T {
        &list[self.below(list.len())]
    }

    fn word(&mut self, words: &str) -> String {
        (*self.pick(&words.split_whitespace().collect::<Vec<_>>())).to_owned()
    }

    /// Mostly of the declared type, since a call with another often doesn't run.
    fn value(&mut self, ty: &str, depth: usize) -> String {
        let any = self.word("int String Node Callable other");
        match if ty == "Object" || ty == "Variant" || self.below(12) == 0 { &any } else { ty } {
            "int" | "float" | "bool" => self.word(NUMBERS),
            "String" if self.below(2) == 0 => self.word(STRINGS),
            "String" => format!("'{}'", self.pick(&self.words.clone())),
            "Callable" if depth < 2 => format!("function() {} end", self.operation(depth + 1)),
            "Vector2" => "vec".into(),
            "Dictionary" => "dict".into(),
            "other" => self.word(OTHERS),
            list if list.starts_with("Array") => "array".into(),
            _ => format!("t[{}]", self.below(self.classes.len()) + 1),
        }
    }

    fn operation(&mut self, depth: usize) -> String {
        let index = self.below(self.classes.len());
        let lineage = std::iter::successors(Some(self.classes[index]), |class| {
            self.vocabulary.bases.get(*class).map(String::as_str)
        });
        let members = &self.vocabulary.members;
        let lists: Vec<_> =
            lineage.filter_map(|class| members.get(class)).filter(|list| !list.is_empty()).collect();
        if lists.is_empty() || self.below(8) == 0 {
            let arguments: Vec<_> = (0..self.below(3)).map(|_| self.value("Object", depth)).collect();
            let receiver = self.word("array dict kept");
            return format!("kept = {receiver}:{}({})", self.word(ARRAY_METHODS), arguments.join(", "));
        }
        let list = if self.below(2) == 0 { lists[0] } else { *self.pick(&lists) };
        let Member { name, parameters, ty } = self.pick(list);
        let target = format!("t[{}].{name}", index + 1);
        let Some(parameters) = parameters else {
            let value = self.value(ty, depth);
            return if self.below(2) == 0 {
                format!("kept = {target}")
            } else {
                format!("{target} = {value}")
            };
        };
        let required = parameters.iter().filter(|ty| !ty.ends_with('?')).count();
        let given = required + self.below(parameters.len() - required + 1);
        let arguments: Vec<_> =
            parameters[..given].iter().map(|ty| self.value(ty.trim_end_matches('?'), depth)).collect();
        format!("kept = {target}({})", arguments.join(", "))
    }

    fn entry(&mut self) -> String {
        let steps: String =
            (0..OPERATIONS_IN_A_MOD).map(|_| format!("function() {} end,\n", self.operation(0))).collect();
        format!(
            "local t, at, array, dict, vec, kept = {{}}, 0
            local steps = {{\n{steps}}}
            function turn(...)
                t, array, kept = {{...}}, Array.create(), nil
                dict, vec = Dictionary and Dictionary.create(), Vector2 and Vector2.create()
                array:append(t[1])
                for _ = 1, math.min(20, #steps - at) do at = at + 1 pcall(steps[at]) end
            end
            function done() return at end"
        )
    }

    /// Gives the mod its objects anew on each turn, since it frees some. It returns how many operations ran.
    fn scenario(&mut self) -> String {
        let plays: String = (0..5).map(|_| format!("function() {} end, ", self.pick(PLAYS))).collect();
        let (world, leaves) = (self.word("sample real real"), self.below(40));
        format!(
            "game.restart{{world = '{world}'}} game.spawn_user{{floor = 1}} game.spawn_device{{product = 'Blade5'}} game.spawn_merchant{{}}
            local classes, plays, t, done = {{'{}'}}, {{{plays}}}, {{}}, 0
            function one() return t[math.random(#t)] end
            local function object(index)
                if pcall(function() return t[index].get_instance_id() end) then return t[index] end
                local found = index % 2 == 1 and game.find(classes[index])
                local made = found or game.create(classes[index])
                if not found and index % 3 > 0 then pcall(function() game.world.add_child(made) end) end
                return made
            end
            for turn = 1, 100 do
                for index = 1, #classes do
                    local ok, made = pcall(object, index)
                    t[index] = ok and made or game.create('Node')
                end
                pcall(game.mod().call, 'turn', unpack(t))
                pcall(plays[turn % #plays + 1])
                if turn == {leaves} then pcall(game.new_world, {{frames = 1}}) end
                local ok, count = pcall(game.mod().call, 'done')
                done = ok and count or done
                if not ok or done == {OPERATIONS_IN_A_MOD} then break end
            end
            game.reload()
            return done",
            self.classes.join("', '")
        )
    }
}

/// How many operations ran, or what went wrong.
fn play(entry: &str, scenario: &str, game: Game) -> Result<i64, String> {
    let mut limits = Limits::default();
    (limits.instructions, limits.time) = (5_000_000, std::time::Duration::from_secs(600));
    let scratch = Scratch::of_mod(entry);
    // A reload forgets the mod's findings, so listen for them.
    let (sender, failures) = std::sync::mpsc::channel();
    let listen = move |event: &Event| match event {
        Event::Finding(finding) if finding.message.contains("towerhost itself") => {
            _ = sender.send(finding.message.clone())
        }
        _ => {}
    };
    let host = scratch.load(Host::builder().game(game).limits(limits).on_event(listen));
    let done = host.run_scenario("generated", scenario).map_err(|error| error.to_string())?;
    failures.try_recv().map_or(Ok(done[0].as_i64().unwrap()), Err)
}

#[test]
fn no_operation_on_what_is_simulated_crashes_the_host() {
    let wanted = std::env::var("TOWERHOST_OPERATIONS").map_or(10_000, |count| count.parse().unwrap());
    let (vocabulary, games) = (Vocabulary::read(), Game::known().collect::<Vec<_>>());
    let (mut seed, mut done) = (0, 0);
    while done < wanted {
        let mut writer = Writer::new(&vocabulary, seed);
        let (entry, scenario, game) = (writer.entry(), writer.scenario(), *writer.pick(&games));
        match catch_unwind(AssertUnwindSafe(|| play(&entry, &scenario, game)))
            .unwrap_or(Err("a panic".into()))
        {
            Ok(count @ 1..) => (seed, done) = (seed + 1, done + count),
            failure => panic!("{entry}\n\n{scenario}\n\nseed {seed}, game {game}: {failure:?}"),
        }
    }
    println!("{done} operations in {seed} mods");
}
