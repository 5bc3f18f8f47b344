//! What the game's sandbox would charge for a hook.

use crate::support::{Scratch, V0_10_11, in_hook, play};

fn share_of(body: &str) -> f64 {
    let entry = format!("function on_user_spawned(user) if user.daily_rate == 1 then return end {body} end");
    let scenario = "game.spawn_user{daily_rate = 1} game.spawn_user{} game.spawn_user{daily_rate = 1}";
    let ran = Scratch::of_mod(&entry).json(&["run", "--profile", "--quiet", "-e", scenario]);
    let hook = ran.records("profile").into_iter().find(|row| row["hook"] == "on_user_spawned").unwrap();
    hook["budget_share"].as_f64().unwrap()
}

#[test]
fn the_profile_gives_the_worst_calls_share_of_the_games_limit() {
    let half_the_limit = [
        "for _ = 1, 4364 do local _ = user.daily_rate end",
        "for _ = 1, 2853 do local _ = user.location end",
        "for _ = 1, 7612 do user.daily_rate = 5 end",
        "for _ = 1, 4360 do user.get_instance_id() end",
        "local users = ModApiV1.get_users() for _ = 1, 4554 do local _ = users[0] end",
    ];
    for body in half_the_limit {
        assert!((share_of(body) - 0.5).abs() < 0.005, "{body}: {}", share_of(body));
    }
    assert!(share_of("local id = user.get_instance_id for _ = 1, 10000 do id() end") < 0.005);
}

#[test]
fn a_hook_past_the_limit_gets_a_warning_and_runs_to_its_end() {
    let reads = |count| {
        in_hook(V0_10_11, &format!("for _ = 1, {count} do local _ = user.daily_rate end print('done')"))
    };
    reads(8_700).warns(&[]);
    reads(10_000).warns(&["game-timeout"]).says("about 115%").says("keeps its default").prints(&["done"]);
}

#[test]
fn the_warning_names_the_costliest_lines() {
    let body = "for _ = 1, 3000 do
        user.daily_rate = 5
        local _ = user.location.floor_num
        local _ = user.daily_rate
    end";
    let finding = in_hook(V0_10_11, body).warns(&["game-timeout"]).findings.remove(0);
    assert_eq!((finding.line, finding.related.iter().map(|it| it.line).collect()), (Some(3), vec![4, 2]));
}

#[test]
fn each_call_is_charged_by_itself() {
    let entry = "function on_game_tick() for _ = 1, 5000 do local _ = Mod.mod_dir end end";
    play(V0_10_11, entry, "game.tick(3)").warns(&[]);
}
