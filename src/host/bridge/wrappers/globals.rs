//! The globals that the bridge gives a mod, and the checks on the globals that the mod makes.

use super::{Kind, array, callable, dictionary, object, vector};
use crate::Code;
use crate::analysis::wording;
use crate::game::api::GlobalKind;
use crate::host::bridge::raw::Lua;
use crate::host::bridge::{Reply, Sandbox, SandboxState, Stack};
use crate::world::Id;

impl Sandbox {
    /// Sets up a mod's globals. `objects` are its node, its API and its file system.
    pub fn open_bridge(&self, objects: [Id; 3]) {
        self.with_stack(|stack, state| {
            let (globals, game) = (stack.push_globals(), state.game());
            let callable =
                if game.bridge().reuses_callbacks { callable::NATIVES } else { &callable::NATIVES[..2] };
            let [node, api, file_system] = objects;
            let engine = state.shared.world.borrow().roots.engine;
            // An object can be pushed only once its metatable is there.
            let (objects, others): (Vec<_>, Vec<_>) =
                game.globals().partition(|it| it.kind == GlobalKind::Object);
            for global in others.into_iter().chain(objects) {
                let push_object = |id: Id| _ = state.push_variant(stack, &id.into(), false);
                match global.name {
                    "Mod" => push_object(node),
                    "ModApiV1" => push_object(api),
                    "ModFileSystem" => push_object(file_system),
                    "Engine" => push_object(engine),
                    "Object" => state.metatables.install(stack, Kind::Object, object::NATIVES),
                    "Array" => state.metatables.install(stack, Kind::Array, array::NATIVES),
                    "Callable" => state.metatables.install(stack, Kind::Callable, callable),
                    "Dictionary" => state.metatables.install(stack, Kind::Dictionary, dictionary::NATIVES),
                    "Vector2" => {
                        state.metatables.install(stack, Kind::Proxy, vector::NATIVES);
                        state.metatables.install(stack, Kind::Vector2, vector::NATIVES)
                    }
                    "create_node" => stack.push_native(create_node, None),
                    "loadv" => stack.push_native(load_resource, None),
                    other => unreachable!("the global {other} has no value"),
                }
                stack.set_field(globals, global.name);
            }
            stack.set_natives(stack.push_table(1), &[("__index", undefined_global)]);
            stack.set_metatable(globals);
        });
    }

    /// Reports the global `on_*` functions that nothing calls.
    pub fn report_dead_hooks(&self) {
        let state = self.state();
        let (Some(package), Some(host)) = (state.package(), state.shared.dispatch.upgrade()) else { return };
        for name in self.global_function_names("on_").iter().filter(|name| !host.has_extension_hook(name)) {
            let (game, loaded) = (state.game(), state.loaded_files());
            let key = (game, name.clone(), loaded.iter().map(|file| file.name.clone()).collect());
            let judge = |files: &[_]| wording::dead_hook(game, name, package, files);
            // A module that a hook requires later may call it.
            let with_modules = |_| judge(&[loaded.clone(), package.modules_naming(name)].concat());
            let finding = package.dead_hooks.get_or(key, || judge(&loaded).and_then(with_modules));
            finding.into_iter().for_each(|it| state.report(it, None));
        }
    }
}

fn undefined_global(stack: &mut Stack, state: &SandboxState) -> Reply {
    // Code that the mod built with loadstring has no source to judge by.
    if let (Lua::String(name), Some(place)) =
        (stack.get(1), stack.frame(1, false).and_then(|frame| state.place_of(&frame)))
    {
        state.judge_once(Some(place), Code::UNDEFINED_GLOBAL, name, || {
            wording::undefined_global(state.game(), &String::from_utf8_lossy(name), &state.loaded_files())
        });
    }
    Ok(0)
}

fn create_node(stack: &mut Stack, state: &SandboxState) -> Reply {
    let (class, name) = (stack.text(0)?, stack.text(1)?);
    if let Some(finding) = wording::banned_class(state.game(), &class) {
        return Err(state.fault(finding, state.here(stack)));
    }
    if state.game().class(&class).is_none() {
        let misspelt = wording::misspelt_class(state.game(), &class);
        state.report(
            misspelt.unwrap_or_else(|| wording::unlisted_class(state.game(), &class)),
            state.here(stack),
        );
    }
    let node = state.act(stack, None, |world| {
        let node = world.create_owned(&class);
        world.init(node, "name", "");
        world.rename(node, &name);
        node
    })?;
    Ok(state.push_variant(stack, &node.into(), false))
}

fn load_resource(stack: &mut Stack, state: &SandboxState) -> Reply {
    let what = format!("loadv(\"{}\")", crate::base::text::excerpt(&stack.text(0)?, 80));
    state.report(wording::unmodelled(&what), state.here(stack));
    state.note_gap(what, state.here(stack));
    stack.push_nil();
    Ok(1)
}
