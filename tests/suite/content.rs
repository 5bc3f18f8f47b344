//! The game's real users, devices, floors, merchants and proposals, through the driver.

use crate::support::{Scratch, V0_10_0, V0_10_11, V0_13_4, play, play_in};

const REAL: &str = "game.restart{world = 'real'}\n";

const HELPERS: &str = r#"
local function same(got, wanted) if got ~= wanted then error(tostring(got) .. " isn't " .. tostring(wanted), 2) end end
local function listing(merchant, title)
    for _, it in ipairs(game.world.device_merchants) do
        for _, item in ipairs(it.listings) do
            if it.display_name == merchant and item.listing_title == title then return item end
        end
    end
end
local function refuses(text, ...)
    local ok, message = pcall(...)
    if ok or not message:find(text, 1, true) then error("no `" .. text .. "` in " .. tostring(message), 2) end
end
"#;

#[track_caller]
fn in_real_world(entry: &str, scenario: &str) -> crate::support::Played {
    play(V0_13_4, entry, &format!("{HELPERS}{REAL}{scenario}"))
}

#[test]
fn products_and_profiles_have_the_games_figures_in_every_version() {
    let scenario = r#"
        for name, figures in pairs { Blade5 = "100 25 7 1", ["Disco Micro"] = "600 125 14 2", ["macrohard boulder srv"] = "450 16 14 7" } do
            local it = game.spawn_device { product = name }
            same(table.concat({ it.price, it.logic_controller.installed_nbw, it.warranty_period_remaining, it.device_hardware_class }, " "), figures)
        end
        local changed = game.spawn_device { product = "Blade5", price = 1, logic_controller = { installed_cpu = 9 } }
        same(changed.price .. " " .. changed.logic_controller.installed_cpu .. " " .. changed.logic_controller.installed_nbw, "1 9 25")
        local user = game.spawn_user { profile = "Blogger Hub", floor = 2 }
        same(user.daily_rate .. user.user_profile_name .. user.location.floor_num, "400Blogger Hub2")
        same(game.spawn_user { profile = "Blogger Hub", daily_rate = 7 }.daily_rate, 7)
        same(game.spawn_user { profile = "Vocal Connector" }.init_grace_days, 3)
    "#;
    for game in [V0_10_0, V0_10_11, V0_13_4] {
        play(game, "", &format!("{HELPERS}{scenario}"));
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    in_real_world(
        "",
        r#"refuses("did you mean `Blogger Hub`?", game.spawn_user, { profile = "Bloger Hub" })
        refuses("did you mean `Disco Micro`?", game.spawn_device, { product = "Disko Micro" })
        refuses("did you mean `core_banking`?", game.build_floor, "core_bankin")
        refuses("resident_casual/variant_a", game.build_floor, "variant_a")
        refuses("a profile is a name", game.spawn_user, { profile = true })
        refuses("`real` or `sample`", game.restart, { world = "rael" })
        refuses("0 to 1000", game.play_days, 1001)
        refuses("did you mean `floor_every`?", game.play_days, 1, { floors_every = 1 })
        same(#game.world.locations, 1)"#,
    );
}

#[test]
fn real_floors_pay_the_known_rates_under_floor_reward_scaling() {
    let scenario = r#"
        local function rates(floor)
            local all = {}
            for index, user in ipairs(floor.users) do all[index] = user.daily_rate end
            return floor.floor_num .. ": " .. table.concat(all, " ")
        end
        same(rates(game.build_floor("core_banking")), "1: 3336")
        same(rates(game.build_floor("res://locations/2026_beta/tier0_floor/producer/gaming.tscn")), "2: 1500 500 500")
        same(rates(game.build_floor("ixp/base")), "3: 5644 5644")"#;
    play_in(&Scratch::of_bundled("floor-reward-scaling"), V0_10_11, &format!("{HELPERS}{scenario}"));
}

#[test]
fn a_mod_builds_real_floors_and_hears_of_their_residents() {
    let entry = r#"
        function on_location_spawned(floor) print(floor.display_name, floor.floor_num) end
        function on_user_spawned(user) print(user.user_profile_name, user.daily_rate) end
        function build(path) ModApiV1.get_game_world().add_location(path) end"#;
    let build =
        |scene| format!("game.mod().call('build', 'res://locations/2026_beta/essential_floor/{scene}.tscn')");
    in_real_world(entry, &build("core_banking")).prints(&["$$ Bank 1", "Finance Hub 800"]).notes(&[]);
    in_real_world(entry, &build("core_bank"))
        .prints(&["Floor 1 1"])
        .notes(&["unmodelled"])
        .says("core_banking.tscn");
}

#[test]
fn draws_keep_to_the_spawn_limits_and_first_days() {
    in_real_world(
        "",
        r#"local builder, seen = game.world.floor_builders[1], {}
        same(#builder.spawn_paths, 61)
        for _ = 1, 150 do game.build_floor() builder.execute_random_build_option() end
        for _, floor in ipairs(game.world.locations) do
            if floor.floor_num > 0 then
                seen[floor.scene_file_path] = (seen[floor.scene_file_path] or 0) + 1
                assert(floor.spawn_limit < 0 or seen[floor.scene_file_path] <= floor.spawn_limit)
                assert(floor.will_not_spawn_before_day == 0 and #floor.users > 0)
            end
        end"#,
    );
}

#[test]
fn listings_come_and_go_by_day_and_follow_their_merchant() {
    in_real_world(
        "function on_merchant_spawned(it) if it.display_name == 'Avex Tech' then it.price_multiplier = 0.5 end end",
        r#"same(#game.world.device_merchants, 19)
        same(listing("AB compute Ltd.", "MacroHard Boulder SRV").price, 540)
        same(listing("Avex Tech", "Avex Sparrow").price, 550)
        local passing
        for _, merchant in ipairs(game.world.device_merchants) do
            for _, it in ipairs(merchant.listings) do
                if it.listed_on_day == 5 and it.delisted_on_day == 17 then passing = it end
            end
        end
        for day = 0, 20 do
            same(passing.available, day >= 5 and day < 17)
            same(passing.stock, passing.max_stock)
            passing.stock = 0
            game.end_day()
        end"#,
    )
    .warns(&[]);
}

#[test]
fn proposals_are_the_ordinary_games() {
    in_real_world(
        "",
        r#"local controller = game.world.propmod_controller
        same(#controller.mods, 48)
        same(controller.current_proposal_count, 3)
        same(game.find("JailBreaker").depends_on.get_proposal_name(), "Remote Backups")
        local forced = game.find("NewDataCenterDay10")
        same(forced.can_be_proposed, false)
        for _ = 1, 6 do game.end_day() end
        same(forced.is_active_proposal, true)"#,
    );
}

#[test]
fn played_days_add_up_and_follow_the_play_options() {
    let entry = r#"
        function on_game_state_ready()
            local options = ModApiV1.get_game_world().play_options
            options.user_fee_payment_multiplier, options.daily_admin_expenses = 2, 30
        end
        function on_game_host_eod()
            local world = ModApiV1.get_game_world()
            world.modify_player_cash(1000, "bonus", 1)
            world.player_cash_balance = world.player_cash_balance - 7
        end"#;
    let scenario = r#"
        local days, cash, rates = game.play_days(10), 10000, 0
        for _, day in ipairs(days) do cash = cash + day.income - day.spent same(day.cash, cash) end
        for _, user in ipairs(game.world.users) do rates = rates + user.daily_rate end
        assert(days[10].income > 1.5 * rates + 1000 and days[10].income <= 2 * rates + 1000)
        same(days[10].profit, days[10].income - days[10].spent)
        local bills = {}
        for _, it in ipairs(game.world.player_transactions) do bills[it.details] = it.amount end
        same(bills["Admin expenses"], -30)
        same(days[10].floors .. " " .. game.world.n_days, "5 10")"#;
    in_real_world(entry, scenario).warns(&[]);
    play(V0_10_11, entry, &format!("{HELPERS}{scenario}")).warns(&[]);
}

#[test]
fn a_played_day_gives_tick_hooks_the_whole_days_time() {
    let entry = "local seconds = 0 function on_game_tick(delta) seconds = seconds + delta end function total() return seconds end";
    in_real_world(
        entry,
        "game.play_days(3) assert(math.abs(game.mod().call('total') - 1800) < 1e-6) same(game.world.n_days, 3)",
    );
}

#[test]
fn run_shows_what_a_mod_pays_and_takes_itself() {
    let scratch = Scratch::of_mod(
        "function on_game_host_eod() local world = ModApiV1.get_game_world()
        world.modify_player_cash(1000, 'bonus', 1) world.modify_player_cash(-30, 'tax', 3) end",
    );
    scratch.run(&["run", "m"]).exits(0).shows("paid the player 1000 and took 30");
    let ran = scratch.json(&["run", "m", "-e", "game.world.player_cash_balance = 5 game.end_day()"]);
    assert_eq!(
        [ran.column("summary", "paid_by_mods"), ran.column("summary", "taken_by_mods")],
        [["1000"], ["30"]]
    );
}

#[test]
fn why_lists_each_mods_write_with_its_line_in_scenarios_and_specs() {
    let scratch = Scratch::with(&[
        ("a/entry.lua", "function on_user_spawned(user)\nuser.daily_rate = user.daily_rate * 2 end"),
        (
            "m/entry.lua",
            "function on_user_spawned(user)\n\nfor _ = 1, 40 do user.eagerness_factor = user.eagerness_factor + 1 end\nuser.daily_rate = user.daily_rate + 1 end",
        ),
    ]);
    let scenario = r#"local user = game.spawn_user{profile = "Blogger Hub"}
        for _, it in ipairs(game.why(user, "daily_rate")) do print(it.mod, it.file, it.line, it.hook, it.from, it.to) end
        print(#game.why(user, "eagerness_factor"), #game.why(user, "username"), select(2, pcall(game.why, user, "dayly_rate")))"#;
    let lines = scratch.json(&["run", ".", "--quiet", "-e", scenario]).exits(0).column("print", "text");
    assert_eq!(
        lines[..2],
        ["a\tentry.lua\t2\ton_user_spawned\t400\t800", "m\tentry.lua\t4\ton_user_spawned\t800\t801"]
    );
    assert!(lines[2].starts_with("32\t0\t") && lines[2].contains("did you mean `daily_rate`"), "{lines:?}");
    crate::support::spec(
        &scratch,
        "it('knows', function() assert.equal(4, game.why(game.spawn_user(), 'daily_rate')[1].line) end)",
    );
}

#[test]
fn a_built_floor_enters_the_tree_with_its_residents() {
    let entry = r#"
        function on_game_state_ready()
            ModApiV1.get_game_world().connect("child_entered_tree", function(floor) print(floor.display_name, #floor.users) end)
        end"#;
    in_real_world(entry, "game.build_floor('core_banking')").prints(&["$$ Bank 1"]);
}

#[test]
fn a_deferred_write_is_a_change_of_the_mod_that_deferred_it() {
    let scratch = Scratch::of_mod("function on_user_spawned(user) user.set_deferred('daily_rate', 5) end");
    let ran = scratch.json(&["run", "m", "-e", "print(game.why(game.spawn_user{}, 'daily_rate')[1].mod)"]);
    assert_eq!([ran.column("change", "to"), ran.column("print", "text")], [["5"], ["m"]]);
}
