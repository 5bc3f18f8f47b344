//! Godot's own classes, against its class reference.

use crate::support::{Played, V0_13_4, play};

/// Runs `body` in a mod, then `scenario`. `add(class, name, parent)` makes a node, by default below `top`, and
/// `hear(node, signal...)` prints those signals.
#[track_caller]
fn godot_then(body: &str, scenario: &str) -> Played {
    let entry = format!(
        "local top = create_node('Control', 'top') Mod.add_child(top)
        local function add(class, name, parent) local node = create_node(class, name); (parent or top).add_child(node) return node end
        local function hear(node, ...) local name = node.name
            for _, signal in ipairs{{...}} do node.connect(signal, function(given)
                if type(given) == 'userdata' then given = given.name end
                print(name .. ' ' .. signal .. (given == nil and '' or ' ' .. tostring(given))) end) end end
        local function names(nodes) local all = {{}} for _, node in nodes:iter() do all[#all + 1] = node.name end return table.concat(all, ',') end
        local function array(...) local all = Array.create() for _, item in ipairs{{...}} do all:append(item) end return all end
        local str = Mod.str_
        {body}"
    );
    play(V0_13_4, &entry, scenario)
}

#[track_caller]
fn godot(body: &str) -> Played {
    godot_then(body, "")
}

#[test]
fn children_keep_godots_order_and_names() {
    godot(
        "local a, c = add('Node', 'a'), add('Node', 'c') a.add_sibling(create_node('Node', 'b'))
        top.add_child(create_node('Node', 'hidden'), false, 1) top.add_child(create_node('Node', 'a'), true)
        top.add_child(create_node('Label', ''), true)
        print(names(top.get_children()), top.get_child_count(true), c.get_index(), c.get_index(true), top.get_child(-1).name, top.get_child(9))
        top.move_child(a, -1) c.name = 'b' a.name = 'x.y/z' print(names(top.get_children(true)))",
    )
    .prints(&["a,b,c,a2,Label 6 2 3 Label nil", "hidden,b,b2,a2,Label,x_y_z"])
    .warns(&[])
    .notes(&[]);
}

#[test]
fn a_call_that_godot_refuses_does_nothing_and_says_why() {
    for (call, reason) in [
        ("top.move_child(add('Node', 'a'), 5)", "no such index"),
        ("top.remove_child(create_node('Node', 'a'))", "isn't a child"),
        ("local a = create_node('Node', 'a') a.reparent(top) assert(not a.get_parent())", "no parent yet"),
        ("create_node('Node', 'a').add_sibling(create_node('Node', 'b'))", "no parent"),
        ("local t = create_node('Timer', 't') t.start() assert(t.is_stopped())", "isn't in the tree"),
        ("create_node('LineEdit', 'e').grab_focus()", "isn't in the tree"),
        ("add('Label', 'l').grab_focus()", "focus_mode"),
        ("create_node('AcceptDialog', 'd').popup_centered()", "isn't in the tree"),
        ("top.set_meta('a b', 1) assert(not top.has_meta('a b'))", "identifier"),
        ("assert(#top.find_children('') == 0)", "both empty"),
        ("add('OptionButton', 'o').remove_item(0)", "no item"),
    ] {
        godot(call).warns(&["bad-call"]).says(reason);
    }
    for (write, reason) in [
        ("local b = add('Button', 'b') b.button_pressed = true assert(not b.button_pressed)", "toggle mode"),
        ("local t = add('Timer', 't') t.wait_time = 0 assert(t.wait_time == 1)", "more than 0"),
        ("add('Timer', 't').time_left = 3", "read-only"),
        ("add('Node', 'a').owner = add('Node', 'b')", "ancestor"),
        ("local nodes = top.get_children() nodes:append(5) assert(#nodes == 0)", "can't hold a number"),
    ] {
        godot(write).warns(&["ignored-write"]).says(reason);
    }
}

#[test]
fn entering_and_leaving_the_tree_send_their_signals_in_order() {
    godot(
        "local a, b = create_node('Node', 'a'), create_node('Node', 'b') a.add_child(b)
        for _, node in ipairs{a, b} do hear(node, 'tree_entered', 'ready', 'tree_exiting', 'tree_exited') end
        hear(top, 'child_entered_tree', 'child_exiting_tree')
        top.add_child(a) top.remove_child(a) print(a.is_node_ready()) top.add_child(a)",
    )
    .prints(&[
        "a tree_entered",
        "top child_entered_tree a",
        "b tree_entered",
        "b ready",
        "a ready",
        "b tree_exiting",
        "a tree_exiting",
        "top child_exiting_tree a",
        "b tree_exited",
        "a tree_exited",
        "true",
        "a tree_entered",
        "top child_entered_tree a",
        "b tree_entered",
    ])
    .notes(&[]);
}

#[test]
fn a_node_is_still_whole_for_those_that_hear_it_go() {
    let body = "local a = add('Node', 'a') local id = a.get_instance_id()
        a.connect('tree_exiting', function() print(a.name, a.is_inside_tree()) end)
        a.connect('tree_exited', function() print(a.name, a.is_inside_tree()) end)
        function on_game_tick() print(Mod.instance_from_id_(id)) end";
    for (free, scenario) in [("a.free()", ""), ("a.queue_free()", ""), ("", "game.free(game.find('a'))")] {
        godot_then(&format!("{body} {free}"), &format!("{scenario} game.tick()"))
            .prints(&["a true", "a false", "nil"])
            .warns(&[]);
    }
}

#[test]
fn a_node_outlasts_its_listener_when_a_method_is_connected_after_that() {
    godot(
        "local a = add('Node', 'a') a.connect('tree_exiting', function() print(a.name) end)
        a.connect('tree_exiting', top.hide) a.free() print(top.visible)",
    )
    .prints(&["a", "false"])
    .warns(&[]);
}

#[test]
fn a_queued_node_is_freed_after_the_deferred_calls() {
    godot("local a = add('Node', 'a') hear(a, 'renamed') a.queue_free() a.call_deferred('set_name', 'b')")
        .prints(&["a renamed"]);
}

#[test]
fn the_games_own_spawns_are_heard_before_their_hook() {
    let body = "function on_game_state_ready() hear(ModApiV1.get_game_world().device_unit_nodes, 'child_entered_tree') end
        function on_device_spawned() print('hook') end";
    godot_then(body, "game.spawn_device{name = 'd'}").prints(&["DeviceSpawner child_entered_tree d", "hook"]);
}

#[test]
fn a_search_for_owned_nodes_stops_at_one_without_an_owner() {
    godot(
        "local a = add('Node', 'a') local b = add('Node', 'b', a) b.owner = top
        print(#top.find_children('*')) a.owner = top print(names(top.find_children('*')), b.get_path_to(add('Node', 'c')))
        top.remove_child(a) print(b.owner, b.get_path_to(top) == '', b.get_window(), Mod.has_node('nothing'))",
    )
    .prints(&["0", "a,b ../../c", "nil true nil false"])
    .notes(&[]);
    godot("print(Mod.has_node('/root/Nothing'))").prints(&["false"]).notes(&["unmodelled"]);
    godot("for _, it in ipairs{'a', 'b'} do Mod.has_node('/root/Nothing:' .. it) end").notes(&["unmodelled"]);
}

/// The instruction limit counts the host's steps too, so work that grew with the square would pass it.
#[test]
fn many_children_keys_and_timers_take_linear_work() {
    godot_then(
        "local keys = Dictionary.create()
        for index = 1, 12000 do add('Timer', 'n' .. index).start() keys['k' .. index] = index end
        for index = 1, 12000, 7 do assert(top.get_node('n' .. index).name == top.get_child(index - 1).name and keys['k' .. index] == index) end
        top.get_node('n5').name = 'renamed' top.get_node('n6').free() keys:erase('k1')
        print(top.has_node('n5'), top.has_node('n6'), top.has_node('renamed'), keys.k1, keys.k2)",
        "game.tick(1, 1)",
    )
    .prints(&["false false true nil 2"])
    .warns(&["game-timeout"]);
}

#[test]
fn connections_follow_their_flags_and_need_a_real_signal() {
    godot(
        "top.add_user_signal('s') top.connect('s', function() print('deferred') end, 1)
        top.connect('s', function(_, source) print(source.name) end, 4 + 16)
        top.emit_signal('s', 1) print('after') top.set_block_signals(true) top.emit_signal('s')",
    )
    .prints(&["top", "after", "deferred"])
    .notes(&[]);
    godot("print(top.connect('clicked', function() end), top.has_signal('clicked'))")
        .prints(&["31 false"])
        .warns(&["unknown-member"]);
    godot("print(top.emit_signal('clicked'))").prints(&["2"]).warns(&["unknown-member"]);
    godot("top.connect('resized', function() end)").warns(&[]).notes(&["unmodelled"]);
}

#[test]
fn properties_start_as_godot_starts_them() {
    godot(
        "local edit = add('LineEdit', 'e')
        print(edit.editable, edit.focus_mode, add('Label', 'l').mouse_filter, top.size_flags_horizontal, add('CanvasLayer', 'c').layer)
        print(add('ProgressBar', 'p').step, add('HSlider', 's').step, add('Window', 'w').get_indexed('size:x'))
        local dialog = add('AcceptDialog', 'd') dialog.set_text('hello') print(dialog.dialog_text, dialog.visible)",
    )
    .prints(&["true 2 2 1 1", "0.01 1 100", "hello false"])
    .notes(&[]);
    godot("print(top.multiplayer)").prints(&["nil"]).notes(&["unmodelled"]);
}

#[test]
fn global_positions_follow_the_parents() {
    godot(
        "local a = add('Node2D', 'a') local b = add('Node2D', 'b', a)
        local function at(point) return ('%.0f %.0f'):format(point.x, point.y) end
        a.position.x, a.scale.x, b.position.x, b.position.y = 10, 2, 3, 4 print(at(b.global_position))
        a.rotation_degrees = 90 print(at(b.global_position), ('%.0f'):format(b.global_rotation_degrees))
        b.global_position.y = 20 print(at(b.position))
        b.reparent(top) print(at(b.position))",
    )
    .prints(&["16 4", "6 6 90", "10 4", "6 20"])
    .notes(&[]);
}

#[test]
fn a_controls_rectangle_is_its_anchors_and_offsets() {
    godot(
        "top.size.x, top.size.y, top.position.x = 200, 100, 5
        local panel = add('Panel', 'p') panel.set_anchors_preset(15, true) panel.offset_left = 20
        print(top.offset_right, panel.size.x, panel.size.y, panel.global_position.x)
        panel.custom_minimum_size.y = 300 print(panel.size.y)",
    )
    .prints(&["205 180 100 25", "300"])
    .notes(&[]);
    godot("print(add('Label', 'l').size.x)").notes(&["unmodelled"]);
    godot("print(add('Panel', 'p', add('VBoxContainer', 'v')).position.y)").notes(&["unmodelled"]);
}

#[test]
fn visibility_passes_down_through_canvas_items_only() {
    godot(
        "local near, far = add('LineEdit', 'near'), add('Label', 'far', add('Node', 'plain'))
        near.grab_focus() hear(near, 'visibility_changed', 'hidden', 'focus_exited') hear(far, 'visibility_changed')
        top.hide() print(near.is_visible_in_tree(), far.is_visible_in_tree())",
    )
    .prints(&["near visibility_changed", "near focus_exited", "near hidden", "false true"]);
}

#[test]
fn timers_follow_the_time_scale_and_the_pause() {
    godot_then(
        "local tree, timer = top.get_tree(), create_node('Timer', 't')
        timer.autostart = true hear(timer, 'timeout') print(timer.is_stopped()) top.add_child(timer)
        local once, real = tree.create_timer(1), tree.create_timer(9, true, false, true) Engine.time_scale = 2
        function on_game_host_eod() print(timer.autostart, timer.time_left, once.time_left, real.time_left) tree.paused = true end",
        "game.tick(1, 0.25) game.end_day() game.tick(1, 1) game.end_day()",
    )
    .prints(&["true", "false 0.5 0.5 8.75", "false 0.5 0 7.75"])
    .warns(&[]);
}

#[test]
fn a_timer_that_a_listener_stops_doesnt_fire_in_that_frame() {
    godot_then(
        "local first, second = add('Timer', 'first'), add('Timer', 'second') hear(second, 'timeout')
        first.connect('timeout', function() second.stop() print('first') end) first.start() second.start()",
        "game.tick(1, 1)",
    )
    .prints(&["first"]);
}

#[test]
fn a_range_snaps_and_signals_only_a_real_change() {
    godot(
        "local slider = add('HSlider', 's') slider.min_value, slider.step = 1, 2 hear(slider, 'value_changed')
        slider.value = 4.2 slider.value = 5.5 slider.max_value = 3 slider.set_value_no_signal(-9) print(slider.value, slider.ratio)",
    )
    .prints(&["s value_changed 5", "s value_changed 3", "1 0"]);
}

#[test]
fn an_option_button_has_ids_and_shows_its_choice() {
    godot(
        "local list = add('OptionButton', 'o') print(list.selected, list.get_selected_id())
        list.add_item('a', 7) list.add_item('b') print(list.text, list.get_selected_id(), list.get_item_id(1), list.get_item_index(7))
        list.select(1) list.set_item_text(1, 'c') print(list.text) list.clear() print(list.selected, list.item_count, list.text == '')",
    )
    .prints(&["-1 -1", "a 7 1 0", "c", "-1 0 true"])
    .notes(&[]);
}

#[test]
fn a_dialogs_buttons_are_internal_and_follow_its_properties() {
    godot_then(
        "local dialog = add('AcceptDialog', 'd') hear(dialog, 'about_to_popup', 'custom_action', 'confirmed')
        dialog.get_ok_button() dialog.ok_button_text = 'Fine' dialog.add_button('Plain') dialog.add_button('Go', false, 'go')
        dialog.popup_centered() print(dialog.get_child_count())",
        "game.click('Plain') game.click('Go') game.click('Fine')",
    )
    .prints(&["d about_to_popup", "0", "d custom_action go", "d confirmed"]);
}

#[test]
fn a_rich_text_label_shows_more_than_its_text() {
    godot(
        "local label = add('RichTextLabel', 'r') label.text = '[b]a[/b]' print(label.get_parsed_text())
        label.bbcode_enabled = true label.append_text('[color=red]b[/color][x][lb]') label.add_text('[i]') print(label.text, label.get_parsed_text())
        label.clear() print(label.text, label.get_parsed_text() == '')",
    )
    .prints(&["[b]a[/b]", "[b]a[/b] ab[x][[i]", "[b]a[/b] true"]);
}

#[test]
fn a_line_edit_signals_what_is_typed_and_not_what_is_set() {
    godot_then(
        "local edit = add('LineEdit', 'e') edit.max_length = 4 hear(edit, 'text_changed', 'text_change_rejected', 'text_submitted')
        edit.text = 'héllo' print(edit.text, edit.caret_column) edit.caret_column = 99 print(edit.caret_column)
        edit.select(1, 3) print(edit.get_selected_text()) edit.grab_focus()",
        "game.type('a') game.press('backspace') game.type('\\n')",
    )
    .prints(&["e text_change_rejected o", "héll 0", "4", "él", "e text_changed hal", "e text_changed hl", "e text_submitted hl"]);
}

#[test]
fn a_text_edit_has_lines_and_signals_once_a_frame() {
    godot(
        "local edit = add('TextEdit', 'e') hear(edit, 'text_changed') edit.text = 'one\\ntwo' edit.set_caret_line(9) edit.set_caret_column(99)
        edit.insert_text_at_caret('!') edit.insert_text_at_caret('\\nx')
        print(edit.get_line_count(), edit.get_line(1), edit.get_caret_line(), edit:get_caret_column(), edit.get_line(7) == '')",
    )
    .prints(&["3 two! 2 1 true", "e text_changed"])
    .warns(&[]);
}

#[test]
fn a_handled_key_doesnt_reach_the_field() {
    godot_then(
        "add('LineEdit', 'e').grab_focus()
        function on_player_input(event) if event.as_text() == 'Period' then top.get_viewport().set_input_as_handled() end end",
        "game.type('a.B') assert(game.find('e').text == 'aB')",
    );
}

#[test]
fn arrays_take_godots_optional_and_out_of_range_arguments() {
    godot(
        "local a = array('a', 'b', 'c', 'a')
        print(a:find('a', 1), a:find('a', -1), a:rfind('a', -2), a:rfind('a', 99), a:get(-1))
        print(str(a:slice(-1, 0, -1)), str(a:slice(1)), str(a:slice(3, 1)), str(a:slice(0, 4, 0)), str(a:slice(-99, 99, 2)))
        print(a:insert(9, 'x'), a:insert(-1, 'x'), a:resize(-1), #a, array(1, 'a'):max(), array(2, 10):max())
        local inner = array(1) local outer = array(inner) local deep, shallow = outer:duplicate(true), outer:duplicate()
        inner:clear() print(str(deep), str(shallow))",
    )
    .prints(&["3 -1 0 3 nil", r#"["a", "c", "b"] ["b", "c", "a"] [] [] ["a", "c"]"#, "31 0 31 5 nil 10", "[[1.0]] [[]]"])
    .notes(&[]);
    godot("array(1, 'a'):sort()").notes(&["unmodelled"]);
    godot("print(array(array(1)):has(array(1)))").notes(&["unmodelled"]);
    godot("local a = array() a:append(a) a:append(a) a:duplicate(true)").notes(&["unmodelled"]).warns(&[]);
}

#[test]
fn a_whole_float_becomes_text_with_all_its_digits() {
    godot("print(str(2), str(0.5), str(1e15), str(123456789012345))")
        .prints(&["2.0 0.5 1000000000000000.0 123456789012345.0"]);
}

#[test]
fn dictionaries_merge_and_copy_deeply() {
    godot(
        "local a, b = Dictionary.create(), Dictionary.create() a.x = 1 a.list = array(1) b.x, b.y = 2, 3
        local deep = a:duplicate(true) a.list:clear() a:merge(b)
        print(str(a), a:merged(b, true).x, #deep.list, a:has_all(array('x', 'y')))",
    )
    .prints(&[r#"{ "x": 1.0, "list": [], "y": 3.0 } 2 1 true"#])
    .notes(&[]);
}

#[test]
fn the_controls_read_as_text_and_reading_changes_nothing() {
    let scratch = crate::support::Scratch::of_mod(
        "function on_game_state_ready() local box = create_node('VBoxContainer', 'Shop') ModApiV1.get_base_ui().add_child(box)
            for _, name in ipairs{'One', 'Two', 'Hidden'} do local it = create_node('Button', name) it.text = 'Buy' it.visible = name ~= 'Hidden'
                it.connect('pressed', function() print(name) end) box.add_child(it) end
            local dialog = create_node('AcceptDialog', 'Note') box.add_child(dialog) dialog.popup() end",
    );
    crate::support::spec(
        &scratch,
        r#"it("lists and clicks", function()
            local next_id = function() return game.create("Node").get_instance_id() end
            local first, second = next_id(), next_id()
            assert.equal('VBoxContainer Shop\n  Button One "Buy"\n  Button Two "Buy"\n  AcceptDialog Note', game.controls())
            assert.equal(second - first, next_id() - second)
            game.click(game.control(1, 1))
            assert.same({"One"}, game.logs())
            assert.has_error(function() game.control(1, 9) end)
            assert.has_error(function() game.fill(game.control(1, 1), "x") end)
        end)"#,
    );
}
